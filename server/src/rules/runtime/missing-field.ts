import { isSet } from "../../kro/model/shape-faults";
import { defaultOf, requiredButAbsent } from "../../kro/model/written-values";
import type { Schema } from "../../kube/schema/schema";
import { unsafeFix } from "../../text/finding";
import { code, nearest, series } from "../../text/words";
import { addEntry, scalarText } from "../../yaml/edits";
import { asMapping, entriesOf, headOf, nodeAt, type Path, pathText } from "../../yaml/tree";
import type { Report, Rule } from "../rule";
import { type Template, templatesOf } from "./shared/templates";

export const missingField: Rule = {
  id: "runtime/missing-field",
  severity: "warning",
  summary: "A template lacks its name, or a field that its kind requires.",
  check: {
    *graph(graph) {
      for (const template of templatesOf(graph)) {
        yield* missingName(template);
        for (const value of template.values) {
          if (!value.schema.required) continue;
          const { node, schema, path } = value;
          const keys = requiredButAbsent(value).filter((key) => !isFilledIn(template, schema, path, key));
          if (keys.length === 0) continue;
          const holder = path.length > 0 ? code(pathText(path)) : "The template";
          yield {
            range: headOf(node),
            message: `${holder} lacks ${series(keys.map(code))}, so the API server will refuse this ${template.resource.gvk?.kind}.`,
          };
        }
      }
    },
  },
};

function missingName({ resource }: Template): Report[] {
  const metadata = asMapping(nodeAt(resource.body, "metadata"));
  if (!metadata || metadata.damaged || isSet(metadata, "name")) return [];
  // kro itself refuses a collection whose iterators are not in its name.
  if (resource.collection || entriesOf(metadata).some(({ name }) => nearest(name, ["name"]))) return [];
  const note = isSet(metadata, "generateName") ? ", which ignores `generateName`" : "";
  const name = scalarText(`\${schema.metadata.name}`, metadata.flow);
  return [
    {
      range: headOf(metadata),
      message: `${code(resource.id)} has no \`metadata.name\`, so no instance can create it: kro uses server-side apply${note}.`,
      fixes: unsafeFix(
        "Name it after the instance",
        metadata.entries.has("name") ? undefined : addEntry(metadata, "name", name),
      ),
    },
  ];
}

/** Built-in fields, after their holder's key, that the schema requires and the API server does without. */
const NOT_ENFORCED = new Set([
  "roleRef.apiGroup",
  "httpHeaders.value",
  "sysctls.value",
  "spec.podSelector",
  "spec.limits",
  "spec.serviceName",
  "sleep.seconds",
  "onPodConditions.status",
  "preferredDuringSchedulingIgnoredDuringExecution.preference",
  ".endpoints",
  ".value",
  ".spec",
]);

function isFilledIn({ builtIn }: Template, schema: Schema, path: Path, key: string): boolean {
  const fallback = defaultOf(schema, key);
  if (!builtIn) return fallback !== undefined;
  const holder = path.findLast((step) => typeof step === "string") ?? "";
  // Go's zero values are published as defaults, though they fill in nothing.
  return NOT_ENFORCED.has(`${holder}.${key}`) || (!!fallback && typeof fallback !== "object");
}
