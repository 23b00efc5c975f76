import { check } from "../../cel/checker";
import { evaluate } from "../../cel/evaluator";
import { parse } from "../../cel/parser";
import { celType } from "../../kube/schema/cel-types";
import { memberOf, type Schema } from "../../kube/schema/schema";
import { UNKNOWN_VALUE } from "../../kube/validation/validate";
import type { Path } from "../../yaml/tree";
import { validationEnvironment } from "../library";
import { fromJson } from "../library/from-json";

export interface BrokenRule {
  readonly path: Path;
  readonly rule: string;
}

/**
 * The `validation` rules that the API server would find a new value to break. One that cannot be run passes. A rule
 * that reads `oldSelf` runs only on an update, except that a default is tested as an update of itself.
 */
export function brokenRules(value: unknown, schema: Schema, { isDefault = false } = {}, path: Path = []): BrokenRule[] {
  if (value === undefined || value === null) return [];
  const rules = schema["x-kubernetes-validations"] ?? [];
  const own = rules
    .filter(({ rule }) => isKnown(value) && breaks(value, schema, rule, isDefault ? ["self", "oldSelf"] : ["self"]))
    .map(({ rule }) => ({ path, rule }));
  const inner = Object.entries(typeof value === "object" ? value : {}).flatMap(([key, member]) => {
    const memberSchema = Array.isArray(value) ? schema.items : memberOf(schema, key);
    return memberSchema
      ? brokenRules(member, memberSchema, { isDefault }, [...path, Array.isArray(value) ? Number(key) : key])
      : [];
  });
  return [...own, ...inner];
}

const isKnown = (value: unknown): boolean =>
  value !== UNKNOWN_VALUE && (typeof value !== "object" || Object.values(value ?? {}).every(isKnown));

function breaks(value: unknown, schema: Schema, rule: string, names: readonly string[]): boolean {
  const self = celType(schema, "self", "api-server");
  const { root, errors } = parse(rule);
  const environment = validationEnvironment();
  const checked = check(root, environment, (name) => (names.includes(name) ? self : undefined));
  if (errors.length + checked.errors.length > 0 || checked.type.kind !== "bool") return false;
  const outcome = evaluate({ root, checked, environment }, (name) =>
    names.includes(name) ? fromJson(value, self) : undefined,
  );
  return outcome.ok ? outcome.value === false : outcome.failure.kind !== "limit";
}
