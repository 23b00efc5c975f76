import type { Range } from "../text/range";

/** An alias is the very node that it names, so one node may stand in several places. */
export type Node = Scalar | Mapping | Sequence | Unreadable;

export type ScalarValue = string | number | boolean | null;

interface Located extends Range {
  /** The whole file's text. */
  readonly source: string;
  /** The collection in which the node is written. */
  readonly parent: Mapping | Sequence | undefined;
}

export interface Scalar extends Located {
  readonly kind: "scalar";
  readonly value: ScalarValue;
  readonly style: "plain" | "single" | "double" | "block";
}

export type Text = Scalar & { readonly value: string };

export interface Entry {
  /** The key as kubectl sends it: an unquoted `on` is `true`. */
  readonly name: string;
  readonly key: Scalar;
  readonly value: Node;
  /** Where the value is written, which for an alias is not where the node is. */
  readonly written: Range;
}

export interface Mapping extends Located {
  readonly kind: "map";
  readonly flow: boolean;
  /** With merges expanded and repeated keys resolved. */
  readonly entries: ReadonlyMap<string, Entry>;
  /** A syntax error may hide some of its keys, so none can be called missing. */
  readonly damaged: boolean;
}

export interface Sequence extends Located {
  readonly kind: "list";
  readonly flow: boolean;
  readonly items: readonly Node[];
}

/** A value lost to a syntax error that is already reported. */
export interface Unreadable extends Located {
  readonly kind: "unreadable";
}

export type Path = readonly (string | number)[];

export const isText = (node: Node | undefined): node is Text =>
  node?.kind === "scalar" && typeof node.value === "string";

export const isNull = (node: Node | undefined): boolean => node?.kind === "scalar" && node.value === null;

export const asText = (node: Node | undefined): Text | undefined => (isText(node) ? node : undefined);

export const asMapping = (node: Node | undefined): Mapping | undefined => (node?.kind === "map" ? node : undefined);

export const itemsOf = (node: Node | undefined): readonly Node[] => (node?.kind === "list" ? node.items : []);

export const entriesOf = (node: Node | undefined): Entry[] => (node?.kind === "map" ? [...node.entries.values()] : []);

// These are the hottest functions of all, and with an index they allocate nothing but their arguments.
function find(node: Node | undefined, keys: readonly string[]): Entry | undefined {
  let entry: Entry | undefined;
  for (let at = 0, current = node; at < keys.length; at++, current = entry?.value) {
    entry = current?.kind === "map" ? current.entries.get(keys[at] as string) : undefined;
  }
  return entry;
}

export const entryAt = (node: Node | undefined, ...keys: string[]): Entry | undefined => find(node, keys);

export const nodeAt = (node: Node | undefined, ...keys: string[]): Node | undefined => find(node, keys)?.value;

export const textAt = (node: Node | undefined, ...keys: string[]): Text | undefined => asText(find(node, keys)?.value);

/** The entry whose value is written as `node`. */
export const ownerOf = (node: Node): Entry | undefined => entriesOf(node.parent).find(({ value }) => value === node);

/** A short range that stands for a node in a finding: a collection is marked on its key, a block on its header. */
export function headOf(node: Node): Range {
  if (node.kind === "scalar" && node.end > node.start) {
    return node.style === "block" ? { start: node.start, end: node.start + 1 } : node;
  }
  const first = node.kind === "map" ? entriesOf(node)[0]?.key : undefined;
  return ownerOf(node)?.key ?? first ?? node;
}

/** Visits every value, parents first. Returning `false` skips a node's children. `path` is reused, so copy it to keep it. */
export function visit(root: Node, each: (node: Node, path: Path) => unknown): void {
  const path: (string | number)[] = [];
  const enter = (node: Node): void => {
    if (each(node, path) === false || (node.kind !== "map" && node.kind !== "list")) return;
    path.push(0);
    if (node.kind === "map") node.entries.forEach(enterEntry);
    else node.items.forEach(enterItem);
    path.pop();
  };
  const enterItem = (item: Node, index: number): void => {
    path[path.length - 1] = index;
    enter(item);
  };
  const enterEntry = ({ name, value }: Entry): void => {
    path[path.length - 1] = name;
    enter(value);
  };
  enter(root);
}

export function toPlain(node: Node | undefined): unknown {
  switch (node?.kind) {
    case "scalar":
      return node.value;
    case "list":
      return node.items.map(toPlain);
    case "map":
      return Object.fromEntries(entriesOf(node).map(({ name, value }) => [name, toPlain(value)]));
    default:
      return undefined;
  }
}

/** `spec.ports[0].name`, with a key that is no plain word in brackets. */
export function pathText(path: Path): string {
  const step = (key: string | number) =>
    /^[A-Za-z_][\w-]*$/.test(String(key)) ? `.${key}` : `[${JSON.stringify(key)}]`;
  return path.map(step).join("").replace(/^\./, "");
}

/** The node at `path`, or the last that is written on the way there. */
export function nearestNode(node: Node, [step, ...rest]: Path): Node {
  const next = typeof step === "string" ? nodeAt(node, step) : itemsOf(node)[step ?? -1];
  return next ? nearestNode(next, rest) : node;
}
