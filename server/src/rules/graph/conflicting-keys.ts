import { isSet } from "../../kro/model/shape-faults";
import { entryAt, headOf, nodeAt } from "../../yaml/tree";
import type { Rule } from "../rule";

export const conflictingKeys: Rule = {
  id: "graph/conflicting-keys",
  severity: "error",
  summary: "A resource has two keys that exclude each other.",
  check: {
    *resource({ source }) {
      for (const { node, body, external, iterators } of source.resources) {
        if (isSet(node, "template") && isSet(node, "externalRef")) {
          yield { range: headOf(node), message: "A resource has a `template` or an `externalRef`, never both." };
        }
        if (!external) continue;
        const forEach = entryAt(node, "forEach");
        if (forEach && iterators.length > 0) {
          yield {
            range: forEach.key,
            message: "An `externalRef` cannot have `forEach`. To read many objects, give it a `selector`.",
          };
        }
        const metadata = nodeAt(body, "metadata");
        if (metadata && isSet(metadata, "name") && isSet(metadata, "selector")) {
          yield { range: headOf(metadata), message: "An external reference has a `name` or a `selector`, never both." };
        }
      }
    },
  },
};
