import ts from "typescript";
import { apiVersionOf } from "../../../kube/gvk";
import { code } from "../../../text/words";
import { celFix } from "../../fixes/cel-expr";
import { computed, either, faultsOf, inheriting, refsBehind, unknownFrom, withFaults } from "../../values/derived";
import { type Frame, faultIn } from "../../values/frame";
import { quote } from "../../values/places";
import { ANY, fieldShape } from "../../values/shape";
import { operatorOf, wrapped } from "../../values/syntax";
import type { Entry, ListValue, Member, ObjectValue, Ref, Value } from "../../values/types";
import {
  fieldOf,
  holdsRef,
  isNullish,
  isRef,
  listOf,
  OPAQUE,
  plain,
  refName,
  rootRef,
  stringOf,
  UNDEFINED,
  UNKNOWN,
} from "../../values/values";
import { afterWrite } from "../control-flow/choices";
import { memberOfComposition } from "./compositions";
import { frozen } from "./frozen";
import { marked } from "./markers";
import { putInUrl, textOfUrl } from "./urls";

/** `self` is the `this` of a getter. */
export function member(target: Value, key: string, node: ts.Node, frame: Frame, self = target): Value {
  const value = read(target, key, node, frame, self);
  const isOnlyHandle = target.kind === "resource" && faultsOf(target).every(({ choosesResource }) => choosesResource);
  return isOnlyHandle ? value : inheriting(value, target);
}

/** The object and its prototypes, nearest first. */
export const lineageOf = (object: ObjectValue): ObjectValue[] =>
  object.identity.prototype ? [object, ...lineageOf(object.identity.prototype)] : [object];

function property(object: ObjectValue, key: string, frame: Frame, self: Value): Value {
  const lineage = lineageOf(object);
  const holder = lineage.find(({ entries }) => entries.has(key));
  const getter = holder?.identity.accessors?.get(key)?.get;
  if (getter) return frame.machine.evaluator.callClosure({ ...getter, self }, [], frame);
  const value = holder?.entries.get(key)?.value;
  if (value) return value;
  const { class: parts } = object.identity;
  if (parts && key === "name") return plain(parts.node.name?.text ?? "");
  if (parts && key === "prototype") return parts.prototype;
  return lineage.some(({ identity }) => identity.open) ? UNKNOWN : UNDEFINED;
}

function read(target: Value, key: string, node: ts.Node, frame: Frame, self: Value): Value {
  if (target.via && target.kind === "object") return resourceField(target.via, key, node);
  const isStep = target.kind === "list" ? /^\d+$/.test(key) : target.kind === "unknown" && key !== "length";
  if (target.via?.path[0] === "spec" && isStep) return resourceField(target.via, key, node);
  switch (target.kind) {
    case "ref":
      if (key === "length" && target.shape.kind !== "object") return lengthOf(target, node, frame);
      return target.resource ? resourceField(target, key, node) : specField(target, key, node);
    case "resource":
      if (key === "id") return target.resource.id ? plain(target.resource.id) : UNKNOWN;
      if (key === "apiVersion" && target.resource.gvk) return plain(apiVersionOf(target.resource.gvk));
      if (key === "kind" && target.resource.gvk) return plain(target.resource.gvk.kind);
      return resourceField({ ...rootRef(ANY), resource: target.resource }, key, node);
    case "object":
      return property(target, key, frame, self);
    case "list":
      if (target.identity.collection === "URL") return key === "searchParams" ? target : textOfUrl(target);
      if (target.identity.open) return unknownFrom([target]);
      // The strings of a tagged template have `raw` too.
      if (key === "raw") return listOf([...target.items], frame.conditions);
      return key === (target.identity.collection ? "size" : "length")
        ? plain(target.items.length)
        : (target.items[Number(key)]?.value ?? UNDEFINED);
    case "plain":
      if (typeof target.value !== "string") return UNDEFINED;
      return key === "length"
        ? plain(target.value.length)
        : /^\d+$/.test(key)
          ? plain(target.value[Number(key)])
          : UNKNOWN;
    case "text":
      if (/^\d+$/.test(key) && holdsRef(target) && Number(key) >= marked(target).constant.indexOf("\n"))
        return lettersOf(target, node, frame);
      return key === "length" && holdsRef(target) ? textLength(target, node, frame) : unknownFrom([target]);
    case "either":
      return either(target.options.map((option) => member(option, key, node, frame)));
    case "composition":
      return memberOfComposition(target, key, node, frame);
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

export function lettersOf(text: Value, node: ts.Node, frame: Frame): Value {
  const effect = `${quote(node)} takes apart TypeKro's marker for the value, and not the value.`;
  return frozen(OPAQUE, [text], node, frame, effect, { fixes: undefined });
}

function textLength(text: Value, node: ts.Node, frame: Frame): Value {
  const { parent } = wrapped(node);
  const isOperand = ts.isBinaryExpression(parent) && !/^(&&|\|\|)$/.test(operatorOf(parent) ?? "");
  const asksIfEmpty = isOperand
    ? /^[01]$/.test(parent.right.getText()) && /[<>=]/.test(operatorOf(parent) ?? "")
    : !ts.isTemplateSpan(parent) && !ts.isCallExpression(parent) && !ts.isPropertyAssignment(parent);
  const length = plain(marked(text).text.length);
  const effect = `${quote(node)} is the length of TypeKro's marker, and the same for every instance.`;
  return asksIfEmpty ? length : frozen(UNKNOWN, [text], node, frame, effect);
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
    if (authored?.kind === "list" && !authored.identity.open) authored = authored.items[Number(each)]?.value;
    else if (authored && authored.kind !== "object") return { ...OPAQUE, via };
    else authored = authored?.entries.get(each)?.value;
  }
  if (authored) return { ...authored, via };
  const isAdded = (added: string) =>
    `${added}.`.startsWith(`${path.join(".")}.`) || path.join(".").startsWith(`${added}.`);
  const mayBeAdded = !resource.additions || Object.keys(resource.additions).some(isAdded);
  const { open } = resource.manifest.identity;
  const mayBeWritten =
    !resource.complete &&
    (path[0] !== "metadata"
      ? path[0] !== "spec" || open || mayBeAdded
      : path[1] === "namespace"
        ? open || (mayBeAdded && resource.role !== "external")
        : ["labels", "name"].includes(path[1] ?? ""));
  return mayBeWritten ? { ...OPAQUE, via } : via;
}

/** `target[key]`. */
export function indexed(target: Value, key: Value, node: ts.Node, frame: Frame): Value {
  if (key.kind === "plain") return inheriting(member(target, String(key.value), node, frame), key);
  if (holdsRef(key) && isRef(target) && !target.resource) {
    const effect = `A placeholder is no key or index, so the RGD reads TypeKro's raw marker in place of ${quote(node)}.`;
    return frozen(OPAQUE, [target, key], node, frame, effect);
  }
  const isTable = target.kind === "object" || target.kind === "list" || (target.kind === "unknown" && !target.opaque);
  const hasMarkers = target.kind === "object" && [...target.entries.keys()].some((name) => name.startsWith("\0"));
  if (!holdsRef(key) || !isTable || hasMarkers) return inheriting(inheriting(unknownFrom([target, key]), target), key);
  const effect = `A placeholder is no key of the table, so ${quote(node)} is \`undefined\` for every instance.`;
  return frozen(UNDEFINED, [key], node, frame, effect);
}

export function setMember(target: Value, key: Value, entry: Entry, frame: Frame): void {
  if (target.kind === "either") for (const option of target.options) setMember(option, key, entry, frame);
  if (target.kind === "list" && target.identity.collection === "URL")
    putInUrl(target, entry, /^(pathname|hash|search)$/.test(stringOf(key) ?? ""), frame);
  else if (target.kind === "list") setItem(target, key, entry, frame);
  if (isRef(target) || (target.via && target.kind !== "object"))
    setField(target.via ?? (target as Ref), key, entry, frame);
  if (target.kind !== "object") return;
  const { entries, identity } = target;
  if (key.kind === "plain") {
    const setter = lineageOf(target)
      .find((each) => each.entries.has(String(key.value)))
      ?.identity.accessors?.get(String(key.value))?.set;
    if (setter) return void frame.machine.evaluator.callClosure({ ...setter, self: target }, [entry], frame);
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

function setItem(list: ListValue, key: Value, entry: Entry, frame: Frame): void {
  const { items, identity } = list;
  const index = key.kind === "plain" && typeof key.value === "number" ? key.value : -1;
  const isKnown = !identity.open && Number.isInteger(index) && index >= 0 && index <= items.length;
  const before = (isKnown && items[index]?.value) || UNDEFINED;
  identity.open ||= !isKnown;
  if (stringOf(key) !== "length")
    items[isKnown ? index : items.length] = {
      ...entry,
      value: afterWrite(before, entry.value, identity.createdUnder, frame, "value"),
    };
}

/** A write to a resource after its factory has made it. */
function setField({ resource, path }: Ref, key: Value, entry: Entry, frame: Frame): void {
  if (!resource) return;
  const [section = "", name] = [path.length === 1 ? path[0] : undefined, stringOf(key)];
  const held = resource.manifest.entries.get(section);
  const before = held?.value.kind === "object" ? held.value : undefined;
  const value = afterWrite(fieldOf(before, name ?? "") ?? UNDEFINED, entry.value, resource.conditions, frame, "keys");
  if (!held || !before || name === undefined) resource.unplaced.push({ ...entry, value });
  else {
    // The object may be the author's own, and stand in other resources too.
    const entries = new Map(before.entries).set(name, { ...entry, value });
    resource.manifest.entries.set(section, { ...held, value: { ...before, entries } });
  }
}

/** An entry that a spread puts in place of `before`. */
export function replacing(before: Entry | undefined, entry: Entry): Entry {
  const { value, key } = entry;
  const isLost = before?.value.kind === "plain" && !isNullish(before.value) && isRef(value) && value.optional && !key;
  return isLost ? { ...entry, value: { ...value, replaced: before } } : entry;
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
  if (source.kind === "object") {
    const { accessors, prototype, open } = source.identity;
    const entries = [...source.entries]
      .filter(([key]) => !(prototype && key.startsWith("#")))
      .map(
        ([key, entry]): Member => [
          key,
          accessors?.has(key) ? { ...entry, value: property(source, key, frame, source) } : entry,
        ],
      );
    return { entries, open };
  }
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
