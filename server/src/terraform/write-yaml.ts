import { Document, isNode, isScalar, visit } from "yaml";
import { findInterpolations } from "../rgd/interpolation";
import { AS_WRITTEN, escapeControls, LAYOUT, yamlNode } from "../rgd/render/yaml-text";
import { IGNORE } from "../text/suppression";
import type { Path } from "../yaml/tree";

export interface Comment {
  /** The list item or map that it stands above. */
  readonly path: Path;
  readonly lines: readonly string[];
}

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
  for (const { path, lines } of comments) {
    const node = document.getIn(path, true);
    if (isNode(node)) node.commentBefore = lines.map((line) => ` ${line.replace(/\p{Cc}/gu, " ")}`).join("\n");
  }
  return escapeControls(document.toString(LAYOUT));
}
