import { usedDeclarations, type WrittenMarker } from "../../kro/read/simpleschema/build";
import { propertyOf, type Schema } from "../../kube/schema/schema";
import { advice, code, nearest } from "../../text/words";
import type { Report, Rule } from "../rule";
import { partOf } from "./shared/strings";

export const invalidListType: Rule = {
  id: "schema/invalid-list-type",
  severity: "error",
  summary: "`listType`, `listMapKey` or `uniqueItems` does not suit the list's items.",
  check: {
    *rgd({ simpleSchema }) {
      const used = usedDeclarations(simpleSchema);
      const troubled = new Set(simpleSchema.problems.map((problem) => "scalar" in problem && problem.scalar));
      for (const declaration of simpleSchema.declarations.values()) {
        const { schema, markers } = declaration;
        const keys = markers.filter(({ marker }) => marker.key.text === "listMapKey");
        const kind = markers.findLast(({ marker }) => ["listType", "uniqueItems"].includes(marker.key.text));
        const type = schema["x-kubernetes-list-type"];
        if (markers.some(({ scalar }) => troubled.has(scalar))) continue;
        if (keys[0] && type !== "map") yield at(keys[0], "`listMapKey` needs `listType=map`.");
        else if (kind && schema.items?.type && used.has(declaration)) yield* unsuited(type, schema.items, kind, keys);
      }
    },
  },
};

const at = ({ scalar, marker }: WrittenMarker, message: string): Report => ({ range: partOf(scalar, marker), message });

function* unsuited(
  type: string | undefined,
  items: Schema,
  kind: WrittenMarker,
  keys: WrittenMarker[],
): Generator<Report> {
  const nestedType = items["x-kubernetes-list-type"] ?? "atomic";
  if (type === "set" && (items.type === "object" || nestedType !== "atomic")) {
    yield at(
      kind,
      "The API server allows only plain values in a set. For objects, use `listType=map` with a `listMapKey`.",
    );
  }
  if (type !== "map") return;
  if (items.type !== "object") yield at(kind, "`listType=map` needs a list of objects.");
  else if (keys.length === 0) yield at(kind, "`listType=map` needs a `listMapKey`.");
  else {
    for (const key of keys) {
      const problem = keyProblem(items, key.marker.value.text);
      if (problem) yield at(key, problem);
    }
  }
}

function keyProblem(items: Schema, name: string): string | undefined {
  const field = propertyOf(items, name);
  const fields = Object.keys(items.properties ?? {});
  if (!field)
    return items.incomplete
      ? undefined
      : `The items have no field ${code(name)}.${advice(nearest(name, fields), fields, "fields")}`;
  if (field.type === "object" || field.type === "array")
    return `A list's key must be a plain value, and ${code(name)} is not.`;
  const present = field.default !== undefined || items.required?.includes(name);
  return present ? undefined : `A list's key must always be there: give ${code(name)} \`required=true\` or a default.`;
}
