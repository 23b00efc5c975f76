import ts from "typescript";
import { constructGlobal } from "../lowering/placeholders/built-ins";
import { setMember } from "../lowering/placeholders/members";
import { callUnknown } from "../lowering/placeholders/unknown-call";
import { either } from "../values/derived";
import type { Call, Frame } from "../values/frame";
import { scopeWith, variableValue } from "../values/scope";
import type { ClassParts, ObjectValue, Value } from "../values/types";
import { isPlain, objectOf, plain, UNDEFINED } from "../values/values";
import { defineMember, evaluate, propertyKey } from "./expressions";
import { callClosure } from "./functions";
import { executeAll } from "./statements";

const hasFlag = (node: ts.Declaration, flags: ts.ModifierFlags): boolean =>
  (ts.getCombinedModifierFlags(node) & flags) !== 0;

const isStatic = (node: ts.ClassElement): boolean => hasFlag(node, ts.ModifierFlags.Static);

const partsOf = (value: Value | undefined): ClassParts | undefined =>
  value?.kind === "object" ? value.identity.class : undefined;

/** A class is an object that holds its static members. Its methods find it, and their parent, in their scope. */
export function defineClass(node: ts.ClassLikeDeclaration, frame: Frame): Value {
  const extended = node.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0];
  const parent = extended && evaluate(extended.expression, frame);
  const inherited = partsOf(parent)?.prototype;
  const open = !!parent && !inherited;
  const [self, prototype] = [objectOf([], frame.conditions, open), objectOf([], frame.conditions, open)];
  const outer = scopeWith(frame.scope, { class: self, ...(node.name && { [node.name.text]: self }) });
  const scope = scopeWith(outer, { super: inherited ?? parent ?? UNDEFINED });
  self.identity.class = { node, scope, parent, prototype };
  self.identity.prototype = parent?.kind === "object" ? parent : undefined;
  prototype.identity.prototype = inherited;
  prototype.entries.set("constructor", { value: self, node });

  const inClass = { ...frame, inComposition: false, scope };
  const statics = { ...inClass, scope: scopeWith(outer, { this: self, super: parent ?? UNDEFINED }) };
  for (const each of node.members) {
    if ((ts.isMethodDeclaration(each) || ts.isAccessor(each)) && each.body)
      defineMember(isStatic(each) ? self : prototype, each, isStatic(each) ? statics : inClass);
  }
  for (const each of node.members) {
    if (ts.isClassStaticBlockDeclaration(each)) executeAll([each.body], statics);
    else if (isStatic(each)) defineField(self, each, statics);
  }
  return self;
}

function defineField(object: ObjectValue, node: ts.ClassElement, frame: Frame): void {
  if (!ts.isPropertyDeclaration(node) || !node.initializer) return;
  const { name, initializer } = node;
  setMember(
    object,
    propertyKey(name, frame),
    { value: evaluate(initializer, frame), node: initializer, key: name },
    frame,
  );
}

/** `new`. */
export function construct(callee: Value, call: Call): Value {
  if (callee.kind === "either") return either(callee.options.map((option) => construct(option, call)));
  if (callee.kind === "api" && callee.owner === "global") return constructGlobal(callee.name, call);
  const parts = partsOf(callee);
  if (!parts) return callUnknown(call);
  const self = objectOf([], call.frame.conditions);
  self.identity.prototype = parts.prototype;
  const result = initialize(parts, self, call);
  return isPlain(result, undefined) ? self : result;
}

/** Gives what the constructor returns. */
function initialize(parts: ClassParts, self: ObjectValue, call: Call): Value {
  const node = parts.node.members.filter(ts.isConstructorDeclaration).find(({ body }) => body);
  if (!node) {
    afterParent(parts, self, call);
    return UNDEFINED;
  }
  // With a parent, the fields wait for `super(…)`.
  const onEntry = (frame: Frame) => (parts.parent ? undefined : defineFields(parts, self, frame));
  return callClosure({ kind: "function", node, scope: parts.scope, self }, call.args, call.frame, false, onEntry);
}

/** `super(…)`. */
export function constructParent(call: Call): Value {
  const [parts, self] = [partsOf(variableValue(call.frame.scope, "class")), variableValue(call.frame.scope, "this")];
  if (parts && self?.kind === "object") afterParent(parts, self, call);
  return UNDEFINED;
}

function afterParent(parts: ClassParts, self: ObjectValue, call: Call): void {
  const parent = partsOf(parts.parent);
  if (parent) initialize(parent, self, call);
  else if (parts.parent) callUnknown(call);
  defineFields(parts, self, call.frame);
}

/** `frame` is that of the constructor, if the class has one. */
function defineFields({ node, scope }: ClassParts, self: ObjectValue, frame: Frame): void {
  for (const each of node.members.filter(ts.isConstructorDeclaration).flatMap(({ parameters }) => [...parameters])) {
    if (!ts.isParameterPropertyDeclaration(each, each.parent)) continue;
    setMember(self, plain(each.name.text), { value: evaluate(each.name, frame), node: each.name }, frame);
  }
  const inClass = { ...frame, inComposition: false, scope: scopeWith(scope, { this: self }) };
  for (const each of node.members) if (!isStatic(each)) defineField(self, each, inClass);
}
