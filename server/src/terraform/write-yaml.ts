import { Document, isScalar, Scalar, visit } from "yaml";
import { findInterpolations } from "../rgd/interpolation";
import { IGNORE } from "../text/suppression";
import { staysPlain } from "../yaml/plain";
import type { Path } from "../yaml/tree";

// YAML 1.1 refuses these, or reads them as line breaks, and JSON does not escape them.
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

export interface Comment {
  /** The list item or map that it stands above. */
  readonly path: Path;
  readonly lines: readonly string[];
}

/** YAML that kubectl reads back as `value`. */
export function writeYaml(value: unknown, comments: readonly Comment[]): string {
  const document = new Document(value, { compat: "yaml-1.1", aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === "string") node.type = styleOf(node.value);
    },
    Pair(_, { key }) {
      if (isScalar(key) && findInterpolations(String(key.value)).found.length > 0)
        key.commentBefore = ` ${IGNORE} structure/expression-in-key: the key is meant as written`;
    },
  });
  for (const { path, lines } of comments) {
    const text = lines.map((line) => ` ${line.replace(/\p{Cc}/gu, " ")}`).join("\n");
    Object.assign(document.getIn(path, true) as object, { commentBefore: text || undefined });
  }
  return document
    .toString({ lineWidth: 0, doubleQuotedAsJSON: true })
    .replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function styleOf(text: string): Scalar.Type | undefined {
  if (text.search(UNPRINTABLE) >= 0 || text === "<<") return Scalar.QUOTE_DOUBLE;
  // A block's indentation is guessed from its first line, and an editor may trim the ends of its lines.
  if (text.includes("\n")) return /^\s|[ \t](\n|$)/.test(text) ? Scalar.QUOTE_DOUBLE : Scalar.BLOCK_LITERAL;
  return staysPlain(text, false) ? undefined : Scalar.QUOTE_DOUBLE;
}
