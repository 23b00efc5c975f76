import { isStub } from "../../kro/model/typekro-leftovers";
import { code } from "../../text/words";
import type { Rule } from "../rule";

export const stubResource: Rule = {
  id: "structure/stub-resource",
  severity: "warning",
  summary: "A branch that never ran while TypeKro rendered left an empty resource.",
  check: {
    *resource({ source }) {
      for (const resource of source.rendered ? source.resources : []) {
        if (!resource.idNode || !isStub(resource)) continue;
        yield {
          range: resource.idNode,
          message: `${code(resource.id)} is an empty stub: its branch never ran while TypeKro rendered, so its whole body is lost.`,
          cure: "create it outside any `if`, and add `.withIncludeWhen(…)`.",
        };
      }
    },
  },
};
