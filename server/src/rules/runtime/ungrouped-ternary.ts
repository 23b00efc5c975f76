import { type Expr, stringConstant, walk } from "../../cel/ast";
import { soundExpressions } from "../../kro/model/expression-faults";
import { surround } from "../../text/edit";
import { unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import type { Report, Rule } from "../rule";

const termsOf = (node: Expr): Expr[] =>
  node.kind === "binary" && node.operator === "+" ? [...termsOf(node.left), node.right] : [node];

const separatorAfter = (text: string): string | undefined => /(?<=\w)(:\/\/|[-_.:=])$/.exec(text)?.[0];

export const ungroupedTernary: Rule = {
  id: "runtime/ungrouped-ternary",
  severity: "warning",
  summary: "What follows a ternary is added to its second branch only, though it plainly belongs to both.",
  check: {
    resource(graph) {
      const reports: Report[] = [];
      for (const expression of soundExpressions(graph)) {
        if (!expression.text.includes("+")) continue;
        walk(expression.parsed.root, (node) => {
          if (node.kind !== "conditional") return;
          const [head, next] = termsOf(node.whenFalse);
          const [first, second, third] = [node.whenTrue, head, next].map(stringConstant);
          if (!head || !next || !first || !second) return;
          // Both branches are prefixes, or two constants are added that would otherwise be written as one.
          const prefixes = separatorAfter(first) !== undefined && separatorAfter(first) === separatorAfter(second);
          if (!prefixes && !(third && /^\w+$/.test(first + second))) return;
          const rest = { start: next.start, end: node.end };
          reports.push({
            range: expression.rangeOf(node),
            message:
              `\`+\` binds tighter than \`? :\`, so ${code(expression.textOf(rest))} is added to the second branch only. ` +
              `When the test holds, the result is just ${code(expression.textOf(node.whenTrue))}.`,
            fixes: unsafeFix(
              "Put the ternary in parentheses",
              expression.edit(...surround({ start: node.start, end: head.end }, "(", ")")),
            ),
          });
        });
      }
      return reports;
    },
  },
};
