import {
  type AliasEvent,
  CHOMPING_MODE,
  COLLECTION_STYLE,
  EVENT_ID,
  type Event,
  getScalarValue,
  type MappingEvent,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
} from "js-yaml";
import type { Range } from "../text/range";
import { code } from "../text/words";
import { Cursor, type Slot } from "./cursor";
import { LimitError, MOST_DEPTH, tooDeep } from "./events";
import { quotedEnd, unescapeApostrophes } from "./leniency";
import { resolvePlain } from "./plain";
import type { SyntaxProblem } from "./problems";
import { isDamaged, type Recovered } from "./recovery";
import type { Entry, Mapping, Node, Scalar, Sequence } from "./tree";

/** Values in one document once its aliases are expanded. The largest known RGD has about 10,000. */
export const MOST_VALUES = 1_000_000;

/** What the builder notices on its way, beside the tree. */
export interface Notes {
  readonly problems: SyntaxProblem[];
  readonly repeatedKeys: { readonly lost: Entry; readonly kept: Entry }[];
  readonly booleanKeys: Scalar[];
  /** The nodes that an anchor or a merge lets stand in another place too. */
  readonly shared: Node[];
}

const STYLES = {
  [SCALAR_STYLE.PLAIN]: "plain",
  [SCALAR_STYLE.SINGLE_QUOTED]: "single",
  [SCALAR_STYLE.DOUBLE_QUOTED]: "double",
  [SCALAR_STYLE.FOLDED_BLOCK]: "block",
  [SCALAR_STYLE.LITERAL_BLOCK]: "block",
} as const;

type Parent = Mapping | Sequence | undefined;
type NodeEvent = ScalarEvent | SequenceEvent | MappingEvent | AliasEvent;

/** Turns the parser's events into the located tree. */
export class TreeBuilder {
  private readonly anchors = new Map<string, { node: Node; values: number; depth: number }>();
  private readonly cursor: Cursor;
  /** Lines were masked, joined or repaired so that the file would parse, and values must be read from the source. */
  private readonly altered: boolean;
  private index = 0;
  private values = 0;
  private deepest = 0;

  constructor(
    private readonly source: string,
    private readonly parsed: Recovered,
    private readonly notes: Notes,
  ) {
    this.cursor = new Cursor(parsed.text);
    this.altered = parsed.text !== source;
  }

  documents(): Node[] {
    const documents: Node[] = [];
    // Each has an event before its content and one after it.
    for (; this.index++ < this.parsed.events.length; this.index++) {
      this.anchors.clear();
      this.values = 0;
      documents.push(this.build(undefined, "document", 0));
    }
    return documents;
  }

  private peek(): Event | undefined {
    return this.parsed.events[this.index];
  }

  /** Whether the open collection ends here. */
  private closes(): boolean {
    if (this.peek()?.type !== EVENT_ID.POP) return false;
    this.index++;
    return true;
  }

  private build(parent: Parent, slot: Slot, depth: number): Node {
    const event = this.parsed.events[this.index++] as NodeEvent;
    if (event.type === EVENT_ID.ALIAS) return this.alias(event, parent, depth);
    const { values, deepest } = this;
    this.deepest = 0;
    this.charge(1, depth);
    if (event.anchorEnd >= 0 || event.tagEnd >= 0) this.cursor.pass(propertiesEnd(event));
    let node: Node;
    if (event.type === EVENT_ID.SCALAR) node = this.scalar(event, parent, slot);
    else if (event.type === EVENT_ID.MAPPING) node = this.mapping(event, parent, depth);
    else node = this.sequence(event, parent, depth);
    if (event.anchorStart >= 0) {
      this.notes.shared.push(node);
      this.anchors.set(this.anchorOf(event), { node, values: this.values - values, depth: this.deepest - depth });
    }
    if (deepest > this.deepest) this.deepest = deepest;
    return node;
  }

  private anchorOf({ anchorStart, anchorEnd }: NodeEvent): string {
    return this.parsed.text.slice(anchorStart, anchorEnd);
  }

  private charge(values: number, depth: number): void {
    this.values += values;
    if (depth > this.deepest) this.deepest = depth;
    if (depth > MOST_DEPTH) throw tooDeep();
    if (this.values > MOST_VALUES) throw new LimitError(`it expands to more than ${MOST_VALUES} values`);
  }

  private alias(event: AliasEvent, parent: Parent, depth: number): Node {
    const { source } = this;
    const name = this.anchorOf(event);
    const anchored = this.anchors.get(name);
    this.cursor.pass(event.anchorEnd);
    if (anchored) {
      this.charge(anchored.values, depth + anchored.depth);
      return anchored.node;
    }
    const range = aliasRange(event);
    const lost = this.parsed.damage.some(({ start, end }) => source.slice(start, end).includes(`&${name}`));
    if (!lost) this.notes.problems.push({ range, message: `No anchor ${code(`&${name}`)} comes before this.` });
    return { kind: "unreadable", ...range, source, parent };
  }

  private scalar(event: ScalarEvent, parent: Parent, slot: Slot): Node {
    const { source, cursor, parsed } = this;
    const style = STYLES[event.style];
    let { valueStart: start, valueEnd: end } = event;
    if (start < 0) {
      start = propertiesEnd(event) < 0 ? cursor.empty(slot) : propertiesEnd(event);
      end = start;
    } else if (style === "block") {
      start = cursor.blockHeader();
      if (event.chomping !== CHOMPING_MODE.KEEP) end = cursor.blockEnd(event.valueStart, end, event.indent);
    } else if (style !== "plain") {
      start--;
      end++;
      // Without the backslash of a `\'`, the parser saw a shorter string.
      if (this.altered && source.slice(start, end).includes("\\'")) end = quotedEnd(source, start) ?? end;
    }
    cursor.pass(end);
    let text: string;
    if (!this.altered || style === "block") text = getScalarValue(parsed.text, event);
    else if (touches(parsed.damage, start, end)) {
      return { kind: "unreadable", start, end, source, parent };
    } else if (style === "double") {
      const body = unescapeApostrophes(source.slice(start + 1, end - 1));
      text = getScalarValue(body, { ...event, valueStart: 0, valueEnd: body.length, fast: false });
    } else text = getScalarValue(source, { ...event, fast: false });
    const resolves =
      event.tagStart < 0 ? style === "plain" : RESOLVING_TAG.test(source.slice(event.tagStart, event.tagEnd));
    return { kind: "scalar", start, end, source, parent, style, value: resolves ? resolvePlain(text) : text };
  }

  private sequence({ start, style }: SequenceEvent, parent: Parent, depth: number): Sequence {
    const items: Node[] = [];
    const flow = style === COLLECTION_STYLE.FLOW;
    const sequence = { kind: "list" as const, start, end: start, source: this.source, parent, flow, items };
    this.cursor.pass(flow ? start + 1 : start);
    while (!this.closes()) items.push(this.build(sequence, "item", depth + 1));
    sequence.end = flow ? this.cursor.closeFlow(start) : this.cursor.blockCollectionEnd();
    return sequence;
  }

  private mapping({ start, style }: MappingEvent, parent: Parent, depth: number): Mapping {
    const { source, cursor } = this;
    const entries = new Map<string, Entry>();
    const flow = style === COLLECTION_STYLE.FLOW;
    const mapping = { kind: "map" as const, start, end: start, source, parent, flow, entries, damaged: false };
    cursor.pass(source[start] === "{" ? start + 1 : start);
    while (!this.closes()) {
      const key = this.build(mapping, "key", depth + 1);
      const event = this.peek();
      const value = this.build(mapping, "value", depth + 1);
      if (key.kind === "unreadable") continue;
      if (key.kind !== "scalar" || key.value === null) {
        this.notes.problems.push({ range: key, message: "A key must be a string, a number or a boolean." });
      } else if (key.value === "<<" && key.style === "plain") this.merge(entries, key, value);
      else {
        const written = event?.type === EVENT_ID.ALIAS ? aliasRange(event) : value;
        this.add(entries, { name: String(key.value), key, value, written });
      }
    }
    mapping.end = flow ? cursor.closeFlow(start) : cursor.blockCollectionEnd();
    mapping.damaged = this.parsed.damage.length > 0 && isDamaged(source, this.parsed.damage, mapping);
    return mapping;
  }

  private add(entries: Map<string, Entry>, entry: Entry): void {
    const { name, key } = entry;
    const lost = entries.get(name);
    if (lost && lost.key.parent === key.parent) this.notes.repeatedKeys.push({ lost, kept: entry });
    if (typeof key.value === "boolean" && this.source.slice(key.start, key.end) !== name) {
      this.notes.booleanKeys.push(key);
    }
    entries.set(name, entry);
  }

  /** In kubectl a merge overrides the keys written before it. Among several merged maps, the first wins. */
  private merge(entries: Map<string, Entry>, key: Scalar, value: Node): void {
    this.notes.shared.push(value);
    for (const merged of value.kind === "list" ? value.items.toReversed() : [value]) {
      if (merged.kind === "map") for (const [name, entry] of merged.entries) entries.set(name, entry);
      else if (merged.kind !== "unreadable") {
        this.notes.problems.push({ range: key, message: "`<<` takes a map, or a list of maps." });
      }
    }
  }
}

const touches = (ranges: readonly Range[], start: number, end: number): boolean =>
  ranges.some((range) => range.start < end && start < range.end);

const RESOLVING_TAG = /(!!|:)(int|float|bool|null)>?$/;

/** Negative for a node with neither an anchor nor a tag. */
const propertiesEnd = ({ anchorEnd, tagEnd }: Exclude<NodeEvent, AliasEvent>): number => Math.max(anchorEnd, tagEnd);

const aliasRange = ({ anchorStart, anchorEnd }: AliasEvent): Range => ({ start: anchorStart - 1, end: anchorEnd });
