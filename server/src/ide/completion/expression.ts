import { type Expr, type Ident, ungroup } from "../../cel/ast";
import type { Declaration } from "../../cel/environment";
import { tokenize } from "../../cel/lexer";
import { UNKNOWN } from "../../cel/types";
import { isUnspellable } from "../../kro/model/rename";
import { typeName } from "../../kro/model/type-words";
import { contains } from "../../text/range";
import { entriesOf } from "../../yaml/tree";
import { calleesOf, openCall, signaturesOf, signatureText } from "../calls";
import { describeFunctions, describeResource, resourceType } from "../describe";
import { type Cel, type CelScope, namedAt, readCel } from "../embedded";
import {
  bindingIn,
  describeProperty,
  describeVariable,
  innerNode,
  propertyIn,
  selectedType,
  templateAt,
  variableType,
} from "../names";
import { type Completion, type Offered, runAtEnd } from "./item";

/** Stands for the name that is being typed, so that the tree has a node for it. */
const PLACEHOLDER = "_";

/** Whether a list is surely wanted after this CEL. */
export const mayOpenList = (text: string): boolean => /(^|\.\??)$/.test(text);

/** `text` is the CEL before the cursor. */
export function completeExpression(scope: CelScope, text: string): Offered | undefined {
  const replaces = runAtEnd(text, /\w/);
  const before = text.slice(0, text.length - replaces);
  if (/^\d/.test(text.slice(before.length)) || tokenize(before + PLACEHOLDER).at(-1)?.kind !== "name") return undefined;
  const cel = readCel(scope, before + PLACEHOLDER);
  const node = namedAt(cel.root, cel.text.length);
  if (node?.kind === "select") return { replaces, items: members(cel, node.operand, node.optional) };
  return node?.kind === "ident" && !declaresVariable(cel, node) ? { replaces, items: roots(cel, node) } : undefined;
}

/** The first argument of a macro such as `map` is a new name. */
function declaresVariable(cel: Cel, node: Ident): boolean {
  const open = openCall(cel);
  if (open?.call.args[0] !== node) return false;
  return calleesOf(cel, open.call).some((callee) => callee.kind === "macro" && callee.variables > 0);
}

function roots({ scope, checked }: Cel, at: Ident): Completion[] {
  const locals = checked.locals
    .filter((local) => contains(local.scope, at))
    .toReversed()
    .map(({ declaration }): Completion => {
      return { label: declaration.name, kind: "variable", detail: typeName(checked.types.get(declaration) ?? UNKNOWN) };
    });
  const variables = scope
    .names()
    .filter((name) => !isUnspellable(name))
    .map(
      (name): Completion => ({
        label: name,
        kind: bindingIn(scope, name)?.kind === "resource" ? "resource" : "variable",
        detail: variableType(scope, name),
        documentation: () => describeVariable(scope, name),
      }),
    );
  const namespaces = scope.environment
    .namespaces()
    .filter((name) => name !== "runtime" && functions(scope, scope.environment.inNamespace(name)).length > 0)
    .map((label): Completion => ({ label, kind: "namespace" }));
  const constants = ["true", "false", "null"].map((label): Completion => ({ label, kind: "keyword" }));
  return distinct([
    ...locals,
    ...variables,
    ...functions(scope, scope.environment.globals()),
    ...namespaces,
    ...constants,
  ]);
}

function members(cel: Cel, operand: Expr, optional: boolean): Completion[] {
  const { scope, checked } = cel;
  const { environment } = scope;
  const root = ungroup(operand);
  const inNamespace = root.kind === "ident" && checked.free.includes(root) ? environment.inNamespace(root.name) : [];
  const receiver = checked.types.get(operand) ?? UNKNOWN;
  // With no type to go by, every method would be offered, and none would be a guide.
  const methods = receiver.kind === "unknown" ? [] : environment.methodsOf(receiver);
  return distinct([...fields(cel, operand), ...(optional ? [] : functions(scope, [...inNamespace, ...methods]))]);
}

function fields(cel: Cel, operand: Expr): Completion[] {
  const owner = selectedType(cel, operand);
  const declared = (owner.kind === "struct" ? owner.fieldNames() : []).map((name): Completion => {
    const inner = innerNode(cel.scope, owner, name);
    return {
      label: name,
      kind: inner ? "resource" : "field",
      detail: inner ? resourceType(inner) : typeName((owner.kind === "struct" && owner.field(name)) || UNKNOWN),
      documentation() {
        const property = propertyIn(cel.scope, owner, name);
        return inner ? describeResource(cel.scope.graph, inner) : property ? describeProperty(property) : "";
      },
    };
  });
  if (owner.kind === "struct" && !owner.open) return declared;
  const written = entriesOf(templateAt(cel, operand))
    .filter(({ name }) => !isUnspellable(name))
    .map(({ name }): Completion => ({ label: name, kind: "field", detail: "in the template" }));
  return [...declared, ...written];
}

function functions(scope: CelScope, declarations: readonly Declaration[]): Completion[] {
  const names = [...new Set(declarations.map(({ name }) => name))].filter((name) => isUsable(scope, name)).sort();
  return names.map((name) => {
    const shapes = declarations.filter((declaration) => declaration.name === name);
    const signatures = shapes.flatMap(signaturesOf);
    const label = name.slice(name.lastIndexOf(".") + 1);
    const takesArguments = signatures.some(({ parameters }) => parameters.length > 0);
    return {
      label,
      kind: "function",
      detail: signatures[0] && signatureText({ ...signatures[0], opening: "(" }),
      documentation: () => describeFunctions(shapes),
      snippet: takesArguments ? `${label}($0)` : `${label}()`,
      next: takesArguments ? "signature" : undefined,
    };
  });
}

function isUsable({ graph, field }: CelScope, name: string): boolean {
  if (!field) return true;
  if (name === "omit") return graph.omitEnabled && field.position === "template";
  return !graph.release.hiddenFunctions.includes(name);
}

/** An inner name hides an outer one. A function does not clash with a value. */
function distinct(items: readonly Completion[]): Completion[] {
  const seen = new Set<string>();
  return items.filter(({ label, kind }) => {
    const key = kind === "function" ? `${label}()` : label;
    return !seen.has(key) && seen.add(key);
  });
}
