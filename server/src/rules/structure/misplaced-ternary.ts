import { ungroup } from "../../cel/ast";
import { type LiteralFault, literalFaults } from "../../kro/model/literals";
import { IN_COMPOSITION } from "../../kro/model/typekro-leftovers";
import type { Rgd } from "../../kro/read/model";
import { code } from "../../text/words";
import { pathText } from "../../yaml/tree";
import type { Rule } from "../rule";

export const misplacedTernary: Rule = {
  id: "structure/misplaced-ternary",
  severity: "error",
  summary: "TypeKro wrote a ternary at a guessed path, which the kind lacks.",
  check: {
    *rgd(rgd) {
      for (const fault of literalFaults(rgd)) {
        if (fault.fault !== "unknown-field" || !isMisplacedTernary(fault, rgd.source)) continue;
        yield {
          range: fault.entry.key,
          message:
            `${fault.resource.gvk?.kind} has no field ${code(pathText([...fault.path, fault.entry.name]))}. TypeKro guessed this place ` +
            `for a ternary, and froze the real field at one branch. ${IN_COMPOSITION}: use \`Cel.cond\`.`,
        };
      }
    },
  },
};

/** TypeKro's guesses are the top level and `spec`. What it writes there holds a ternary, however deep. */
export function isMisplacedTernary(fault: LiteralFault, { rendered }: Rgd): boolean {
  if (!rendered || fault.fault !== "unknown-field" || !["", "spec"].includes(fault.path.join("."))) return false;
  const prefix = [...fault.path, fault.entry.name];
  return fault.resource.bodyFields.some(
    ({ path, whole }) =>
      prefix.every((key, index) => path[index] === key) && whole && ungroup(whole.parsed.root).kind === "conditional",
  );
}
