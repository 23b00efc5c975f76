import { isSet } from "../../kro/model/shape-faults";
import { REFUSED_MODIFIERS, type Role } from "../../kro/read/grammar";
import { code } from "../../text/words";
import { entryAt, headOf, itemsOf, nodeAt } from "../../yaml/tree";
import type { Rule } from "../rule";
import { aKey } from "./shared/naming";

const REFUSALS: Partial<Record<Role, { subject: string; cure: string }>> = {
  graph: { subject: "A nested graph", cure: "Put it on the nodes inside." },
  patch: { subject: "A patch", cure: "Put it on a `ref` to the same object." },
};

export const conflictingKeys: Rule = {
  id: "graph/conflicting-keys",
  severity: "error",
  summary: "A resource has two keys that exclude each other.",
  check: {
    *resource({ source }) {
      const { bodies, words } = source.grammar;
      for (const { node, body, role, external, iterators } of source.resources) {
        const [first, second] = [...bodies.keys()].filter((key) => isSet(node, key));
        if (first && second) {
          yield { range: headOf(node), message: `A ${words.node} has ${aKey(first)} or ${aKey(second)}, never both.` };
        }
        const refused = REFUSALS[role];
        for (const key of refused ? REFUSED_MODIFIERS[role] : []) {
          const entry = entryAt(node, key);
          if (!entry || itemsOf(entry.value).length === 0) continue;
          yield { range: entry.key, message: `${refused?.subject} cannot have ${code(key)}. ${refused?.cure}` };
        }
        if (!external) continue;
        const forEach = entryAt(node, "forEach");
        if (forEach && iterators.length > 0) {
          yield {
            range: forEach.key,
            message: `${bodies.has("ref") ? "A `ref`" : "An `externalRef`"} cannot have \`forEach\`. To read many objects, give it a \`selector\`.`,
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
