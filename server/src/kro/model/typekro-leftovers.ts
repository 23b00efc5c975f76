import { type Expr, type Ident, selectionPath, ungroup, walk } from "../../cel/ast";
import { memoized } from "../../text/memo";
import type { Range } from "../../text/range";
import { nearest } from "../../text/words";
import { sourceRange } from "../../yaml/offsets";
import { asMapping, entriesOf, isText, nodeAt, type Text, textAt, visit } from "../../yaml/tree";
import type { SourceGraph } from "../read/graph";
import type { Expression, Field, GraphNode } from "../read/node";
import { NEWEST } from "../releases";
import type { LiteralFault } from "./literals";
import type { TypedGraph } from "./typed-graph";

export const MARKER = /__KUBERNETES_REF\w*(?:\.[\w.]*?__)?|__KUBERNETES_?R?E?$|X19LVUJFUk5FVEVT[\w+/=]*/i;
export const LOOP_ITEM = /(?<=\.)\$item\b/;

const JAVASCRIPT_TOKENS = /=>|[=!]==|\?\?|\?\.(?!\d)|\btypeof\s|\bvoid 0|`/;
const JAVASCRIPT_NAMES = new Set([
  "undefined",
  "Array",
  "Object",
  "Math",
  "JSON",
  "String",
  "Number",
  "Boolean",
  "process",
]);

/** The first piece of JavaScript in an expression of a rendered RGD, as a range of its text. */
export function pastedJavaScript(graph: TypedGraph, expression: Expression): Range | undefined {
  if (!graph.source.rendered) return undefined;
  if (!expression.wellFormed) {
    const [error] = expression.parsed.errors;
    const from = Math.max(0, (error?.range.start ?? 0) - "typeof ".length);
    const found = JAVASCRIPT_TOKENS.exec(expression.text.slice(from, (error?.range.end ?? 0) + 2));
    return found ? { start: from + found.index, end: from + found.index + found[0].trimEnd().length } : undefined;
  }
  for (const error of graph.checked(expression).errors) {
    if (error.code === "unknown-name" && JAVASCRIPT_NAMES.has(error.node.name)) return error.node;
    const isNoCel = error.code === "unknown-function" && !graph.under(NEWEST).environment.has(error.name);
    if (isNoCel) return error.node.name;
  }
  return undefined;
}

/** Every key and string of a rendered RGD's resources and status, in file order. Any other RGD gives none. */
const renderedTexts = memoized(({ source }: TypedGraph): Text[] => {
  const texts: Text[] = [];
  const roots = source.rendered ? [source.output, ...source.resources.map(({ node }) => node)] : [];
  for (const root of roots) {
    if (root) visit(root, (node) => texts.push(...[node, ...entriesOf(node).map(({ key }) => key)].filter(isText)));
  }
  return texts.sort((a, b) => a.start - b.start);
});

export interface Leftover {
  readonly text: Text;
  readonly range: Range;
  /** Inside a `${…}` that kro refuses. */
  readonly refused: boolean;
}

/** The first match in each string. */
export function leftoversMatching(graph: TypedGraph, pattern: RegExp): Leftover[] {
  return renderedTexts(graph).flatMap((text) => {
    const found = pattern.exec(text.value);
    if (!found) return [];
    const expressions = graph.source.fields.find(({ scalar }) => scalar === text)?.expressions ?? [];
    const refused = expressions.some((each) => pattern.test(each.text) && !graph.isSound(each));
    return { text, refused, range: sourceRange(text, { start: found.index, end: found.index + found[0].length }) };
  });
}

/** Nothing but `apiVersion`, `kind`, empty labels, and the id for a name. */
export function isStub({ body, id }: GraphNode): boolean {
  const metadata = asMapping(nodeAt(body, "metadata"));
  const labels = asMapping(nodeAt(metadata, "labels"));
  return (
    body?.entries.size === 3 &&
    metadata?.entries.size === 2 &&
    labels?.entries.size === 0 &&
    textAt(metadata, "name")?.value === id
  );
}

export const isFrozenCondition = ({ position, whole, scalar }: Field, { rendered }: SourceGraph): boolean =>
  rendered && position === "includeWhen" && ["true", "false"].includes(whole?.text.trim() ?? scalar.value);

/** TypeKro's guesses are the top level and `spec`. What it writes there holds a ternary, however deep. */
export function isMisplacedTernary(fault: LiteralFault, { rendered }: SourceGraph): boolean {
  if (!rendered || fault.fault !== "unknown-field" || !["", "spec"].includes(fault.path.join("."))) return false;
  const prefix = [...fault.path, fault.entry.name];
  return fault.resource.bodyFields.some(
    ({ path, whole }) =>
      prefix.every((key, index) => path[index] === key) && whole && ungroup(whole.parsed.root).kind === "conditional",
  );
}

/** Whether an unknown root is read as a Namespace's name into a namespace, or is plainly named as a Namespace. */
export function isHoistedNamespace(graph: TypedGraph, expression: Expression, ident: Ident): boolean {
  const { field } = expression;
  if (!graph.source.rendered) return false;
  if (/namespace$/i.test(String(field.path.at(-1))) && nameRead(expression, ident)) return true;
  return (
    /^(ns|namespace)([A-Z\d]|$)|[a-z\d](Ns|Namespace)\d*$/.test(ident.name) &&
    !nearest(ident.name, graph.source.scope.ids)
  );
}

/** The `ident.metadata.name` of which `ident` is the root. */
export function nameRead(expression: Expression, ident: Ident): Expr | undefined {
  let read: Expr | undefined;
  walk(expression.parsed.root, (node) => {
    if (node.start === ident.start && selectionPath(node)?.join(".") === `${ident.name}.metadata.name`) read = node;
  });
  return read;
}
