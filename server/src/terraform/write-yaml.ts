import { Document, isNode, isScalar, visit } from "yaml";
import { findInterpolations } from "../kro/read/interpolation";
import { AS_WRITTEN, escapeControls, LAYOUT, yamlNode } from "../kro/render/yaml-text";
import { IGNORE } from "../text/suppression";
import type { Path } from "../yaml/tree";

/** `lines` stand above the list item or map at `path`. `after` ends the line of a scalar. */
export type Comment = { readonly path: Path } & ({ readonly lines: readonly string[] } | { readonly after: string });

const commentLine = (line: string): string => ` ${line.replace(/\p{Cc}/gu, " ")}`;

/** YAML that kubectl reads back as `value`. */
export function writeYaml(value: unknown, comments: readonly Comment[]): string {
  const document = new Document(yamlNode(value), AS_WRITTEN);
  visit(document, {
    Pair(_, { key }) {
      if (!isScalar(key) || !String(key.value).includes("${")) return;
      key.type = "QUOTE_DOUBLE";
      if (findInterpolations(String(key.value)).found.length > 0)
        key.commentBefore = ` ${IGNORE} structure/expression-in-key: the key is meant as written`;
    },
  });
  for (const comment of comments) {
    const node = document.getIn(comment.path, true);
    if (!isNode(node)) continue;
    if ("after" in comment) node.comment = commentLine(comment.after);
    else node.commentBefore = comment.lines.map(commentLine).join("\n");
  }
  return escapeControls(document.toString(LAYOUT));
}
