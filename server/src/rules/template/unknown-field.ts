import { literalFaults, wouldFit } from "../../kro/model/literals";
import { isMisplacedTernary } from "../../kro/model/typekro-leftovers";
import { definitionPlace } from "../../kube/schema/catalog";
import { propertyOf } from "../../kube/schema/schema";
import { code } from "../../text/words";
import { pathText } from "../../yaml/tree";
import type { Rule } from "../rule";
import { keyAdvice } from "../shared/spelling";

const RESOURCE_KEYS = ["readyWhen", "includeWhen", "forEach"];

export const unknownField: Rule = {
  id: "template/unknown-field",
  severity: "error",
  summary: "A template has a field that its kind lacks.",
  check: {
    *resource(graph) {
      for (const fault of literalFaults(graph)) {
        if (fault.fault !== "unknown-field" || isMisplacedTernary(fault, graph.source)) continue;
        const { resource, path, entry, mapping, schema } = fault;
        const fields = Object.keys(schema.properties ?? {});
        const { hint, fixes } = keyAdvice(mapping, entry, fields, (key) =>
          wouldFit(graph, resource, entry.value, propertyOf(schema, key) ?? {}),
        );
        const holder = fields.find(
          (field) => propertyOf(propertyOf(schema, field) ?? {}, entry.name) && field !== "status",
        );
        const misindented =
          path.length === 0 && RESOURCE_KEYS.includes(entry.name)
            ? ` It belongs beside ${code(resource.role)}, not inside it.`
            : holder && fixes.length === 0 && ` Does it belong under ${code(holder)}?`;
        const origin = graph.definitionOf(resource)?.origin;
        const where = path.length > 0 ? ` in ${code(pathText(path))}` : "";
        yield {
          range: entry.key,
          message: `${resource.gvk?.kind} has no field ${code(entry.name)}${where}.${misindented || hint}`,
          fixes,
          // A local definition may simply be older than the one in the cluster.
          related:
            origin && "path" in origin ? [{ ...definitionPlace(origin), message: "The schema comes from here." }] : [],
        };
      }
    },
  },
};
