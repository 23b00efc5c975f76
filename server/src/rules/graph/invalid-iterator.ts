import { code } from "../../text/words";
import { entryAt, headOf, itemsOf } from "../../yaml/tree";
import type { Rule } from "../rule";
import { sourceFault } from "../source-fault";
import { badName } from "./shared/naming";

const inComposition = sourceFault({
  id: "graph/invalid-iterator",
  summary: "A `forEach` entry is malformed, or its name is reserved or taken.",
  fault: "invalid-iterator",
  advice: "Give the loop one variable, with a lowerCamelCase name that kro does not reserve.",
});

export const invalidIterator: Rule = {
  ...inComposition,
  check: {
    ...inComposition.check,
    *resource(graph) {
      for (const resource of graph.source.resources) {
        const { node, iterators, bodyFields } = resource;
        const forEach = entryAt(node, "forEach");
        const dimensions = itemsOf(forEach?.value);
        if (forEach && dimensions.length > graph.release.mostDimensions) {
          yield {
            range: forEach.key,
            message: `By default kro allows at most ${graph.release.mostDimensions} iterators, and this has ${dimensions.length}.`,
            acceptedBy: (release) => dimensions.length <= release.mostDimensions,
          };
        }
        for (const dimension of dimensions) {
          if (dimension.kind !== "map" || dimension.entries.size === 1 || dimension.damaged) continue;
          const range = [...dimension.entries.values()][1]?.key ?? headOf(dimension);
          yield { range, message: "Each `forEach` entry holds exactly one iterator. Give each its own `- `." };
        }
        for (const iterator of iterators) {
          const { name, entry } = iterator;
          const first = iterators.find((other) => other.name === name);
          const named = graph.source.scopeOf(resource).lookup(name);
          const clash = first === iterator ? named?.idNode : first?.entry.key;
          const bad = badName(graph, entry.key, bodyFields, "an iterator");
          if (bad) yield bad;
          else if (clash) {
            // In a Graph, kro's verdict on another node's id depends on the two types.
            const isUnsure = first === iterator && !graph.spec && named !== resource;
            yield {
              range: entry.key,
              severity: isUnsure ? "warning" : "error",
              message: `${code(name)} is already the name of ${first === iterator ? `a ${resource.grammar.words.node}` : "another iterator"}.`,
              related: [{ range: clash, message: "It is declared here." }],
            };
          }
        }
      }
    },
  },
};
