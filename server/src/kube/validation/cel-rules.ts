import { check } from "../../cel/checker";
import { createEnvironment, type Environment } from "../../cel/environment";
import { fromJson } from "../../cel/evaluation/from-json";
import { Pending } from "../../cel/evaluation/pending";
import { Optional } from "../../cel/evaluation/values";
import { evaluate } from "../../cel/evaluator";
import { VALIDATION_LIBRARIES } from "../../cel/libraries/validation";
import { parse } from "../../cel/parser";
import { optionalOf } from "../../cel/types";
import { memo } from "../../text/memo";
import { code } from "../../text/words";
import type { Path } from "../../yaml/tree";
import { celType } from "../schema/cel-types";
import { memberOf, type Schema } from "../schema/schema";
import type { Refusal } from "./refusal";
import { isMap, isUnknown, PartialText, UNKNOWN_VALUE } from "./unknown";

let environment: Environment | undefined;

/** The CEL in which the API server compiles a schema's rules. The caller supplies `self` and `oldSelf`. */
export function validationEnvironment(): Environment {
  environment ??= createEnvironment(VALIDATION_LIBRARIES);
  return environment;
}

/** A rule that we cannot compile is left out, and so passes. */
const compiled = memo((schema: Schema) => {
  const self = celType(schema, "self", "api-server");
  const environment = validationEnvironment();
  return (schema["x-kubernetes-validations"] ?? []).flatMap((validation) => {
    if (!self || typeof validation?.rule !== "string") return [];
    const { root, errors } = parse(validation.rule);
    const oldSelf = validation.optionalOldSelf ? optionalOf(self) : self;
    const checked = check(root, environment, (name) =>
      name === "self" ? self : name === "oldSelf" ? oldSelf : undefined,
    );
    if (errors.length + checked.errors.length > 0 || checked.type.kind !== "bool") return [];
    const onUpdateOnly = !validation.optionalOldSelf && checked.free.some(({ name }) => name === "oldSelf");
    return { ...validation, self, onUpdateOnly, program: { root, checked, environment } };
  });
});

/**
 * The `x-kubernetes-validations` that the API server would find a new value to break. A rule that reads `oldSelf`
 * runs only on an update, except that a default is tested as an update of itself.
 */
export function brokenRules(value: unknown, schema: Schema, { isDefault = false } = {}, start: Path = []) {
  const found: (Refusal & { readonly rule: string })[] = [];
  const path = [...start];
  const descend = (part: unknown, partSchema: Schema): void => {
    if (part === undefined || part === null || isUnknown(part)) return;
    if (Array.isArray(partSchema["x-kubernetes-validations"])) {
      for (const { rule, message } of brokenAt(part, partSchema, isDefault)) {
        const words = typeof message === "string" ? `(${message.replace(/\s+/g, " ").trim()})` : code(rule);
        found.push({ path: [...path], cause: "rule", rule, message: `fails ${message ? "a" : "the"} rule ${words}` });
      }
    }
    if (typeof part !== "object") return;
    for (const [step, member] of Array.isArray(part) ? part.entries() : isMap(part) ? Object.entries(part) : []) {
      const inner = typeof step === "number" ? partSchema.items : memberOf(partSchema, step);
      if (!inner) continue;
      path.push(step);
      descend(member, inner);
      path.pop();
    }
  };
  descend(value, schema);
  return found;
}

function brokenAt(value: unknown, schema: Schema, isDefault: boolean) {
  const json = readable(value, schema);
  return compiled(schema).filter(({ program, self, onUpdateOnly, optionalOldSelf }) => {
    if (onUpdateOnly && !isDefault) return false;
    const outcome = evaluate(program, (name) => {
      if (name !== "oldSelf") return name === "self" ? fromJson(json, self) : undefined;
      return optionalOldSelf ? new Optional(isDefault ? fromJson(json, self) : undefined) : fromJson(json, self);
    });
    // An error may be one that an unknown value would have outweighed.
    return outcome.ok ? outcome.value === false : outcome.failure.kind !== "limit" && isKnown(value);
  });
}

const isKnown = (value: unknown): boolean =>
  Array.isArray(value) || isMap(value)
    ? Object.values(value).every(isKnown)
    : !isUnknown(value) && !(value instanceof PartialText);

/** A copy in which to read an unknown stops the evaluation. A map that may lose a key has no known size either. */
function readable(value: unknown, schema: Schema = {}): unknown {
  if (isUnknown(value) || value instanceof PartialText) return new Pending([]);
  if (Array.isArray(value)) return value.map((item) => readable(item, schema.items));
  if (!isMap(value)) return value;
  if (!schema.properties && Object.values(value).includes(UNKNOWN_VALUE)) return new Pending([]);
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [key, readable(member, memberOf(schema, key))]),
  );
}
