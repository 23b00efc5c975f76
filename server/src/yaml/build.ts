import * as YAML from "yaml";
import { emptyAt, type Range } from "../text/range";
import { code } from "../text/words";
import { resolvePlain } from "./plain";
import { LOST, type SyntaxProblem } from "./recovery";
import { unmask } from "./traps";
import type { Entry, Mapping, Node, Scalar, Sequence } from "./tree";

export const MOST_DEPTH = 200;
/** Values in one document once its aliases are expanded. The largest known RGD has about 10,000. */
export const MOST_VALUES = 1_000_000;

export class LimitError extends Error {}

/** What the builder notices on its way, beside the tree. */
export interface Notes {
  readonly problems: SyntaxProblem[];
  readonly repeatedKeys: { readonly lost: Entry; readonly kept: Entry }[];
  readonly booleanKeys: Scalar[];
  /** The nodes that an anchor or a merge lets stand in another place too. */
  readonly shared: Node[];
}

const STYLES = {
  PLAIN: "plain",
  QUOTE_SINGLE: "single",
  QUOTE_DOUBLE: "double",
  BLOCK_FOLDED: "block",
  BLOCK_LITERAL: "block",
} as const;

type Parent = Mapping | Sequence | undefined;

/** Turns one parsed document into the located tree. */
export class TreeBuilder {
  private readonly anchors = new Map<string, { node: Node; values: number; depth: number }>();
  private values = 0;
  private deepest = 0;

  constructor(
    private readonly source: string,
    private readonly damage: readonly Range[],
    private readonly masked: boolean,
    private readonly notes: Notes,
  ) {}

  build(parsed: YAML.ParsedNode, parent?: Parent, depth = 0): Node {
    if (YAML.isAlias(parsed)) return this.alias(parsed, parent, depth);
    const { values, deepest } = this;
    this.deepest = 0;
    this.charge(1, depth);
    let node: Node;
    if (YAML.isMap(parsed)) node = this.mapping(parsed, parent, depth);
    else if (YAML.isSeq(parsed)) node = this.sequence(parsed, parent, depth);
    else node = this.scalar(parsed, parent);
    if (parsed.anchor) {
      this.notes.shared.push(node);
      this.anchors.set(parsed.anchor, { node, values: this.values - values, depth: this.deepest - depth });
    }
    this.deepest = Math.max(this.deepest, deepest);
    return node;
  }

  private charge(values: number, depth: number): void {
    this.values += values;
    this.deepest = Math.max(this.deepest, depth);
    if (depth > MOST_DEPTH) throw new LimitError(`it is nested more than ${MOST_DEPTH} levels deep`);
    if (this.values > MOST_VALUES) throw new LimitError(`it expands to more than ${MOST_VALUES} values`);
  }

  private alias(parsed: YAML.Alias.Parsed, parent: Parent, depth: number): Node {
    const anchored = this.anchors.get(parsed.source);
    if (anchored) {
      this.charge(anchored.values, depth + anchored.depth);
      return anchored.node;
    }
    const range = rangeOf(parsed);
    const lost = this.damage.some(({ start, end }) => this.source.slice(start, end).includes(`&${parsed.source}`));
    if (!lost)
      this.notes.problems.push({ range, message: `No anchor ${code(`&${parsed.source}`)} comes before this.` });
    return { kind: "unreadable", ...range, source: this.source, parent };
  }

  private scalar(parsed: YAML.Scalar.Parsed, parent: Parent): Node {
    const { source } = this;
    const [start, end] = parsed.range;
    let text = this.masked ? unmask(parsed.source) : parsed.source;
    if (parsed.type?.startsWith("QUOTE") && source.slice(start, end).includes("\n")) {
      // Its lines may have been joined so that the file would parse. Alone, it needs no indentation.
      text = String(YAML.parseDocument(source.slice(start, end), { schema: "failsafe" }).contents ?? text);
    }
    if (this.damage.length > 0 && text.includes(LOST)) return { kind: "unreadable", start, end, source, parent };
    const style = STYLES[parsed.type ?? "PLAIN"];
    const resolves = parsed.tag ? /:(int|float|bool|null)$/.test(parsed.tag) : style === "plain";
    return { kind: "scalar", start, end, source, parent, style, value: resolves ? resolvePlain(text) : text };
  }

  private sequence(parsed: YAML.YAMLSeq.Parsed, parent: Parent, depth: number): Sequence {
    const items: Node[] = [];
    const [start, end] = parsed.range;
    const sequence: Sequence = { kind: "list", start, end, source: this.source, parent, flow: !!parsed.flow, items };
    for (const item of parsed.items) items.push(this.build(item, sequence, depth + 1));
    return sequence;
  }

  private mapping(parsed: YAML.YAMLMap.Parsed, parent: Parent, depth: number): Mapping {
    const { source } = this;
    const [start, end] = parsed.range;
    const entries = new Map<string, Entry>();
    const damaged = this.damage.some((range) => adjoins(source, range, { start, end }));
    const mapping: Mapping = { kind: "map", start, end, source, parent, flow: !!parsed.flow, entries, damaged };
    for (const pair of parsed.items) {
      const key = this.build(pair.key, mapping, depth + 1);
      const value: Node = pair.value
        ? this.build(pair.value, mapping, depth + 1)
        : { kind: "scalar", ...emptyAt(key.end), source, parent: mapping, style: "plain", value: null };
      if (key.kind === "unreadable") continue;
      if (key.kind !== "scalar" || key.value === null) {
        this.notes.problems.push({ range: key, message: "A key must be a string, a number or a boolean." });
      } else if (key.value === "<<" && key.style === "plain") this.merge(entries, key, value);
      else {
        const written = YAML.isAlias(pair.value) ? rangeOf(pair.value) : value;
        this.add(entries, { name: String(key.value), key, value, written });
      }
    }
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

const rangeOf = ({ range }: YAML.ParsedNode): Range => ({ start: range[0], end: range[1] });

/** A line that was blanked out may have been a mapping's first or last entry. */
function adjoins(source: string, damage: Range, mapping: Range): boolean {
  const gap = source.slice(Math.min(damage.end, mapping.end), Math.max(damage.start, mapping.start));
  return !/\S/.test(gap);
}
