import { commonEnd, commonStart } from "../text/common";
import { indentAt, lineStart, nextLineStart } from "../text/lines";
import type { Range } from "../text/range";
import type { YamlFile } from "./parse";
import { relocator } from "./relocate";
import { entriesOf, type Mapping, type Node } from "./tree";

/** No part of it depends on another, and beyond `slips` lines nothing in it was repaired. */
const isSimple = (
  { refusal, problems, damage, traps, repeatedKeys, booleanKeys, shared }: YamlFile,
  slips = 0,
): boolean =>
  !refusal &&
  problems.length === damage.length &&
  damage.length <= slips &&
  traps.length + repeatedKeys.length + booleanKeys.length + shared.length === 0;

/** A key being typed in a map at `column`. Further left, or with a quote or a bracket, it could reach other lines. */
const isHalfKey = (text: string, { start, end }: Range, column: number): boolean =>
  indentAt(text, start).length >= column && /^[\w./-]+$/.test(text.slice(start, end).trim());

/**
 * The file after an edit, when the edit lies within one block map. Only that map is parsed again. The result is the one
 * that a whole parse gives, and there is none where that is in doubt.
 */
export function reparse(earlier: YamlFile, text: string, parse: (text: string) => YamlFile): YamlFile | undefined {
  if (!isSimple(earlier)) return undefined;
  const start = commonStart(earlier.text, text);
  const edit = { start, end: earlier.text.length - commonEnd(earlier.text, text, start) };
  const item = earlier.documents.map((document) => mapAround(document, edit)).find(Boolean);
  if (!item?.parent) return undefined;
  const growth = text.length - earlier.text.length;
  const from = lineStart(text, item.start);
  // Blank lines and comments after it may become part of a block scalar.
  let to = nextLineStart(text, item.end + growth - 1);
  while (to < text.length && /^\s*(#|$)/.test(text.slice(to, nextLineStart(text, to)))) to = nextLineStart(text, to);
  // The copy keeps its values from holding this whole version of the text in memory.
  const part = parse(structuredClone(text.slice(from, to)));
  const [root] = part.documents;
  const [fresh, ...more] = root?.kind === "list" ? root.items : [root];
  if (
    !isSimple(part, 1) ||
    !part.damage.every((range) => isHalfKey(part.text, range, item.start - from)) ||
    /^(---|\.\.\.|%)/m.test(part.text) ||
    fresh?.kind !== "map" ||
    more.length > 0
  )
    return undefined;
  if (fresh.start + from !== item.start || fresh.end + from !== item.end + growth) return undefined;

  const shift = ({ start, end }: Range): Range => ({ start: start + from, end: end + from });
  const damage = part.damage.map(shift);
  const problems = part.problems.map(({ range, message }) => ({ range: shift(range), message }));
  const edited = relocator(text, damage, (offset) => offset + from);
  const rest = relocator(
    text,
    damage,
    (offset) => (offset >= item.end ? offset + growth : offset),
    (node, parent) => (node === item ? edited(fresh, parent) : undefined),
  );
  return {
    ...earlier,
    text,
    problems,
    damage,
    documents: earlier.documents.map((document) => rest(document, undefined)),
  };
}

/** The innermost block map that starts a line or a list's item, and that holds the range with room on both sides. */
function mapAround(node: Node | undefined, range: Range): Mapping | undefined {
  const holds = ({ start, end }: Range) => start < range.start && range.end < end;
  if (!node || node.kind === "scalar" || node.kind === "unreadable" || node.flow || !holds(node)) return undefined;
  if (node.kind === "list") return mapAround(node.items.find(holds), range);
  const inner = mapAround(entriesOf(node).find(({ value }) => holds(value))?.value, range);
  return (
    inner ?? (/^ *(- +)?$/.test(node.source.slice(lineStart(node.source, node.start), node.start)) ? node : undefined)
  );
}
