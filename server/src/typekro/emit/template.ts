import type ts from "typescript";
import { apiVersionOf } from "../../kube/gvk";
import { code } from "../../text/words";
import { DERIVED, OWN_NAME } from "../lowering/factories";
import { locate } from "../values/paths";
import { calleeName, calleeText } from "../values/syntax";
import type { ObjectValue, Resource } from "../values/types";
import { isPlain, stringOf, truthOf } from "../values/values";
import { lineOf, unknownDraft } from "./context";
import { childOf, type Draft, draftAt, type MapDraft, mapDraft, opened, pieceOf, setAt, stringDraft } from "./draft";
import { expressionsIn, objectDraft, type Writing, withMore } from "./values";

export const headOf = ({ node }: { node: ts.CallExpression }): ts.Node => calleeName(node) ?? node.expression;

/** The manifest as its factory completes it. */
export function templateOf(resource: Resource, writing: Writing): MapDraft {
  const { manifest, additions, role, gvk, unplaced, node } = resource;
  const head = headOf(resource);
  const isWhole = !!additions && !manifest.identity.open;
  // A factory that is not known in full may reshape its `spec`, so only the expressions in that are taken.
  const reshaped = !additions && role === "owned" && manifest.entries.get("spec")?.key ? ["spec"] : [];
  const left = [...reshaped, "scope", "encodedData", "apiVersion", "kind"];
  const kept: ObjectValue = {
    ...manifest,
    entries: new Map([...manifest.entries].filter(([key]) => !left.includes(key))),
  };
  const body = objectDraft(kept, head, writing);
  const template = mapDraft(head);
  for (const [key, text] of Object.entries(gvk ? { apiVersion: apiVersionOf(gvk), kind: gvk.kind } : {})) {
    const written = manifest.entries.get(key);
    template.entries.set(key, { value: stringDraft(text, written?.node ?? head) });
  }
  for (const [key, entry] of body.entries) template.entries.set(key, entry);
  if (role === "external") return externalOf(template, resource, writing);

  const reason = `${code(calleeText(node))} at ${lineOf(node)} may write more fields`;
  const more = (map: MapDraft) => withMore(map, node, writing, reason);
  for (const map of factoryMaps(template, manifest)) {
    Object.assign(map, { node: head });
    if (!isWhole) more(map);
  }
  if (isWhole) addOwnFields(template, resource, writing);
  if (manifest.entries.has("encodedData")) {
    const data = childOf(template, "data");
    if (!data || "entries" in data) setAt(template, ["data"], more(data ?? mapDraft(head)));
  }
  if (gvk?.kind === "NetworkPolicy" && !manifest.entries.has("kind")) spellFrom(template);
  addDependencies(template, resource, writing);

  const elsewhere = [...reshaped.flatMap((key) => manifest.entries.get(key) ?? []), ...(additions ? [] : unplaced)];
  const expressions = expressionsIn([...elsewhere, ...writing.unplaced], writing);
  if (isWhole && gvk && expressions.length === 0) return template;
  return opened(template, [unknownDraft(node, writing, isWhole && gvk ? undefined : reason), ...expressions]);
}

/** The maps that a factory builds around its arguments, which have no key in the source. */
function factoryMaps(draft: Draft | undefined, { entries }: ObjectValue): MapDraft[] {
  return [...entries].flatMap(([name, { key, value }]) => {
    const inner = value.kind === "list" ? value.items[0]?.value : value;
    const child = value.kind === "list" ? draftAt(childOf(draft, name), "0") : childOf(draft, name);
    const isOwn = !key && inner?.kind === "object" && inner.identity.byFactory && child && "entries" in child;
    return isOwn ? [child, ...factoryMaps(child, inner)] : [];
  });
}

function addOwnFields(template: MapDraft, { additions = {}, manifest, node }: Resource, writing: Writing): void {
  const name = draftAt(template, "metadata.name");
  const falsy = locate({ value: manifest, node: template.node as ts.Node })
    .filter(({ value }) => value.kind === "plain" && !value.from && truthOf(value) === false)
    .map(({ path }) => path.join("."));
  const constantDraft = (constant: string | number): Draft => ({ node: undefined, constant });
  for (const [path, added] of Object.entries(additions)) {
    if (draftAt(template, path) && !falsy.includes(path)) continue;
    const own = typeof added === "object" ? { node: undefined, items: added.map(constantDraft) } : constantDraft(added);
    const value =
      added === OWN_NAME
        ? name
        : added === DERIVED
          ? unknownDraft(node, writing, `the ${code(path)} that the factory derives at ${lineOf(node)} is not known`)
          : own;
    if (value) setAt(template, path.split("."), value);
    if (path === "spec.replicas") placeDefaultCount(template, node);
  }
}

/** An author can avoid this default, so a finding about it stands on the factory. */
function placeDefaultCount(template: MapDraft, call: ts.CallExpression): void {
  const [spec, count] = [childOf(template, "spec"), draftAt(template, "spec.replicas")];
  const note = "This factory writes `replicas: 1` by default. The lower-case one, which takes a manifest, does not.";
  if (spec && count && "entries" in spec)
    spec.entries.set("replicas", { value: { ...count, node: headOf({ node: call }) }, note });
}

/** The client's types spell it `_from`, and the factory sends `from`. */
function spellFrom(template: MapDraft): void {
  const rules = draftAt(template, "spec.ingress");
  for (const rule of rules && "items" in rules ? rules.items : []) {
    const entry = "entries" in rule && rule.entries.get("_from");
    if (entry && rule.entries.set("from", entry)) rule.entries.delete("_from");
  }
}

/** `dependsOn` becomes an annotation that reads the other resource's name. */
function addDependencies(template: MapDraft, { dependsOn }: Resource, writing: Writing): void {
  for (const { value, node } of dependsOn.flatMap((entry) => locate(entry))) {
    const named = writing.rendering.resources.find(({ id, run }) => isPlain(value, id) && run === writing.run);
    const target = value.kind === "resource" ? value.resource : named;
    const id = target?.role === "hoisted" ? undefined : target && writing.ids.get(target);
    if (!id) continue;
    const pieces = [{ text: "${" }, pieceOf(id, stringOf(value) ? node : undefined), { text: ".metadata.name}" }];
    setAt(template, ["metadata", "annotations", `typekro.dev/depends-on-${id}`], { node, pieces });
  }
}

/** Of an external reference, TypeKro keeps only what names the object. */
function externalOf(template: MapDraft, { gvk, node }: Resource, writing: Writing): MapDraft {
  const [name, namespace] = ["metadata.name", "metadata.namespace"].map((path) => draftAt(template, path));
  const metadata = mapDraft(template.node, { name: name ?? unknownDraft(node, writing), namespace });
  const reference = mapDraft(template.node, {
    apiVersion: childOf(template, "apiVersion"),
    kind: childOf(template, "kind"),
    metadata,
  });
  return gvk ? reference : opened(reference);
}
