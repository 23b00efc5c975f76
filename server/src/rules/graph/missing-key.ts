import { isSet, shapeFaults } from "../../kro/model/shape-faults";
import { code, series } from "../../text/words";
import { headOf, type Node, nodeAt, pathText } from "../../yaml/tree";
import type { Rule } from "../rule";

export const missingKey: Rule = {
  id: "graph/missing-key",
  severity: "error",
  summary: "The RGD lacks a key that kro requires.",
  check: {
    *graph(graph) {
      for (const fault of shapeFaults(graph)) {
        if (fault.fault !== "missing-keys") continue;
        const where = fault.path.length > 0 ? code(pathText(fault.path)) : "An RGD";
        yield { range: headOf(fault.mapping), message: `${where} needs ${series(fault.keys.map(code))}.` };
      }
      // A key that is unknown may be the missing one, misspelt.
      const doubtful = new Set(shapeFaults(graph).map((fault) => fault.fault === "unknown-key" && fault.mapping));
      const lacksAll = (node: Node, ...keys: string[]) =>
        node?.kind === "map" && !node.damaged && !doubtful.has(node) && !keys.some((key) => isSet(node, key));

      const metadata = nodeAt(graph.source.node, "metadata");
      if (metadata && lacksAll(metadata, "name", "generateName")) {
        yield { range: headOf(metadata), message: "An RGD needs `metadata.name`." };
      }
      for (const { node, body, external } of graph.source.resources) {
        if (lacksAll(node, "template", "externalRef")) {
          yield { range: headOf(node), message: "A resource needs a `template` or an `externalRef`." };
        }
        const target = external ? nodeAt(body, "metadata") : undefined;
        if (target && lacksAll(target, "name", "selector")) {
          yield { range: headOf(target), message: "An external reference needs a `name` or a `selector`." };
        }
      }
    },
  },
};
