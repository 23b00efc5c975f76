import { defaultOf, lacks, requiredButAbsent } from "../../kro/model/written-values";
import { propertyOf, type Schema } from "../../kube/schema/schema";
import { code, series } from "../../text/words";
import { headOf, nodeAt } from "../../yaml/tree";
import type { Rule } from "../rule";
import { definedAt, knownValues, subjectOf } from "./shared/values";

const undefaulted = (schema: Schema, keys: readonly string[] = []) =>
  keys.filter((key) => defaultOf(schema, key) === undefined).map(code);

export const missingField: Rule = {
  id: "instance/missing-field",
  severity: "error",
  summary: "An instance lacks its name, or a field that its RGD requires.",
  check: {
    *instance(instance) {
      // With a status it is a test's assertion or a dump, and neither need be whole.
      if (instance.node.entries.has("status")) return;
      const related = definedAt(instance);
      for (const value of knownValues(instance)) {
        const { node, schema, path } = value;
        const keys = undefaulted(schema, requiredButAbsent(value));
        if (path.length === 0 && lacks(value, "metadata")) keys.push("`metadata.name`");
        if (path.join() === "metadata" && lacks(value, "name") && lacks(value, "generateName")) keys.push("`name`");
        if (keys.length > 0) {
          yield { range: headOf(node), message: `${subjectOf(instance, path)} needs ${series(keys)}.`, related };
        }
        const spec = path.length === 0 && lacks(value, "spec") ? propertyOf(schema, "spec") : undefined;
        const wanted = spec ? undefaulted(spec, spec.required) : [];
        if (wanted.length === 0) continue;
        yield {
          range: headOf(nodeAt(node, "kind") ?? node),
          severity: "warning",
          message: `This has no \`spec\`, so the API server does not ask for ${series(wanted)}, and whatever reads the spec waits for ever.`,
          related,
        };
      }
    },
  },
};
