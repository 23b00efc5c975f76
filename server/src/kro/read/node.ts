import { type Parsed, parse } from "../../cel/parser";
import { type Gvk, gvkOf } from "../../kube/gvk";
import { isDnsName } from "../../kube/validation/names";
import { replace, type TextEdit } from "../../text/edit";
import { memoText } from "../../text/memo";
import type { Range } from "../../text/range";
import { nearest } from "../../text/words";
import { editValue } from "../../yaml/edits";
import { sourceRange } from "../../yaml/offsets";
import type { Path } from "../../yaml/tree";
import {
  asMapping,
  asText,
  type Entry,
  entriesOf,
  isText,
  itemsOf,
  type Mapping,
  type Node,
  nodeAt,
  type Text,
  visit,
} from "../../yaml/tree";
import { findInterpolations, type Interpolation } from "./interpolation";

export interface Iterator {
  readonly name: string;
  readonly entry: Entry;
  readonly field: Field | undefined;
}

/** One node of a graph, such as an entry of `spec.resources`, as written. Any part may be missing or malformed. */
export class GraphNode {
  readonly idNode: Text | undefined;
  readonly external: boolean;
  /** The template, or the external reference. */
  readonly body: Mapping | undefined;
  /** Present only when `apiVersion` and `kind` are well formed. */
  readonly gvk: Gvk | undefined;
  readonly bySelector: boolean;
  readonly iterators: readonly Iterator[];
  readonly includeWhen: readonly Field[];
  readonly readyWhen: readonly Field[];
  /** The strings of the body that hold `${`. */
  readonly bodyFields: readonly Field[];
  readonly fields: readonly Field[];
  readonly expressions: readonly Expression[];

  constructor(readonly node: Mapping) {
    this.idNode = asText(nodeAtOrMisspelt(node, "id"));
    const template = asMapping(nodeAtOrMisspelt(node, "template"));
    this.body = template ?? asMapping(nodeAtOrMisspelt(node, "externalRef"));
    this.external = this.body !== template;
    this.gvk = wellFormedGvk(this.body);
    this.bySelector = this.external && asMapping(nodeAt(this.body, "metadata", "selector")) !== undefined;
    this.iterators = asList(nodeAtOrMisspelt(node, "forEach"))
      .flatMap(entriesOf)
      .map((entry) => ({
        name: entry.name,
        entry,
        field: isText(entry.value) ? new Field(entry.value, "forEach", [], this) : undefined,
      }));
    this.includeWhen = this.conditions("includeWhen");
    this.readyWhen = this.conditions("readyWhen");
    this.bodyFields = fieldsIn(this.body, "template", this);
    const dimensions = this.iterators.flatMap(({ field }) => field ?? []);
    this.fields = dimensions.concat(this.includeWhen, this.bodyFields, this.readyWhen);
    this.expressions = this.fields.flatMap(({ expressions }) => expressions);
  }

  private conditions(position: "includeWhen" | "readyWhen"): Field[] {
    return itemsOf(nodeAt(this.node, position)).flatMap((item) =>
      isText(item) ? new Field(item, position, [], this) : [],
    );
  }

  get id(): string {
    return this.idNode?.value ?? "";
  }

  /** Other resources see it as a list. */
  get collection(): boolean {
    return this.bySelector || (this.iterators.length > 0 && !this.external);
  }
}

/** Where a value stands, which decides the names in scope and the result that it must have. */
export type Position = "template" | "includeWhen" | "readyWhen" | "forEach" | "status";

/** A string value that holds expressions, or that must. */
export class Field {
  readonly expressions: readonly Expression[];
  readonly unclosed: readonly number[];
  /** Its expression, when one covers every character. Any other value is a string template. */
  readonly whole: Expression | undefined;

  constructor(
    readonly scalar: Text,
    readonly position: Position,
    /** From the root of the template, of the external reference or of `status`. */
    readonly path: Path,
    readonly resource?: GraphNode,
  ) {
    const { found, unclosed } = findInterpolations(scalar.value);
    this.expressions = found.map((outer) => new Expression(this, outer));
    this.unclosed = unclosed;
    const [first] = this.expressions;
    this.whole = first?.outer.start === 0 && first.outer.end === scalar.value.length ? first : undefined;
  }

  /** Whether only white space keeps it from being a whole expression. */
  get padded(): boolean {
    const [first] = this.expressions;
    return !this.whole && first?.written === this.scalar.value.trim();
  }
}

// An edit leaves nearly every expression as it was, and an RGD repeats many.
const parseOnce = memoText(100_000, parse);

/** One `${…}`. Ranges in `parsed` count from the start of `text`, and equal expressions may share one tree. */
export class Expression {
  readonly text: string;
  readonly parsed: Parsed;

  constructor(
    readonly field: Field,
    /** Within the field's value, with the `${` and the `}`. */
    readonly outer: Interpolation,
  ) {
    this.text = field.scalar.value.slice(outer.start + 2, outer.end - 1);
    this.parsed = parseOnce(this.text);
  }

  get written(): string {
    return this.field.scalar.value.slice(this.outer.start, this.outer.end);
  }

  /** Only a well-formed expression is judged any further. */
  get wellFormed(): boolean {
    return this.outer.nested === undefined && this.parsed.errors.length === 0;
  }

  /** The source range of the whole `${…}`. */
  get range(): Range {
    return sourceRange(this.field.scalar, this.outer);
  }

  rangeOf(part: Range): Range {
    return sourceRange(this.field.scalar, this.inValue(part));
  }

  textOf(part: Range): string {
    return this.text.slice(part.start, part.end);
  }

  /** Turns edits of `text` into edits of the file. */
  edit(...edits: TextEdit[]): TextEdit[] {
    return editValue(
      this.field.scalar,
      edits.map(({ range, text }) => replace(this.inValue(range), text)),
    );
  }

  /** A range of `text`, as a range of the field's value. */
  inValue({ start, end }: Range): Range {
    return { start: this.outer.start + 2 + start, end: this.outer.start + 2 + end };
  }
}

/** The value under `key`, or under a misspelling of it. The misspelling is reported once, and what it holds still counts. */
export function nodeAtOrMisspelt(node: Node | undefined, key: string): Node | undefined {
  return nodeAt(node, key) ?? entriesOf(node).find(({ name }) => !KNOWN_KEYS.has(name) && nearest(name, [key]))?.value;
}

const KNOWN_KEYS = new Set(["id", "template", "externalRef", "includeWhen", "readyWhen", "forEach"]);

/** A map written where a list of maps belongs still declares its names. */
const asList = (node: Node | undefined): readonly Node[] => (node?.kind === "map" ? [node] : itemsOf(node));

export function fieldsIn(root: Node | undefined, position: Position, resource?: GraphNode): Field[] {
  const fields: Field[] = [];
  if (!root) return fields;
  visit(root, (node, path) => {
    if (isText(node) && node.value.includes("${")) fields.push(new Field(node, position, [...path], resource));
  });
  return fields;
}

export const isApiVersion = (text: string): boolean => /^([^/${}\s]*\/)?[^/${}\s]+$/.test(text);

export const isKind = (text: string): boolean => isDnsName(text.toLowerCase());

export function wellFormedGvk(object: Node | undefined): Gvk | undefined {
  const apiVersion = asText(nodeAt(object, "apiVersion"))?.value;
  const kind = asText(nodeAt(object, "kind"))?.value;
  return apiVersion && kind && isApiVersion(apiVersion) && isKind(kind) ? gvkOf(apiVersion, kind) : undefined;
}
