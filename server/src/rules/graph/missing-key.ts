import { isSet, shapeFaults } from "../../kro/model/shape-faults";
import { code, series } from "../../text/words";
import { headOf, type Node, nodeAt, pathText } from "../../yaml/tree";
import type { Rule } from "../rule";
import { aKey } from "./shared/naming";

export const missingKey: Rule = {
  id: "graph/missing-key",
  severity: "error",
  summary: "The RGD lacks a key that kro requires.",
  check: {
    *graph(graph) {
      const { words, bodies } = graph.source.grammar;
      for (const fault of shapeFaults(graph)) {
        if (fault.fault !== "missing-keys") continue;
        const where = fault.path.length > 0 ? code(pathText(fault.path)) : words.document;
        yield { range: headOf(fault.mapping), message: `${where} needs ${series(fault.keys.map(code))}.` };
      }
      // A key that is unknown may be the missing one, misspelt.
      const doubtful = new Set(shapeFaults(graph).map((fault) => fault.fault === "unknown-key" && fault.mapping));
      const lacksAll = (node: Node, ...keys: string[]) =>
        node?.kind === "map" && !node.damaged && !doubtful.has(node) && !keys.some((key) => isSet(node, key));

      const metadata = nodeAt(graph.source.node, "metadata");
      if (metadata && lacksAll(metadata, "name", "generateName")) {
        yield { range: headOf(metadata), message: `${words.document} needs \`metadata.name\`.` };
      }
      for (const { node, body, external } of graph.source.resources) {
        if (lacksAll(node, ...bodies.keys())) {
          yield {
            range: headOf(node),
            message: `A ${words.node} needs ${series([...bodies.keys()].map(aKey), "or")}.`,
          };
        }
        const target = external ? nodeAt(body, "metadata") : undefined;
        if (target && lacksAll(target, "name", "selector")) {
          yield { range: headOf(target), message: "An external reference needs a `name` or a `selector`." };
        }
      }
    },
  },
};
