import { isCelKeyword } from "../../cel/property-names";
import type { Type } from "../../cel/types";
import type { Schema } from "../../kube/schema/schema";
import { ANY, SCALARS } from "../model/instance-kind";

// Bounds the copying of a recursive schema.
const DEEPEST = 32;

/**
 * The schema that kro writes for a status field of this type (pkg/graph/schema/conversion_cel_type.go). It is coarser
 * than the one that checks use: within a struct, times are free-form and names stay escaped as in CEL.
 */
export function publishedType(type: Type, inStruct = false, depth = 0): Schema {
  const inner = (each: Type | undefined, within = inStruct) =>
    each && depth < DEEPEST ? publishedType(each, within, depth + 1) : ANY;
  // Kubernetes declares URLs and quantities as structs, whose fields kro does not find.
  if (type.kind === "opaque" && type.name.startsWith("kubernetes."))
    return { type: "object", additionalProperties: true };
  switch (type.kind) {
    case "list":
      return { type: "array", items: inner(type.element) };
    case "map":
      return { type: "object", additionalProperties: inner(type.value) };
    case "struct": {
      const fields = type
        .fieldNames()
        .map((name) => [isCelKeyword(name) ? `__${name}__` : name, inner(type.field(name), true)]);
      return { type: "object", properties: Object.fromEntries(fields) };
    }
    case "timestamp":
      return inStruct ? ANY : { ...SCALARS.timestamp, description: "Timestamp representing a creation time" };
    case "null":
      return { ...ANY, description: "null type - any value allowed" };
    case "dyn":
    case "parameter":
      return ANY;
    default:
      return SCALARS[type.kind] ?? (inStruct ? ANY : { ...ANY, description: `unknown CEL type: ${goName(type)}` });
  }
}

const GO_NAMES: Partial<Record<Type["kind"], string>> = {
  duration: "google.protobuf.Duration",
  timestamp: "google.protobuf.Timestamp",
  null: "null_type",
  unknown: "dyn",
  parameter: "dyn",
};

/** A type as cel-go prints it. */
function goName(type: Type): string {
  if (type.kind === "optional") return `optional_type(${goName(type.value)})`;
  if (type.kind === "list") return `list(${goName(type.element)})`;
  if (type.kind === "map") return `map(${goName(type.key)}, ${goName(type.value)})`;
  if (type.kind === "struct") return `__type_${type.name.replaceAll("[]", ".@idx")}`;
  return type.kind === "opaque" ? type.name : (GO_NAMES[type.kind] ?? type.kind);
}
