import type { SimpleSchema } from "../../../kro/read/simpleschema/build";
import type { SyntaxFault } from "../../../kro/read/simpleschema/syntax";
import { replace, type TextEdit } from "../../../text/edit";
import type { Range } from "../../../text/range";
import { editValue } from "../../../yaml/edits";
import { sourceRange } from "../../../yaml/offsets";
import { headOf, isText, type Text } from "../../../yaml/tree";

/** A part of a field's string, or the string itself where that part has no width in the source. */
export function partOf(scalar: Text, part: Range): Range {
  const range = sourceRange(scalar, part);
  return scalar.source.slice(range.start, range.end).trim() ? range : headOf(scalar);
}

export const rewrite = (scalar: Text, part: Range, text: string): TextEdit[] =>
  editValue(scalar, [replace(part, text)]);

export function syntaxFaults({ declarations }: SimpleSchema): { scalar: Text; fault: SyntaxFault }[] {
  return [...declarations.values()].flatMap(({ entry: { value }, syntax }) =>
    isText(value) && syntax ? syntax.faults.map((fault) => ({ scalar: value, fault })) : [],
  );
}
