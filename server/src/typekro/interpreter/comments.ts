import ts from "typescript";
import type { CommentSyntax } from "../../text/suppression";
import { descendants } from "../values/syntax";

/** `parse` is called only if the comments are asked for. */
export function scriptComments(parse: () => ts.SourceFile | undefined): CommentSyntax {
  return {
    marker: "//",
    comments() {
      const file = parse();
      if (!file) return [];
      const tokens: ts.Node[] = [file];
      for (const node of tokens) for (const child of node.getChildren()) tokens.push(child);
      const ranges = [...new Set(tokens.map(({ pos }) => pos))].flatMap((at) => [
        ...(ts.getTrailingCommentRanges(file.text, at) ?? []),
        ...(ts.getLeadingCommentRanges(file.text, at) ?? []),
      ]);
      return ranges.map(({ pos, end }) => ({ start: pos, end }));
    },
    anchor(offset) {
      const holds = (node: ts.Node) => ts.isTemplateLiteral(node) && node.getStart() <= offset && offset < node.end;
      const file = parse();
      return (file && descendants(file).find(holds)?.getStart()) ?? offset;
    },
  };
}
