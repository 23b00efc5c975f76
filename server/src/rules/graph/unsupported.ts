import { NEWEST, RELEASES } from "../../kro/releases";
import { headOf, nodeAt } from "../../yaml/tree";
import type { Rule } from "../rule";

export const unsupported: Rule = {
  id: "graph/unsupported",
  severity: "info",
  summary: "The kro version is one that kro-analyzer does not know.",
  check: {
    *file({ sources: [first] }, { kro }) {
      if (!first || kro.known) return;
      yield {
        range: headOf(nodeAt(first.node, "kind") ?? first.node),
        message:
          `kro ${kro.version} is outside the known versions, ${RELEASES[0]?.version} to ${NEWEST.version}. ` +
          `This file was judged as ${kro.release.version}, and what depends on the version is only a warning.`,
      };
    },
  },
};
