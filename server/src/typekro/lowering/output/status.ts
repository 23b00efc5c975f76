import ts from "typescript";
import type { Environment } from "../../../cel/environment";
import { code } from "../../../text/words";
import { celFix } from "../../fixes/cel-expr";
import { configMapFix, type Leaf, type NamespaceRead, observeNamespaceFix } from "../../fixes/status";
import { faultsOf, refsBehind, sourcesIn } from "../../values/derived";
import type { Machine } from "../../values/frame";
import { celSources, type Located, locate, piecesOf } from "../../values/paths";
import { quote } from "../../values/places";
import { ANY, fieldShape } from "../../values/shape";
import {
  bare,
  calleeText,
  chainRoot,
  descendants,
  isInside,
  isNamed,
  isReturned,
  mentions,
  operatorOf,
  syntaxOf,
} from "../../values/syntax";
import type { Fault, Ref, Resource, Run, Value } from "../../values/types";
import { contents, fieldOf, holdsRef, isNullish, isRef } from "../../values/values";
import { isBuilderTranslated, parameterFault, untranslatedCall } from "../control-flow/status-builder";
import { shapeOf } from "../library/arktype";
import { celAsText, markerInStatus } from "./cel-templates";
import { celTextsIn } from "./cel-text";
import { foreignReads } from "./foreign";
import { isHoisted, isNamedBySpecField, nameOf, namespaceFault } from "./hoisting";
import { nameFaults, resourceNamed } from "./names";
import { copiedNameFault, testsSpec, whyNotTranslated } from "./status-source";

/** What is wrong with the status that a composition returns. */
export function statusFaults(status: Value, run: Run, machine: Machine, environment: Environment): Fault[] {
  const declared = shapeOf(fieldOf(run.composition.definition, "status"));
  const shapeAt = ({ path }: Located) =>
    path.reduce((shape, key) => fieldShape(shape, String(key))?.shape ?? ANY, declared);
  const located = locate({ value: status, node: run.composition.node });
  const isLeaf = ({ value, path }: Located) =>
    path.length > 0 && value.kind !== "object" && !path.some((key) => typeof key === "number" || key.startsWith("\0"));
  // The first value at a path holds its alternatives.
  const leaves = new Map(
    located
      .filter(isLeaf)
      .toReversed()
      .map((leaf) => [leaf.path.join("."), leaf]),
  );
  const frozenShape = located
    // What a list's item lacks is of no account if the whole list is dropped.
    .filter(({ value, path }) => value.kind === "object" && (holdsResource(value) || !path.some(Number.isInteger)))
    .flatMap(({ value }) => faultsOf(value));
  return [
    ...frozenShape.filter(({ loweredInStatus }) => !loweredInStatus),
    ...[...leaves.values()].flatMap((leaf) => leafFaults({ ...leaf, run, shape: shapeAt(leaf) }, machine, environment)),
  ];
}

function leafFaults(leaf: Leaf, machine: Machine, environment: Environment): Fault[] {
  const { values } = machine;
  const { value, node, run } = leaf;
  const position = { rendering: run.rendering };
  const sources = [...new Set(contents(value).flatMap(sourcesIn).flatMap(contents).flatMap(sourcesIn))];
  const texts = [...new Set([...celSources(value), ...sources.filter(({ kind }) => kind === "cel")])].map((each) =>
    celTextsIn(each, node, environment),
  );
  const celTexts = texts.flatMap((each) => each ?? []);
  const heads = celTexts.flatMap(({ chains }) => chains ?? []).filter(([{ text }]) => text !== "schema");
  const refs = sources.filter(isRef).filter(({ resource }) => resource);

  // A field that is just such a read is copied from the text, so what the author wrote there is not read back.
  const copied =
    value.via?.trail[0] === bare(node) && isReturned(node, run) && !run.composition.buildStatus ? [value.via] : [];
  const foreign = foreignReads([...copied, ...piecesOf(value), ...(value.from ?? [])], node, run.rendering);
  if (foreign.length > 0) return foreign;

  const named = heads.flatMap(([head]) => ({ head, target: resourceNamed(head.text, position) }));
  const others = refs.some((ref) => !isHoisted(ref)) || named.some(({ target }) => target?.role !== "hoisted");
  const hoisted = [
    ...refs
      .filter((ref) => isHoisted(ref) && !survives(ref, value, others))
      .map((ref) => inStatus(ref.resource, { ref }, leaf, values)),
    ...named
      .filter(({ target }) => target?.role === "hoisted")
      .map(({ head, target }) => inStatus(target, { node: head.node, range: head.range }, leaf, values)),
  ].flat();
  if (hoisted.length > 0) return hoisted;

  const misnamed = celTexts.flatMap((each) => nameFaults(each, position));
  const unsure =
    texts.includes(undefined) ||
    celTexts.some(({ chains }) => !chains) ||
    sources.some(isUnexplained) ||
    value.kind === "api";
  const unchecked = unsure && !isBuildTimeFact(node);
  const isComputed = refs.length + heads.length > 0;
  const reason =
    (unchecked || heads.length > 0 ? undefined : whyDropped(leaf, refs, run)) ??
    (isComputed ? whyNotTranslated(leaf, machine) : undefined);
  if (!reason) {
    // CEL that reads no resource is left out, and what is wrong with it too.
    const faults = isComputed && holdsResource(value) ? piecesOf(value).flatMap(faultsOf) : [];
    return [
      ...celAsText(value),
      ...markerInStatus(value),
      ...misnamed,
      ...(isComputed ? [...copiedNameFault(leaf, machine), ...parameterFault(node, run)] : []),
      ...faults.filter((fault) => !fault.loweredInStatus || (isLeftAsItRan(leaf) && isLostFor(fault, machine))),
    ];
  }
  const effect = `${code(["status", ...leaf.path].join("."))} ${reason}, so TypeKro leaves it out of the RGD and no instance ever has it.`;
  const fixes = () => (refs.length > 0 && !value.via ? celFix(node, machine) : configMapFix(leaf, refs));
  return [{ kind: "dropped-field", node, effect, refs: refsBehind(value), fixes }];
}

/** Whether TypeKro reads no text for a field that gives a reference while it renders. */
const isLeftAsItRan = (leaf: Leaf): boolean =>
  !leaf.value.status && (leaf.run.composition.buildStatus ? !!untranslatedCall(leaf.run) : !testsSpec(leaf));

/** A test of whether a resource's field is set loses little, because kro leaves out a status field that reads an absent one. */
function isLostFor({ node, choosesResource, refs }: Fault, { values }: Machine): boolean {
  const tested = values.get(node);
  if (choosesResource || refs.length === 0) return false;
  if (tested?.kind === "ref") return !tested.resource && tested.shape.kind === "boolean";
  // The `length` of a resource's list is a reference too, so another arm runs than the one that is followed.
  return !!operatorOf(bare(node)) && !tested?.tests && !mentions(node, "length");
}

const isUnexplained = (value: Value): boolean => value.kind === "unknown" && !value.via && !value.from?.length;

const holdsResource = (value: Value): boolean =>
  contents(value).some((each) => each.kind === "cel" || !!each.via || (isRef(each) && !!each.resource));

/** An authored name goes into an expression over other resources as it is, unless it is a spec field. */
const survives = ({ resource, path }: Ref, leaf: Value, mixed: boolean): boolean =>
  mixed && !!resource && path.join(".") === "metadata.name" && !isNamedBySpecField(resource) && leaf.kind !== "ref";

function inStatus(
  namespace: Resource | undefined,
  read: NamespaceRead,
  leaf: Leaf,
  values: Machine["values"],
): Fault[] {
  if (!namespace) return [];
  const { node, range } = "ref" in read ? { node: read.ref.trail[0] ?? leaf.node, range: undefined } : read;
  const fixes = () => observeNamespaceFix(leaf, namespace, nameOf(namespace), read, values);
  const consequence =
    "so the status cannot read it: rendering throws, drops this field, or points it at the one resource that remains";
  return [namespaceFault(namespace, node, consequence, { kind: "namespace-in-status", range, fixes })];
}

function whyDropped(leaf: Leaf, refs: readonly Ref[], run: Run): string | undefined {
  const { value, node } = leaf;
  const faults = faultsOf(value);
  const fromSpec = refsBehind(value).some(({ resource }) => !resource);
  if (isNullish(value) && !fromSpec) return undefined;
  if (refs.length === 0) return fromSpec ? "comes from the spec alone" : "is a constant";
  if (leaf.path.length > 1 && isBuilderTranslated(run))
    return "is in a nested object, which `toResourceGraph` keeps only if the status uses `Cel` somewhere";
  if (value.via) {
    if (isBuilderTranslated(run)) return undefined;
    const readsBack = value.via.path[0] !== "spec" && contents(value).some((each) => isRef(each) && !each.resource);
    return readsBack && !holdsResource({ ...value, via: undefined })
      ? "reads back a value that was written from the spec, and gets that value"
      : undefined;
  }
  if (isAuthoredMetadata(leaf))
    return "is metadata that the composition does not set, and that TypeKro does not read from the cluster";
  if (holdsResource(value)) return undefined;
  const call = untranslatedCall(run);
  if (call && faults.length > 0 && !isInside(call, node))
    return `is computed in JavaScript, and ${quote(call)} beside it stops \`toResourceGraph\` from translating any of the status`;
  if (holdsRef(value) && isLeftAsItRan(leaf))
    return "gives a value of the spec while TypeKro renders, which hides the rest of the expression";
  const method = run.composition.buildStatus ? undefined : lastMethod(node);
  if (method && contents(value).some(({ kind, from }) => kind === "unknown" && from?.length))
    return `calls ${code(method)} on a placeholder, which has no such method`;
  if (faults.length === 0) return undefined;
  if (faults.some((fault) => readsDestructured(fault.node, run))) return "is computed from a destructured field";
  if (faults.some(({ loweredInStatus }) => !loweredInStatus))
    return "is computed where TypeKro does not translate it, in a helper or by statements";
  return isReturned(node, run) ? undefined : "is computed in an object that is not written in the `return`";
}

/** TypeKro takes these for fields that only the author writes, unless they stand in text or in CEL. */
const isAuthoredMetadata = (leaf: Leaf, { value, run } = leaf): boolean =>
  isRef(value) &&
  !!value.resource &&
  /^metadata\.(namespace|labels|annotations)(\.|$)/.test(value.path.join(".")) &&
  !run.composition.buildStatus &&
  isLeftAsItRan(leaf);

/** The clock and the environment, which are unknown to us but hold no reference. */
function isBuildTimeFact(source: ts.Node): boolean {
  const node = bare(source);
  if (ts.isBinaryExpression(node)) return isBuildTimeFact(node.left) && ts.isStringLiteral(node.right);
  if (ts.isCallExpression(node) || ts.isNewExpression(node))
    return !node.arguments?.length && isBuildTimeFact(node.expression);
  return ts.isPropertyAccessExpression(node)
    ? isBuildTimeFact(node.expression)
    : isNamed(node, "Date") || isNamed(node, "process");
}

const LOST_METHODS = /^(some|every|find|map|filter|includes|(starts|ends)With|to(Upper|Lower)Case|join)$/;

/** The `some` of `a.b.some(…)`, of `a.b.some(…).c` and of `a.b.some(…) ?? c`. */
function lastMethod(source: ts.Node): string | undefined {
  const node = bare(source);
  if (ts.isBinaryExpression(node)) return operatorOf(node) === "??" ? lastMethod(node.left) : undefined;
  const call = chainRoot(node);
  return ts.isCallExpression(call) ? calleeText(call).match(LOST_METHODS)?.[0] : undefined;
}

/** TypeKro puts a `const`'s initializer in place of its name, but cannot do so for a name in a pattern. */
function readsDestructured(node: ts.Node, { composition: { build }, rendering }: Run): boolean {
  const isOfResource = ({ initializer }: ts.VariableDeclaration) =>
    !!initializer && rendering.aliases.has(chainRoot(initializer).getText());
  return syntaxOf(build)
    .filter(ts.isVariableDeclaration)
    .filter(isOfResource)
    .flatMap(({ name }) => (ts.isObjectBindingPattern(name) ? [...name.elements] : []))
    .some(({ name }) => descendants(node).some((each) => isNamed(each, name.getText()) && !isFieldName(each)));
}

const isFieldName = (node: ts.Node): boolean => ts.isPropertyAccessExpression(node.parent) && node.parent.name === node;
