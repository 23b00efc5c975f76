import { writtenAt } from "../../kro/model/refusals";
import { isSet } from "../../kro/model/shape-faults";
import { propertyOf } from "../../kube/schema/schema";
import { code, nearest, series } from "../../text/words";
import { entriesOf, headOf, nodeAt } from "../../yaml/tree";
import type { Rule } from "../rule";
import { definedAt, refusalsFor, subjectOf } from "./shared/values";

export const missingField: Rule = {
  id: "instance/missing-field",
  severity: "error",
  summary: "An instance lacks its name, or a field that its RGD requires.",
  check: {
    *instance(instance) {
      const { node, definition } = instance;
      // With a status it is a test's assertion or a dump, and neither need be whole.
      if (node.entries.has("status")) return;
      const related = definedAt(instance);
      for (const { path, missing = [] } of refusalsFor(instance, "missing")) {
        const holder = writtenAt(node, path);
        if (!holder.exact || (path.join() === "metadata" && isSet(holder.node, "generateName"))) continue;
        const keys = missing.map((key) => code(path.length === 0 && key === "metadata" ? "metadata.name" : key));
        yield { range: headOf(holder.node), message: `${subjectOf(instance, path)} needs ${series(keys)}.`, related };
      }
      const spec = propertyOf(definition.schema, "spec");
      if (!spec || node.damaged || isSet(node, "spec") || entriesOf(node).some(({ name }) => nearest(name, ["spec"])))
        return;
      const wanted = spec.required?.filter((key) => propertyOf(spec, key)?.default === undefined) ?? [];
      if (wanted.length === 0) return;
      yield {
        range: headOf(nodeAt(node, "kind") ?? node),
        severity: "warning",
        message: `This has no \`spec\`, so the API server does not ask for ${series(wanted.map(code))}, and whatever reads the spec waits for ever.`,
        related,
      };
    },
  },
};
