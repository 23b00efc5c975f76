import { memoized } from "../../text/memo";
import type { Range } from "../../text/range";
import { sourceRange } from "../../yaml/offsets";
import { entriesOf, isText, nodeAt, type Text, visit } from "../../yaml/tree";
import type { Expression } from "../read/expression";
import { NEWEST } from "../releases";
import type { TypedRgd } from "./typed";

export const IN_COMPOSITION = "The cure belongs in the composition";

export const cureNote = ({ source }: TypedRgd): string =>
  source.rendered ? " TypeKro rendered this file, so the cure belongs in the composition." : "";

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
export function pastedJavaScript(rgd: TypedRgd, expression: Expression): Range | undefined {
  if (!rgd.source.rendered) return undefined;
  if (!expression.wellFormed) {
    const [error] = expression.parsed.errors;
    const from = Math.max(0, (error?.range.start ?? 0) - "typeof ".length);
    const found = JAVASCRIPT_TOKENS.exec(expression.text.slice(from, (error?.range.end ?? 0) + 2));
    return found ? { start: from + found.index, end: from + found.index + found[0].trimEnd().length } : undefined;
  }
  for (const error of rgd.checked(expression).errors) {
    if (error.code === "unknown-name" && JAVASCRIPT_NAMES.has(error.node.name)) return error.node;
    const isNoCel = error.code === "unknown-function" && !rgd.under(NEWEST).environment.has(error.name);
    if (isNoCel) return error.node.name;
  }
  return undefined;
}

/** Whether kro's objection to an expression comes from what TypeKro left in it. */
export function isResidue(rgd: TypedRgd, expression: Expression): boolean {
  if (!rgd.source.rendered) return false;
  return (
    LOOP_ITEM.test(expression.text) || MARKER.test(expression.text) || pastedJavaScript(rgd, expression) !== undefined
  );
}

/** Every key and string of a rendered RGD's resources and status, in file order. Any other RGD gives none. */
const renderedTexts = memoized(({ source }: TypedRgd): Text[] => {
  const texts: Text[] = [];
  const status = nodeAt(source.schema, "status");
  const roots = source.rendered ? [status, ...source.resources.map(({ node }) => node)] : [];
  for (const root of roots) {
    if (root) visit(root, (node) => texts.push(...[node, ...entriesOf(node).map(({ key }) => key)].filter(isText)));
  }
  return texts.sort((a, b) => a.start - b.start);
});

export interface Residue {
  readonly text: Text;
  readonly range: Range;
  /** Inside a `${…}` that kro refuses. */
  readonly refused: boolean;
}

/** The first match in each string. */
export function residues(rgd: TypedRgd, pattern: RegExp): Residue[] {
  return renderedTexts(rgd).flatMap((text) => {
    const found = pattern.exec(text.value);
    if (!found) return [];
    const expressions = rgd.source.fields.find(({ scalar }) => scalar === text)?.expressions ?? [];
    const refused = expressions.some((each) => pattern.test(each.text) && !rgd.isSound(each));
    return { text, refused, range: sourceRange(text, { start: found.index, end: found.index + found[0].length }) };
  });
}
