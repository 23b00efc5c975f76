import { replace } from "../../text/edit";
import { safeFix } from "../../text/finding";
import { contains } from "../../text/range";
import { singleQuoted } from "../../yaml/edits";
import type { Rule } from "../rule";

const CAUSES = {
  colon: "YAML takes the `: ` in this expression for the end of a key.",
  flow: "Inside `[ ]` or `{ }`, YAML takes this expression's braces for its own.",
  comment: "YAML takes the ` #` in this expression for a comment, so kro gets half of it and sends that as text.",
};

export const unquotedExpression: Rule = {
  id: "yaml/unquoted-expression",
  severity: "error",
  summary: "An unquoted expression holds something that YAML reads as its own syntax.",
  check: {
    file: ({ yaml, sources }) =>
      // Elsewhere, as in an instance, `${…}` is a placeholder that is filled in before YAML sees it.
      yaml.traps
        .filter(({ range }) => sources.some(({ node }) => contains(node, range)))
        .map(({ range, cause }) => ({
          range,
          severity: cause === "comment" ? "warning" : "error",
          message: `${CAUSES[cause]} Quote the value.`,
          fixes: safeFix("Quote the value", [replace(range, singleQuoted(yaml.text.slice(range.start, range.end)))]),
        })),
  },
};
