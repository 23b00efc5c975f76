import type ts from "typescript";
import { code } from "../../../text/words";
import { celFix } from "../../fixes/cel-expr";
import { computed, either, faultsOf, inheriting, refsBehind, unknownFrom, withFaults } from "../../values/derived";
import { type Frame, faultIn } from "../../values/frame";
import { quote } from "../../values/places";
import { ANY, fieldShape } from "../../values/shape";
import type { Entry, Member, Ref, Value } from "../../values/types";
import { holdsRef, isRef, listOf, OPAQUE, plain, refName, rootRef, UNDEFINED, UNKNOWN } from "../../values/values";
import { afterWrite } from "../control-flow/choices";
import { frozen } from "./frozen";

export const member = (target: Value, key: string, node: ts.Node, frame: Frame): Value =>
  inheriting(read(target, key, node, frame), target);

function read(target: Value, key: string, node: ts.Node, frame: Frame): Value {
  if (target.via && target.kind === "object") return resourceField(target.via, key, node);
  switch (target.kind) {
    case "ref":
      if (key === "length" && target.shape.kind !== "object") return lengthOf(target, node, frame);
      return target.resource ? resourceField(target, key, node) : specField(target, key, node);
    case "resource":
      if (key === "id") return target.resource.id ? plain(target.resource.id) : UNKNOWN;
      return resourceField({ ...rootRef(ANY), resource: target.resource }, key, node);
    case "object":
      return target.entries.get(key)?.value ?? (target.identity.open ? UNKNOWN : UNDEFINED);
    case "list":
      if (target.identity.open) return unknownFrom([target]);
      return key === "length" ? plain(target.items.length) : (target.items[Number(key)]?.value ?? UNDEFINED);
    case "plain":
      if (typeof target.value !== "string") return UNDEFINED;
      return key === "length" ? plain(target.value.length) : UNKNOWN;
    case "either":
      return either(target.options.map((option) => member(option, key, node, frame)));
    case "module":
      return frame.machine.evaluator.exportOf(target.path, key) ?? UNKNOWN;
    case "api":
      return { ...target, name: target.name ? `${target.name}.${key}` : key };
    default:
      return unknownFrom([target]);
  }
}

function lengthOf(ref: Ref, node: ts.Node, frame: Frame): Value {
  const effect = `The \`length\` of a placeholder is 1, so ${quote(node)} is 1 for every instance.`;
  return frozen(plain(1), [ref], node, frame, effect, { rejected: frame.inComposition });
}

export function specField(ref: Ref, key: string, node: ts.Node): Ref {
  const { shape = ANY, optional = false } = fieldShape(ref.shape, key) ?? {};
  const trail = ref.path.length > 0 && ref.trail.length > 1 ? ref.trail : [node];
  return {
    kind: "ref",
    path: [...ref.path, key],
    shape,
    optional: optional || (ref.optional && key !== "$item"),
    trail,
  };
}

/** A resource answers with what the author wrote in it, and otherwise with a reference. */
function resourceField(parent: Ref, key: string, node: ts.Node): Value {
  const via: Ref = { ...parent, faults: undefined, path: [...parent.path, key], trail: [node] };
  const { resource, path } = via;
  if (!resource || path[0] === "status" || path.length === 1) return via;
  let authored: Value | undefined = resource.manifest;
  for (const each of path) {
    if (authored && authored.kind !== "object") return { ...OPAQUE, via };
    authored = authored?.entries.get(each)?.value;
  }
  if (authored) return { ...authored, via };
  const mayBeWritten =
    !resource.complete && (path[0] !== "metadata" || ["labels", "namespace", "name"].includes(path[1] ?? ""));
  return mayBeWritten ? { ...OPAQUE, via } : via;
}

/** `target[key]`. */
export function indexed(target: Value, key: Value, node: ts.Node, frame: Frame): Value {
  if (key.kind === "plain") return inheriting(member(target, String(key.value), node, frame), key);
  if (holdsRef(key) && isRef(target) && !target.resource) {
    const effect = `A placeholder is no key or index, so the RGD reads TypeKro's raw marker in place of ${quote(node)}.`;
    return frozen(OPAQUE, [target, key], node, frame, effect);
  }
  if (!holdsRef(key) || (target.kind !== "object" && target.kind !== "list"))
    return inheriting(unknownFrom([target, key]), key);
  const effect = `A placeholder is no key of the table, so ${quote(node)} is \`undefined\` for every instance.`;
  return frozen(UNDEFINED, [key], node, frame, effect);
}

export function setMember(target: Value, key: Value, entry: Entry, frame: Frame): void {
  if (target.kind === "either") for (const option of target.options) setMember(option, key, entry, frame);
  if (target.kind === "list") target.identity.open = true;
  if (target.kind !== "object") return;
  const { entries, identity } = target;
  if (key.kind === "plain") {
    const before = entries.get(String(key.value))?.value;
    const after = inheriting(entry.value, key);
    const value = afterWrite(before ?? UNDEFINED, after, identity.createdUnder, frame, before ? "value" : "keys");
    entries.set(String(key.value), { ...entry, value });
    return;
  }
  const node = entry.key ?? entry.node;
  const effect = `kro evaluates no keys, so the RGD has TypeKro's raw \`__KUBERNETES_REF_…\` marker where ${quote(node)} stands.`;
  const fixes = () => celFix(node.parent.parent, frame.machine);
  const fault = { kind: "computed-key", node, effect, refs: refsBehind(key), rejected: true, fixes } as const;
  identity.open ||= !holdsRef(key);
  entries.set(unnamedKey(entry.node), {
    node: entry.node,
    value: withFaults(entry.value, holdsRef(key) ? faultIn(frame, fault) : []),
  });
}

/** Holds a value whose key is not known, so that what is wrong with it still reaches the RGD. */
const unnamedKey = (node: ts.Node): string => `\0${node.pos}`;

const PLACEHOLDER_KEY = "__typekroSchemaKey";

/** What a spread, `Object.entries` or `for…in` sees. */
export function entriesOf(source: Value, node: ts.Node, frame: Frame): { entries: Member[]; open: boolean } {
  const found = ownEntries(source, node, frame);
  const entries = found.entries.map(
    ([key, entry]): Member => [key, { ...entry, value: inheriting(entry.value, source) }],
  );
  if (entries.length === 0 && faultsOf(source).length > 0)
    entries.push([unnamedKey(node), { node, value: inheriting(UNDEFINED, source) }]);
  return { entries, open: found.open };
}

function ownEntries(source: Value, node: ts.Node, frame: Frame): ReturnType<typeof entriesOf> {
  if (source.kind === "object") return { entries: [...source.entries], open: source.identity.open };
  if (source.kind === "either") {
    const all = source.options.map((option) => entriesOf(option, node, frame));
    const valueIn = (key: string) => either(all.map(({ entries }) => new Map(entries).get(key)?.value ?? UNKNOWN));
    const entries = [...new Map(all.flatMap((each) => each.entries))];
    return {
      entries: entries.map(([key, entry]) => [key, { ...entry, value: valueIn(key) }]),
      open: all.some(({ open }) => open),
    };
  }
  if (!isRef(source) || source.resource) {
    const live = isRef(source) ? [[unnamedKey(node), { node, value: OPAQUE }] as Member] : [];
    return { entries: live, open: source.kind !== "plain" };
  }
  const { shape } = source;
  if (shape.kind === "object") {
    return {
      entries: [...shape.fields.keys()].map((key) => [key, { node, value: specField(source, key, node) }]),
      open: shape.open,
    };
  }
  if (shape.kind !== "map") return { entries: [], open: true };
  const effect = `The keys of ${code(refName(source))} are not known while TypeKro renders, so the RGD has the one key \`${PLACEHOLDER_KEY}\` in place of an instance's own.`;
  const fixes = () => celFix(node.parent, frame.machine);
  const faults = faultIn(frame, { kind: "spread-map", node, effect, refs: [source], rejected: true, fixes });
  return {
    entries: [[PLACEHOLDER_KEY, { node, value: withFaults(specField(source, PLACEHOLDER_KEY, node), faults) }]],
    open: false,
  };
}

/** `Object.keys`, `Object.values` or `Object.entries`. */
export function keysOf(source: Value, node: ts.Node, frame: Frame, part = "keys"): Value {
  const { entries, open } = entriesOf(source, node, frame);
  const isMap = isRef(source) && source.shape.kind === "map";
  const items = entries.map(([name, entry]) => {
    const text: Value = { kind: "plain", value: name, literal: entry.key };
    const key = { node: entry.key ?? node, value: name === PLACEHOLDER_KEY ? computed(text, [entry.value]) : text };
    if (part === "entries") return { node, value: listOf([key, entry], frame.conditions) };
    return part === "keys" ? key : entry;
  });
  const list = listOf(items, frame.conditions, open);
  return isMap ? computed(list, [list]) : list;
}
