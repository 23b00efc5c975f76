import { expectationAt, misfit } from "../../kro/model/fit";
import { describeType } from "../../kro/model/type-words";
import { code } from "../../text/words";
import { pathText } from "../../yaml/tree";
import type { Rule } from "../rule";

export const specType: Rule = {
  id: "cel/spec-type",
  severity: "error",
  summary: "A composition puts a spec value in a field that kro will not take its type for.",
  check: {
    *composition({ specUses }, { catalog }) {
      for (const { place, name, type, why, gvk, path, related, asInteger, asString } of specUses) {
        const { type: expected, comparesStructs } = expectationAt(catalog.lookup(gvk).definition?.schema, path, false);
        if (!misfit(type, expected, comparesStructs)) continue;
        const wantsInteger = type.kind === "double" && expected.kind === "int";
        const hint = wantsInteger
          ? " arktype's `'number'` is a float, so declare `'number.integer'`."
          : why
            ? ` ${why}`
            : "";
        const conversion =
          expected.kind === "string" ? " Neither a template literal nor `String` converts it: use CEL's `string`." : "";
        yield {
          ...place,
          message: `${code(pathText(path))} of a ${gvk.kind} takes ${describeType(expected)}, but ${code(name)} is ${describeType(type)}, so kro refuses the RGD.${hint}${conversion}`,
          related,
          fixes: wantsInteger ? asInteger : conversion ? asString : [],
        };
      }
    },
  },
};
