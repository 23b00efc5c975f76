import type ts from "typescript";
import { code } from "../../../text/words";
import { removeCallFix } from "../../fixes/removal";
import { useInsteadFix } from "../../fixes/rewrites";
import { refsBehind } from "../../values/derived";
import { piecesOf } from "../../values/paths";
import { relatedAt } from "../../values/places";
import { calleeName } from "../../values/syntax";
import type { Entry, Fault, Ref, Rendering, Resource, Value } from "../../values/types";
import { contents, fieldOf, isPlain, isRef, refName } from "../../values/values";
import type { Chain } from "./cel-text";

const THROWS = "so rendering throws for a dangling reference";

export const isHoisted = ({ resource }: Ref): boolean => resource?.role === "hoisted";

export const nameOf = ({ manifest }: Resource): Entry | undefined => {
  const metadata = fieldOf(manifest, "metadata");
  return metadata?.kind === "object" ? metadata.entries.get("name") : undefined;
};

export const isNamedBySpecField = (namespace: Resource): boolean => nameOf(namespace)?.value.kind === "ref";

export function namespaceFault(namespace: Resource, node: ts.Node, result: string, more: Partial<Fault>): Fault {
  const effect = `TypeKro moves the Namespace ${code(namespace.id ?? "")} out of the RGD, ${result}.`;
  const related = [relatedAt(calleeName(namespace.node) ?? namespace.node, "The Namespace is made here.")];
  return { kind: "namespace-use", node, effect, refs: [], rejected: true, related, ...more };
}

/** Why TypeKro cannot put the authored value in place of this read, if it cannot. */
function whyNotInlined(value: Value, ref: Ref, inText: boolean): string | undefined {
  if (!value.via) return `and ${code(refName(ref))} is not something that the source sets, ${THROWS}`;
  if (ref.path.join(".") !== "metadata.name") return undefined;
  if (contents(value).some((each) => isRef(each) && each.resource))
    return `and its name comes from a resource, ${THROWS}`;
  if (value.kind === "cel" && inText) return `and cannot put a \`Cel.expr\` name into a template literal, ${THROWS}`;
  if (!isRef(value)) return undefined;
  if (ref.resource?.run?.outer)
    return "but in a nested composition it leaves this reference behind, so kro refuses the RGD";
  return value.defaulted && value.optional
    ? "and garbles a name that has a fallback: the RGD gets a `${…}` inside a CEL string"
    : undefined;
}

/** The reads of a hoisted Namespace in one value of a template or, if `strict`, of an `includeWhen`. */
export function namespaceReads({ value, node }: Entry, strict: boolean): Fault[] {
  return piecesOf(value).flatMap((piece) => {
    const ref = piece.via ?? (isRef(piece) ? piece : undefined);
    if (!ref?.resource || !isHoisted(ref)) return [];
    const inCondition = strict && isRef(piece) ? `and does not rewrite \`includeWhen\`, ${THROWS}` : undefined;
    const consequence = inCondition ?? whyNotInlined(piece, ref, value.kind === "text");
    const at = ref.trail[0] ?? node;
    const name = ref.path.join(".") === "metadata.name" ? nameOf(ref.resource)?.node : undefined;
    const inScope = name && isRef(piece) && !piece.resource && sharesFunction(name, at);
    const fixes = () => (inScope && !piece.defaulted ? useInsteadFix(at, name) : []);
    return consequence
      ? namespaceFault(ref.resource, at, consequence, { fixes, rejected: consequence.endsWith(THROWS) })
      : [];
  });
}

function sharesFunction(a: ts.Node, b: ts.Node): boolean {
  const functionOf = (node: ts.Node): ts.Node =>
    "parameters" in node || !node.parent ? node : functionOf(node.parent);
  return functionOf(a) === functionOf(b);
}

/** A hoisted Namespace that CEL text in a template names. */
export function namespaceInCel([head, ...fields]: Chain, namespace: Resource, strict: boolean): Fault[] {
  const name = nameOf(namespace)?.value;
  const readsName = fields.map(({ text }) => text).join(".") === "metadata.name";
  const rewritten = readsName && !strict && name?.kind !== "text" && !namespace.run?.outer;
  return rewritten ? [] : [namespaceFault(namespace, head.node, THROWS, { range: head.range })];
}

export function namespaceDependencies({ dependsOn }: Resource, { resources }: Rendering): Fault[] {
  const isSame = (value: Value, target: Resource) =>
    value.kind === "resource" ? value.resource === target : isPlain(value, target.id);
  const consequence = `and \`dependsOn\` still names it, ${THROWS}`;
  return dependsOn.flatMap(({ value, node }) =>
    resources
      .filter((target) => target.role === "hoisted" && contents(value).some((each) => isSame(each, target)))
      .map((target) => namespaceFault(target, node, consequence, { fixes: () => removeCallFix(node) })),
  );
}

/** TypeKro looks for `id.` in the RGD's text, and so takes `spec.id.field` for a reference. */
export function namespaceIdClashes(entries: readonly Entry[], { resources }: Rendering): Fault[] {
  const namespaces = resources.filter(({ role, run }) => role === "hoisted" && !run?.outer);
  const refs = namespaces.length > 0 ? entries.flatMap(({ value }) => piecesOf(value)).filter(isRef) : [];
  return namespaces.flatMap((namespace) => {
    const clash = refs.find(({ resource, path }) => !resource && path.slice(0, -1).includes(namespace.id ?? ""));
    if (!clash) return [];
    const consequence = `and takes ${code(refName(clash))} for a reference to it, so rendering throws. Give it another id`;
    return namespaceFault(namespace, clash.trail[0] ?? namespace.node, consequence, { refs: refsBehind(clash) });
  });
}
