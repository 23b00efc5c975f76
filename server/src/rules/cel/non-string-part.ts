import { resultMisfit } from "../../kro/model/result";
import { isCondition } from "../../kro/model/scope";
import { describeType } from "../../kro/model/type-words";
import { cureNote } from "../../kro/model/typekro-leftovers";
import { safeFix } from "../../text/finding";
import { trimValue } from "../../yaml/edits";
import type { Rule } from "../rule";
import { conversions, firstWorking } from "../shared/cel-fixes";
import { refusedLiterals } from "./result-type";

export const nonStringPart: Rule = {
  id: "cel/non-string-part",
  severity: "error",
  summary: "An expression beside other text is not a string.",
  check: {
    *rgd(rgd) {
      const refused = refusedLiterals(rgd);
      for (const field of rgd.source.fields) {
        const takesText =
          field.position === "template" || (field.position === "status" && !isCondition(field, rgd.release));
        if (!takesText || field.whole || refused.has(field.scalar) || rgd.valueOf(field)) continue;
        for (const expression of field.expressions) {
          const type = rgd.resultOf(expression);
          if (rgd.isText(type)) continue;
          const { root } = expression.parsed;
          const trimmed = field.padded && !resultMisfit(rgd, field, type) ? trimValue(field.scalar) : undefined;
          const cause = field.padded
            ? "The white space around this expression makes the value text"
            : "This stands inside text";
          yield {
            range: expression.rangeOf(root),
            message: `${cause}, so it must be a \`string\`, but it is ${describeType(type)}.${cureNote(rgd)}`,
            fixes: trimmed
              ? safeFix("Make it a whole expression", trimmed)
              : firstWorking(rgd, expression, conversions(root, type)),
            acceptedBy: (release) => rgd.isText(type, release),
          };
        }
      }
    },
  },
};
