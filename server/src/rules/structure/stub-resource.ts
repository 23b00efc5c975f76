import { IN_COMPOSITION } from "../../kro/model/typekro-leftovers";
import type { GraphNode } from "../../kro/read/model";
import { code } from "../../text/words";
import { asMapping, nodeAt, textAt } from "../../yaml/tree";
import type { Rule } from "../rule";

export const stubResource: Rule = {
  id: "structure/stub-resource",
  severity: "warning",
  summary: "A branch that never ran while TypeKro rendered left an empty resource.",
  check: {
    *rgd({ source }) {
      for (const resource of source.rendered ? source.resources : []) {
        if (!resource.idNode || !isStub(resource)) continue;
        yield {
          range: resource.idNode,
          message:
            `${code(resource.id)} is an empty stub: its branch never ran while TypeKro rendered, so its whole body is lost. ` +
            `${IN_COMPOSITION}: create it outside any \`if\`, and add \`.withIncludeWhen(…)\`.`,
        };
      }
    },
  },
};

/** Nothing but `apiVersion`, `kind`, empty labels, and the id for a name. */
export function isStub({ body, id }: GraphNode): boolean {
  const metadata = asMapping(nodeAt(body, "metadata"));
  const labels = asMapping(nodeAt(metadata, "labels"));
  return (
    body?.entries.size === 3 &&
    metadata?.entries.size === 2 &&
    labels?.entries.size === 0 &&
    textAt(metadata, "name")?.value === id
  );
}
