import type { Schema } from "../kube/schema/schema";
import { admits, jsonType } from "../kube/validation/validate";

/** The types that a field takes. There are none when its schema does not say. */
export function typesOf(schema: Schema | undefined): string[] {
  if (schema?.["x-kubernetes-int-or-string"]) return ["integer", "string"];
  if (schema?.type) return [schema.type];
  return (schema?.oneOf ?? schema?.anyOf ?? []).flatMap(({ type }) => type ?? []);
}

/** A scalar as the provider sends it. Terraform converts between strings, numbers and booleans; kro never does. */
export function converted(value: unknown, types: readonly string[]): unknown {
  const fits = admits(types, jsonType(value));
  if (typeof value !== "string") return !fits && types.includes("string") ? String(value) : value;
  // Even where a string would do: the provider sends a port of "8080" as a number.
  if (types.includes("integer") && /^[-+]?\d+$/.test(value) && Number.isSafeInteger(Number(value)))
    return Number(value);
  if (fits) return value;
  if (types.includes("boolean") && /^(true|false|1|0)$/.test(value)) return value === "true" || value === "1";
  return types.includes("number") && /^[-+]?\d*\.?\d+(e[-+]?\d+)?$/i.test(value) ? Number(value) : value;
}
