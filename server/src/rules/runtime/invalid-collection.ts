import { children, type Expr, ungroup } from "../../cel/ast";
import { canonical } from "../../kro/model/guards";
import type { Rule } from "../rule";
import { acceptedResults } from "./shared/templates";

/** The default of kro's `--rgd-max-collection-size`. */
const MOST_MEMBERS = 1000;

export const invalidCollection: Rule = {
  id: "runtime/invalid-collection",
  severity: "warning",
  summary: "A written-out `forEach` list repeats an item, or makes more members than kro allows.",
  check: {
    *resource(graph) {
      const sizes = new Map<unknown, number>();
      for (const expression of acceptedResults(graph).filter(({ field }) => field.position === "forEach")) {
        const list = ungroup(expression.parsed.root);
        const before = sizes.get(expression.field.resource) ?? 1;
        const size = before * (sizeOf(list) ?? 1);
        sizes.set(expression.field.resource, size);
        if (size > MOST_MEMBERS && before <= MOST_MEMBERS) {
          const message = `This makes ${size} members, and unless kro runs with a higher \`--rgd-max-collection-size\`, it fails above ${MOST_MEMBERS}.`;
          yield { range: expression.range, message };
        }
        const seen = new Set<string>();
        for (const item of isWrittenOut(list) ? children(list) : []) {
          const message = "This item is repeated, so two members get one name and kro applies neither.";
          if (seen.has(canonical(item))) yield { range: expression.rangeOf(item), message };
          seen.add(canonical(item));
        }
      }
    },
  },
};

const isWrittenOut = (list: Expr): boolean => list.kind === "list" && !list.elements.some(({ optional }) => optional);

function sizeOf(list: Expr): number | undefined {
  if (isWrittenOut(list)) return children(list).length;
  const [count] = list.kind === "call" && list.name.text === "range" ? list.args : [];
  return count?.kind === "literal" ? Number(count.value) : undefined;
}
