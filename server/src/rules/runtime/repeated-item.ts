import { repeatsIn } from "../../kro/model/written-values";
import { code, series } from "../../text/words";
import { headOf, pathText } from "../../yaml/tree";
import type { Rule } from "../rule";
import { templatesOf } from "./shared/templates";

export const repeatedItem: Rule = {
  id: "runtime/repeated-item",
  severity: "warning",
  summary: "Two items of a keyed list in a template have one key, which server-side apply refuses.",
  check: {
    *graph(graph) {
      for (const value of templatesOf(graph).flatMap(({ values }) =>
        values.filter(({ node }) => node.kind === "list"),
      )) {
        for (const { node, first, keys } of repeatsIn(value)) {
          const what = keys.length > 0 ? `an item with this ${series(keys.map(code))}` : "this item";
          yield {
            range: headOf(node),
            message: `${code(pathText(value.path))} already has ${what}. kro uses server-side apply, which refuses the repeat.`,
            related: [{ range: headOf(first), message: "The first is here." }],
          };
        }
      }
    },
  },
};
