import { isCrd } from "../../kro/model/literals";
import type { Rule } from "../rule";

const RULE = "In a CustomResourceDefinition, kro allows expressions only under `metadata`.";

export const expressionInCrd: Rule = {
  id: "cel/expression-in-crd",
  severity: "error",
  summary: "A CustomResourceDefinition template has an expression outside `metadata`.",
  check: {
    rgdResource: ({ source, release }) =>
      source.resources
        .filter((resource) => isCrd(resource) && !resource.external)
        .flatMap(({ bodyFields }) => bodyFields.filter(({ path }) => path[0] !== "metadata"))
        .flatMap(({ expressions }) => expressions.slice(0, 1))
        .map(({ range }) => ({
          range,
          ...(release.graphKind
            ? {
                severity: "warning",
                message: `${RULE} From 0.10 on a Graph may have them anywhere, but an RGD is not known to.`,
              }
            : { message: RULE }),
        })),
  },
};
