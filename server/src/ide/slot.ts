import { lineEnd, lineStart } from "../text/lines";
import { emptyAt, touches } from "../text/range";
import { valueOffset } from "../yaml/offsets";
import { type Entry, entriesOf, isNull, isText, type Mapping, type Node, type Path, type Text } from "../yaml/tree";

/** The innermost thing that is written at an offset. */
export interface Located {
  readonly path: Path;
  readonly node: Node;
  /** Present when the offset is on a key. `path` and `node` are then those of its value. */
  readonly entry?: Entry;
}

export function locate(node: Node, offset: number, path: Path = []): Located {
  const here = emptyAt(offset);
  for (const entry of ownEntries(node)) {
    const inner = [...path, entry.name];
    if (touches(entry.key, here)) return { path: inner, node: entry.value, entry };
    if (holds(entry.value, offset)) return locate(entry.value, offset, inner);
  }
  for (const [index, item] of node.kind === "list" ? node.items.entries() : []) {
    if (holds(item, offset)) return locate(item, offset, [...path, index]);
  }
  return { path, node };
}

/** A block ends with its line break, after which the next key may begin. A flow collection ends with its bracket. */
function holds(node: Node, offset: number): boolean {
  const closed = node.source[node.end - 1] === "\n" || ("flow" in node && node.flow);
  return node.start <= offset && (offset < node.end || (offset === node.end && !closed));
}

const ownEntries = (node: Node): Entry[] => entriesOf(node).filter(({ key }) => key.parent === node);

/** The place in an object at which something is being typed. */
export interface Slot {
  /** A `start` begins a line, a list item or an entry of a flow map, so a key may follow. `path` is then its map's. */
  readonly role: "start" | "value";
  readonly path: Path;
  /** The value so far, without its YAML quoting. */
  readonly typed: string;
  readonly flow: boolean;
  /** The string that holds the cursor, unless a syntax error kept it out of the tree. */
  readonly scalar?: Text;
}

const LINE = /^( *)((?:- +)*)(?:([^\s"'#{[$][^\s]*?|"[^"]*"|'[^']*'): +)?(.*)$/s;

/** Half-typed text is seldom in the tree, so the line is placed by its indentation below the lines that are. */
export function slotAt(root: Mapping, offset: number): Slot | undefined {
  const { source } = root;
  const line = lineStart(source, offset);
  const written = locate(root, source.slice(line, offset).trimEnd().length + line);
  const { node, path, entry } = locate(root, offset);
  if (entry && node.parent?.flow) return { role: "start", path: path.slice(0, -1), typed: "", flow: true };
  if (!entry && isText(node) && (node.start < line || node.style !== "plain" || node.parent?.flow)) {
    return inScalar(node, path, offset);
  }
  if (!entry && "flow" in node && node.flow) return inFlow(node, path, offset);
  if (!entry && node.parent?.flow) return { role: "value", path, typed: "", flow: true };
  if (!written.entry && isText(written.node) && written.node.start < line && written.node.end > line) {
    return inScalar(written.node, written.path, offset);
  }
  return onLine(root, line, offset);
}

function inScalar(scalar: Text, path: Path, offset: number): Slot | undefined {
  const quoted = scalar.style === "single" || scalar.style === "double";
  if (quoted && (offset === scalar.start || offset === scalar.end)) return undefined;
  // White space before the cursor may have been folded or trimmed out of the value.
  const space = /\s/.test(scalar.source.charAt(offset - 1));
  const before = scalar.value.slice(0, valueOffset(scalar, offset));
  const typed = space ? before.replace(/\s?$/, " ") : before.trimEnd();
  return { role: "value", path, typed, flow: scalar.parent?.flow ?? false, scalar };
}

function inFlow(node: Node, path: Path, offset: number): Slot | undefined {
  const before = node.source.slice(node.start, offset).trimEnd();
  const key = ownEntries(node).findLast((entry) => entry.key.end < offset);
  if (key && before.endsWith(":")) return { role: "value", path: [...path, key.name], typed: "", flow: true };
  if (!/[[{,]$/.test(before)) return undefined;
  return node.kind === "list"
    ? { role: "value", path: [...path, node.items.length], typed: "", flow: true }
    : { role: "start", path, typed: "", flow: true };
}

function onLine(root: Mapping, line: number, offset: number): Slot | undefined {
  const [, indent = "", dashes = "", key, rest = ""] = LINE.exec(root.source.slice(line, offset)) ?? [];
  if (/(^|\s)#/.test(rest)) return undefined;
  const { node, path } = parentOfLine(root, line, indent.length, dashes !== "");
  if (node.kind === "scalar" && node.start < line && !isNull(node)) return undefined;
  const earlier = node.kind === "list" ? node.items.filter(({ start }) => start < line).length : 0;
  const indexes = [...dashes.replaceAll(" ", "")].map((_, depth) => (depth === 0 ? earlier : 0));
  const keys = key === undefined ? [] : [key.replace(/^(["'])(.*)\1$/, "$2")];
  const typed = rest.replace(/^["']/, "");
  return { role: key === undefined ? "start" : "value", path: [...path, ...indexes, ...keys], typed, flow: false };
}

/** The node to which a line with this indentation adds something. */
function parentOfLine(root: Mapping, line: number, indent: number, dashed: boolean): Located {
  const { source } = root;
  const column = (offset: number) => offset - lineStart(source, offset);
  const end = lineEnd(source, line);
  const path: (string | number)[] = [];
  for (let node: Node = root; ; ) {
    const entry: Entry | undefined = ownEntries(node).findLast(({ key }) => key.start < line);
    const items: readonly Node[] = node.kind === "list" && column(node.start) < indent ? node.items : [];
    const item = items.findLast(({ start }) => start <= end);
    // A list may stand at the very indentation of its key.
    if (entry && column(entry.key.start) < indent + (dashed ? 1 : 0)) {
      path.push(entry.name);
      node = entry.value;
    } else if (item) {
      path.push(items.lastIndexOf(item));
      node = item;
    } else return { node, path };
  }
}
