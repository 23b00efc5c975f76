import { IN_COMPOSITION, LOOP_ITEM, MARKER, pastedJavaScript } from "../../kro/model/typekro-leftovers";
import { code } from "../../text/words";
import type { Rule } from "../rule";

export const pastedJavascript: Rule = {
  id: "structure/pasted-javascript",
  severity: "error",
  summary: "TypeKro copied JavaScript that it could not translate into an expression.",
  check: {
    *rgd(rgd) {
      for (const expression of rgd.expressions) {
        const pasted = pastedJavaScript(rgd, expression);
        if (!pasted || LOOP_ITEM.test(expression.text) || MARKER.test(expression.text)) continue;
        yield {
          range: expression.rangeOf(pasted),
          message:
            `${code(expression.textOf(pasted))} is not CEL: TypeKro copied it from the source as it stood. ` +
            `${IN_COMPOSITION}: write this with \`Cel.expr\` or \`Cel.has\`.`,
        };
      }
    },
  },
};
