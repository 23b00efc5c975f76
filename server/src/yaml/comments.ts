import type { CommentSyntax } from "../text/suppression";
import { type Token, tokensOf } from "./tokens";

const SCALARS = new Set<Token["type"]>(["text", "single-quoted-scalar", "double-quoted-scalar"]);

export function yamlComments(source: string): CommentSyntax {
  let read: Token[] | undefined;
  const tokens = () => {
    read ??= [...tokensOf(source)];
    return read;
  };
  return {
    marker: "#",
    comments: () => tokens().filter(({ type }) => type === "comment"),
    anchor(offset) {
      const index = tokens().findIndex(({ end }) => end > offset);
      const token = tokens()[index];
      if (!token || !SCALARS.has(token.type)) return offset;
      const opener = tokens()
        .slice(Math.max(0, index - 4), index)
        .findLast(({ type }) => type !== "space" && type !== "newline" && type !== "comment");
      return opener?.type === "block-scalar-header" ? opener.start : token.start;
    },
  };
}
