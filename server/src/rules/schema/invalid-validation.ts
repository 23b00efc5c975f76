import type { CheckError } from "../../cel/checked";
import { check } from "../../cel/checker";
import { parse } from "../../cel/parser";
import type { Type } from "../../cel/types";
import { describeType } from "../../kro/model/type-words";
import { usedDeclarations } from "../../kro/read/simpleschema/build";
import { IMMUTABLE_RULE, MARKERS } from "../../kro/read/simpleschema/markers";
import { celType } from "../../kube/schema/cel-types";
import { preservesUnknown } from "../../kube/schema/schema";
import { validationEnvironment } from "../../kube/validation/cel-rules";
import type { Range } from "../../text/range";
import { code } from "../../text/words";
import type { Rule } from "../rule";
import { describeOverload, describeWrongType, tokenOf } from "../shared/type-errors";
import { partOf } from "./shared/strings";

export const invalidValidation: Rule = {
  id: "schema/invalid-validation",
  severity: "error",
  summary: "A `validation` or `immutable` marker gives a rule that the API server cannot compile.",
  check: {
    *rgd(rgd) {
      for (const [{ schema, markers }, { inUnkeyedList }] of usedDeclarations(rgd.simpleSchema)) {
        for (const { scalar, marker } of markers) {
          const effect =
            ["validation", "immutable"].includes(marker.key.text) &&
            MARKERS.get(marker.key.text)?.apply(marker.value.text, {});
          const rule = typeof effect === "object" ? effect["x-kubernetes-validations"]?.[0]?.rule : undefined;
          const self = rule && celType(schema, "self", "api-server");
          const problem = self && problemOf(rule, self, inUnkeyedList);
          if (!problem) continue;
          const offset = rule === IMMUTABLE_RULE ? -1 : scalar.value.indexOf(rule, marker.value.start);
          const inner = problem.range &&
            offset >= 0 && { start: offset + problem.range.start, end: offset + problem.range.end };
          const freeForm = preservesUnknown(schema) && problem.message.includes("no field");
          const hint = freeForm
            ? " A rule cannot read the fields of a free-form `object`: declare them in a custom type."
            : "";
          yield {
            range: partOf(scalar, inner || marker),
            message: `The API server refuses this rule. ${problem.message}${hint}`,
          };
        }
      }
    },
  },
};

interface Problem {
  readonly message: string;
  readonly range?: Range;
}

/** The first one only: a rule that misjudges `self` tends to repeat the mistake. */
function problemOf(rule: string, self: Type, inUnkeyedList: boolean): Problem | undefined {
  const parsed = parse(rule);
  if (parsed.errors[0]) return parsed.errors[0];
  const { errors, type, free } = check(parsed.root, validationEnvironment(), (name) =>
    name === "self" || name === "oldSelf" ? self : undefined,
  );
  if (errors[0]) return describe(errors[0]);
  if (type.kind !== "bool" && type.kind !== "unknown")
    return { message: `It must give a \`boolean\`, not ${describeType(type)}.` };
  if (!inUnkeyedList || !free.some(({ name }) => name === "oldSelf")) return undefined;
  return { message: "An old value cannot be found inside a list, unless the list has `listType=map`." };
}

function describe(error: CheckError): Problem {
  switch (error.code) {
    case "unknown-name":
      return {
        range: error.node,
        message: `It can read only \`self\` and \`oldSelf\`, and not ${code(error.node.name)}.`,
      };
    case "unknown-field":
      return {
        range: error.node.field,
        message: `There is no field ${code(error.node.field.text)} in this ${describeType(error.on)}.`,
      };
    case "unknown-function":
      return { range: error.node.name, message: `It has no function ${code(error.name)}.` };
    case "no-overload":
      return { range: tokenOf(error), message: describeOverload(error, validationEnvironment()) };
    case "wrong-type":
      return { range: error.node, message: describeWrongType(error) };
    case "invalid-call":
      return error;
  }
}
