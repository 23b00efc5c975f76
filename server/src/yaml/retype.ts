import { changedRange } from "../text/common";
import { resolvePlain } from "./plain";
import type { Entry, Mapping, Node, Scalar, Sequence } from "./tree";

const LETTERS = /^[A-Za-z\d]*$/;
/** YAML's limit for a key that is written without `?`. */
const LONGEST_KEY = 1024;

/**
 * The trees of `text`, made from those of `earlier` without parsing. That is possible when only letters and digits of
 * one word have changed, in an unquoted scalar of one line. The earlier trees must have no alias, merge or tag.
 */
export function retyped(documents: readonly Node[], earlier: string, text: string): Node[] | undefined {
  const shift = text.length - earlier.length;
  const { start, end } = changedRange(earlier, text);
  const [removed, added] = [earlier.slice(start, end), text.slice(start, end + shift)];
  const scalar = LETTERS.test(removed + added) ? scalarAround(documents, start, end) : undefined;
  if (scalar?.style !== "plain") return undefined;
  const [before, after] = [earlier.slice(scalar.start, start), earlier.slice(end, scalar.end)];
  // A word that comes or goes would change what the signs beside it mean.
  const wordStays = (removed && added) || /[A-Za-z\d]/.test(before.slice(-1) + after.slice(0, 1));
  const written = before + added + after;
  if (!wordStays || written.includes("\n")) return undefined;
  const value = resolvePlain(written);
  const entries = scalar.parent?.kind === "map" ? scalar.parent.entries : undefined;
  const isKey = entries?.get(String(scalar.value))?.key === scalar;
  if (isKey && (value !== written || entries?.has(written) || written.length > LONGEST_KEY / 2)) return undefined;

  const { end: last } = scalar;
  function copy(node: Node, parent: Mapping | Sequence | undefined): Node {
    const start = node.start < last ? node.start : node.start + shift;
    const end = node.end < last ? node.end : node.end + shift;
    if (node.kind === "scalar") {
      const own = node === scalar ? value : node.value;
      return { kind: "scalar", start, end, source: text, parent, style: node.style, value: own };
    }
    if (node.kind === "unreadable") return { kind: "unreadable", start, end, source: text, parent };
    if (node.kind === "list") {
      const items: Node[] = [];
      const list = { kind: "list" as const, start, end, source: text, parent, flow: node.flow, items };
      for (const item of node.items) items.push(copy(item, list));
      return list;
    }
    const entries = new Map<string, Entry>();
    const map = { kind: "map" as const, start, end, source: text, parent, flow: node.flow, entries, damaged: false };
    node.entries.forEach((entry) => {
      const name = entry.key === scalar ? written : entry.name;
      const value = copy(entry.value, map);
      entries.set(name, { name, key: copy(entry.key, map) as Scalar, value, written: value });
    });
    return map;
  }
  return documents.map((document) => copy(document, undefined));
}

function scalarAround(nodes: readonly Node[], start: number, end: number): Scalar | undefined {
  const node = nodes.find((each) => each.start <= start && end <= each.end);
  if (node?.kind === "list") return scalarAround(node.items, start, end);
  if (node?.kind !== "map") return node?.kind === "scalar" ? node : undefined;
  return scalarAround(
    [...node.entries.values()].flatMap(({ key, value }) => [key, value]),
    start,
    end,
  );
}
