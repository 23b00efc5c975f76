import { check } from "../../cel/checker";
import { resultMisfit } from "../../kro/model/result";
import type { GraphNode } from "../../kro/read/node";
import { code } from "../../text/words";
import type { Rule } from "../rule";

export const sharedEachType: Rule = {
  id: "cel/shared-each-type",
  severity: "error",
  summary: "kro 0.9 checks the `readyWhen` of every collection against one collection's kind.",
  check: {
    *graph(graph) {
      const collections = graph.source.resources.filter(
        (resource) => resource.iterators.length > 0 && resource.readyWhen.length > 0,
      );
      if (!graph.release.sharesEachType || collections.length < 2) return;
      const tests = collections.flatMap(({ readyWhen }) =>
        readyWhen.flatMap(({ whole }) => (whole && graph.isSound(whole) ? whole : [])),
      );
      const failing = (other: GraphNode) =>
        tests.filter((test) => {
          const { errors, type } = check(test.parsed.root, graph.environment, () => graph.objectType(other, "each"));
          const fitsOwn = !resultMisfit(graph, test.field, graph.resultOf(test));
          return fitsOwn && (errors.length > 0 || resultMisfit(graph, test.field, type));
        });
      // Which collection comes first changes from one attempt to the next.
      const outcomes = collections.map((other) => ({ other, failures: failing(other) }));
      const always = outcomes.every(({ failures }) => failures.length > 0);
      const { other, failures: [test] = [] } = outcomes.find(({ failures }) => failures.length > 0) ?? {};
      if (!other || !test) return;
      yield {
        range: test.range,
        severity: always ? "error" : "warning",
        message:
          `kro ${graph.release.version} gives \`each\` one collection's type in all collections, and this does not fit ${code(other.id)}. ` +
          `It refuses the RGD ${always ? "every time" : "on some attempts"}. Write \`dyn(each)\` and compare the result.`,
        acceptedBy: (release) => !release.sharesEachType,
      };
    },
  },
};
