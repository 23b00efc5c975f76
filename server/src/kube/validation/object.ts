import type { Path } from "../../yaml/tree";
import type { Gvk } from "../gvk";
import { withDefaults } from "../schema/defaults";
import type { Schema } from "../schema/schema";
import { PartialText, UNKNOWN_VALUE } from "./unknown";
import { violations } from "./validate";

export interface Refusal {
  readonly path: Path;
  readonly cause: "missing" | "value" | "type" | "unknown-field" | "repeated" | "rule" | "conflict";
  /** The rest of a sentence whose subject is the value at `path`. */
  readonly message: string;
  /** Other fields that take part, such as the selector that a label misses. */
  readonly others?: readonly Path[];
}

/** Why the API server would refuse a server-side apply that creates `object`. */
export function refusalsOf(object: unknown, _gvk: Gvk, schema: Schema | undefined): Refusal[] {
  if (!schema) return [];
  return violations(withDefaults(plain(object), schema), schema)
    .filter(({ path }) => path[0] !== "status")
    .map(({ path, keyword, message }) => ({
      path,
      message,
      cause: keyword === "required" ? "missing" : keyword === "type" || keyword === "unknown-field" ? keyword : "value",
    }));
}

function plain(value: unknown): unknown {
  if (value instanceof PartialText) return UNKNOWN_VALUE;
  if (typeof value === "bigint") return Number(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(plain);
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, plain(member)]));
}
