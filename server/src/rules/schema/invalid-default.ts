import { type Declaration, usedDeclarations } from "../../kro/read/simpleschema/build";
import { defaultJson } from "../../kro/read/simpleschema/markers";
import { memberOf, type Schema } from "../../kube/schema/schema";
import { brokenRules } from "../../kube/validation/cel-rules";
import type { Refusal } from "../../kube/validation/refusal";
import { violations } from "../../kube/validation/validate";
import { code } from "../../text/words";
import { pathText } from "../../yaml/tree";
import type { Rule } from "../rule";
import { partOf } from "./shared/strings";

export const invalidDefault: Rule = {
  id: "schema/invalid-default",
  severity: "error",
  summary: "A default breaks its own field's type or constraints, so the API server refuses the CRD.",
  check: {
    *rgd({ simpleSchema }) {
      for (const declaration of usedDeclarations(simpleSchema).keys()) {
        const written = declaration.markers.findLast(({ marker }) => marker.key.text === "default");
        const problem = written && declaration.schema.type && problemOf(declaration, written.marker.value.text);
        if (problem) {
          yield {
            range: partOf(written.scalar, written.marker),
            message: `The API server refuses this default: ${problem}.`,
          };
        }
        const repeated =
          written && !problem && violations(declaration.schema.default, declaration.schema).find(isRepeat);
        if (repeated) {
          yield {
            range: partOf(written.scalar, written.marker),
            severity: "warning",
            message: `The API server refuses each instance that relies on this default: ${code(pathText(repeated.path))} ${repeated.message}.`,
          };
        }
        const rule = declaration.markers.findLast(({ marker }) => marker.key.text === "validation");
        const implied = rule && !written && problemOf(declaration, "{}");
        if (!implied) continue;
        yield {
          range: partOf(rule.scalar, rule.marker),
          message: `kro gives this object the default \`{}\`, which the API server tests before it fills in any field: ${implied}. Guard the rule with \`has(…)\`.`,
        };
      }
    },
  },
};

/** The API server looks for repeated items in an instance, but not in the CRD's default. */
const isRepeat = ({ cause }: Refusal): boolean => cause === "repeated";

function problemOf({ schema }: Declaration, text: string): string | undefined {
  try {
    JSON.parse(defaultJson(text, schema));
  } catch {
    return schema.type === "string"
      ? "kro puts it between quotes as it is, so a quote or a backslash in it must be escaped twice"
      : 'it must be JSON, such as `true`, `["a"]` or `{"key": 1}`';
  }
  const violation = violations(schema.default, schema).find((each) => !isRepeat(each));
  if (violation) return `${violation.path.length > 0 ? code(pathText(violation.path)) : "it"} ${violation.message}`;
  if (hasNullField(schema.default, schema)) return "no field of it may be null";
  const [broken] = brokenRules(schema.default, schema, { isDefault: true });
  return broken && `${broken.path.length > 0 ? code(pathText(broken.path)) : "it"} fails the rule ${code(broken.rule)}`;
}

/** An instance's nulls are dropped, but a default's are not. */
function hasNullField(value: unknown, schema: Schema): boolean {
  return Object.entries(typeof value === "object" ? (value ?? {}) : {}).some(([key, member]) => {
    const inner = Array.isArray(value) ? schema.items : memberOf(schema, key);
    return inner?.type !== undefined && (member === null || hasNullField(member, inner));
  });
}
