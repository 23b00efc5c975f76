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
import { GRAPH_GRAMMAR, type Grammar, RGD_GRAMMAR, type Role } from "./grammar";
import { findInterpolations, type Interpolation } from "./interpolation";

export interface Iterator {
  readonly name: string;
  readonly entry: Entry;
  readonly field: Field | undefined;
}

/** One node of a graph, such as an entry of `spec.resources`, as written. Any part may be missing or malformed. */
export class GraphNode {
  readonly idNode: Text | undefined;
  readonly role: Role;
  /** Its id, after those of the nested graphs that hold it: `backend.service`. */
  readonly path: string;
  /** The nodes of a nested graph. */
  readonly children: readonly GraphNode[];
  /** What stands under its role's key. A nested graph has none. */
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

  constructor(
    readonly node: Mapping,
    readonly grammar: Grammar,
    /** The nested graph that it is part of. */
    readonly parent?: GraphNode,
  ) {
    this.idNode = asText(nodeAtOrMisspelt(node, "id"));
    this.path = parent ? `${parent.path}.${this.id}` : this.id;
    const { role, written } = bodyOf(node, grammar);
    this.role = role;
    this.body = role === "graph" ? undefined : asMapping(written);
    this.children = role === "graph" ? nodesIn(nodeAtOrMisspelt(written, "nodes"), grammar, this) : [];
    this.gvk = role === "def" ? undefined : wellFormedGvk(this.body);
    this.bySelector = this.external && isSelector(nodeAt(this.body, "metadata", "selector"));
    this.iterators = asList(nodeAtOrMisspelt(node, "forEach"))
      .flatMap(entriesOf)
      .map((entry) => ({
        name: entry.name,
        entry,
        field: isText(entry.value) ? new Field(entry.value, "forEach", [], this) : undefined,
      }));
    this.includeWhen = this.conditions("includeWhen");
    // A patch has no value to wait for, so the key is refused whatever it holds.
    this.readyWhen = role === "patch" ? [] : this.conditions("readyWhen");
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

  /** It only reads an object, as an `externalRef` or a `ref`. */
  get external(): boolean {
    return this.role === "ref";
  }

  /** An expression gives its `apiVersion` or its `kind`, so it has no schema. */
  get computed(): boolean {
    return this.grammar.computesKinds && this.bodyFields.some((field) => this.givesKind(field));
  }

  givesKind({ path }: Field): boolean {
    const isKind = path.length === 1 && (path[0] === "apiVersion" || path[0] === "kind");
    return isKind && this.grammar.computesKinds && this.role !== "def";
  }

  /** Itself, and the nodes nested in it at any depth. */
  get withNested(): GraphNode[] {
    return [this, ...this.children.flatMap(({ withNested }) => withNested)];
  }

  /** Other resources see it as a list. */
  get collection(): boolean {
    return this.bySelector || (this.iterators.length > 0 && !this.external);
  }
}

export const nodesIn = (list: Node | undefined, grammar: Grammar, parent?: GraphNode): GraphNode[] =>
  itemsOf(list).flatMap((item) => (item.kind === "map" ? new GraphNode(item, grammar, parent) : []));

/** The first body that is a map, or else the first that is there at all. */
function bodyOf(node: Mapping, { bodies }: Grammar): { role: Role; written: Node | undefined } {
  let other: { role: Role; written: Node } | undefined;
  for (const [key, role] of bodies) {
    const written = nodeAtOrMisspelt(node, key);
    if (written?.kind === "map") return { role, written };
    other ??= written && { role, written };
  }
  return other ?? { role: "template", written: undefined };
}

const isSelector = (node: Node | undefined): boolean =>
  node?.kind === "map" || node?.kind === "unreadable" || (isText(node) && node.value.startsWith("${"));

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
    grammar = resource?.grammar,
  ) {
    const { found, unclosed } = findInterpolations(scalar.value, grammar?.quotes);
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

const KNOWN_KEYS = new Set([
  "id",
  "includeWhen",
  "readyWhen",
  "forEach",
  // Drafts of the Graph kind had it, and it is no slip of `patch`.
  "watch",
  ...RGD_GRAMMAR.bodies.keys(),
  ...GRAPH_GRAMMAR.bodies.keys(),
]);

/** A map written where a list of maps belongs still declares its names. */
const asList = (node: Node | undefined): readonly Node[] => (node?.kind === "map" ? [node] : itemsOf(node));

export function fieldsIn(root: Node | undefined, position: Position, resource?: GraphNode, grammar?: Grammar): Field[] {
  const fields: Field[] = [];
  if (!root) return fields;
  visit(root, (node, path) => {
    if (isText(node) && node.value.includes("${")) fields.push(new Field(node, position, [...path], resource, grammar));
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
