import { regexMatches } from "../../cel/regex";
import { code, count, series } from "../../text/words";
import type { Path } from "../../yaml/tree";
import { memberOf, preservesUnknown, propertyOf, type Schema } from "../schema/schema";
import { breaksForm, FORMATS, QUANTITY } from "./forms";
import { eitherOf, lacking, type Refusal } from "./refusal";
import { identityOf, isMap, isUnknown, own, PartialText, surelyDiffer } from "./unknown";

export function jsonType(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  if (value instanceof PartialText) return "string";
  return typeof value === "bigint" || Number.isInteger(value) ? "integer" : typeof value;
}

const TYPE_WORDS: Readonly<Record<string, string>> = {
  array: "a list",
  object: "a map",
  integer: "an integer",
  null: "null",
};

export const typeWords = (type: string): string => TYPE_WORDS[type] ?? `a ${type}`;

export const admits = (types: readonly string[], type: string): boolean =>
  types.includes(type) || (type === "integer" && types.includes("number"));

/**
 * How a value reaches its schema. `created`: a null field is dropped first. `applied`: server-side apply keeps it.
 * `built-in`: it is decoded into a Go type, which cannot tell an empty value from an absent one.
 * `branch`: the schema is one of `oneOf` and its like, and so says nothing of the fields that it does not name.
 */
export type Reading = "created" | "applied" | "built-in" | "branch";

/** The OpenAPI keywords that `value` breaks. CEL rules are not run. */
export function violations(value: unknown, schema: Schema, path: Path = [], reading: Reading = "created"): Refusal[] {
  const walk = new Walk([...path]);
  walk.judge(value, schema, reading);
  return walk.found;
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
  "podFailurePolicy.rules",
  "dataSource.kind",
  "dataSource.name",
  "preferredDuringSchedulingIgnoredDuringExecution.preference",
  ".endpoints",
  ".revision",
  ".value",
  ".spec",
]);

/** Built-in fields, named likewise, that are pointers in Go or parsed at once, so that `""` does not leave them unset. */
const NEVER_EMPTY = new Set(
  Object.entries({
    metadata: "creationTimestamp deletionTimestamp",
    ports: "appProtocol port",
    rollingUpdate: "maxSurge maxUnavailable",
    scaleDown: "selectPolicy",
    scaleUp: "selectPolicy",
    securityContext: "fsGroupChangePolicy seLinuxChangePolicy supplementalGroupsPolicy",
    spec: `completionMode ingressClassName internalTrafficPolicy ipFamilyPolicy loadBalancerClass managedBy
      maxUnavailable minAvailable podReplacementPolicy preemptionPolicy runtimeClassName timeZone trafficDistribution
      unhealthyPodEvictionPolicy volumeMode`,
    topologySpreadConstraints: "nodeAffinityPolicy nodeTaintsPolicy",
    volumeMounts: "mountPropagation recursiveReadOnly",
  }).flatMap(([holder, keys]) => keys.split(/\s+/).map((key) => `${holder}.${key}`)),
);

class Walk {
  readonly found: Refusal[] = [];
  /** It met an unknown value, so to have found nothing proves nothing. */
  private unsure = false;

  /** One path is reused, and copied only for a refusal. */
  constructor(private readonly path: (string | number)[]) {}

  judge(value: unknown, schema: Schema, reading: Reading): void {
    if (isUnknown(value) || value instanceof PartialText) this.unsure = true;
    if (value === undefined || isUnknown(value)) return;
    if (value === null && (schema.nullable || reading === "built-in")) return;
    const type = jsonType(value);
    const types = type === schema.type ? undefined : typesOf(schema, reading);
    if (types && !admits(types, type)) {
      this.refuse("type", `must be ${series(types.map(typeWords), "or")}, not ${typeWords(type)}`);
      return;
    }
    const before = this.found.length;
    if (Array.isArray(value)) this.list(value, schema, reading);
    else if (isMap(value)) this.map(value, schema, reading);
    else if (value !== null) this.scalar(typeof value === "bigint" ? Number(value) : value, schema, reading);
    if (reading !== "built-in" && value !== null && this.found.length === before) this.branches(value, schema);
  }

  private refuse(cause: Refusal["cause"], message: string, more?: Partial<Refusal>): void {
    this.found.push({ path: [...this.path], cause, message, ...more });
  }

  private descend(step: string | number, value: unknown, schema: Schema, reading: Reading): void {
    this.path.push(step);
    this.judge(value, schema, reading);
    this.path.pop();
  }

  private scalar(value: unknown, schema: Schema, reading: Reading): void {
    if (value === "" && reading === "built-in" && !isQuantity(schema)) {
      const [holder, key] = this.path.filter((step) => typeof step === "string").slice(-2);
      if (NEVER_EMPTY.has(`${holder}.${key}`)) this.refuse("value", "may be left out, but may not be empty");
      return;
    }
    const members = Array.isArray(schema.enum) && schema.enum.length > 0 ? schema.enum : undefined;
    if (members?.every((each) => (value instanceof PartialText ? surelyDiffer(value, each) : each !== value))) {
      this.refuse("value", `must be ${eitherOf(members)}`, {
        allowed: members.filter((each) => typeof each === "string"),
      });
      return;
    }
    const problem = typeof value === "number" ? numberProblem(value, schema) : textProblem(value, schema, reading);
    if (problem) this.refuse("value", problem);
  }

  /** An unknown member may be absent, so it counts towards a minimum only. */
  private size(members: readonly unknown[], least: number | undefined, most: number | undefined, noun: string): void {
    if (least === undefined && most === undefined) return;
    const sure = members.filter((member) => !isUnknown(member)).length;
    if (sure < members.length) this.unsure = true;
    if (least && members.length < least) this.refuse("value", `must have at least ${count(least, noun)}`);
    else if (most !== undefined && sure > most) this.refuse("value", `must have at most ${count(most, noun)}`);
  }

  private list(items: readonly unknown[], schema: Schema, reading: Reading): void {
    this.size(items, schema.minItems, schema.maxItems, "item");
    for (let at = 0; schema.items && at < items.length; at++) {
      if (
        items[at] === null &&
        reading === "built-in" &&
        (schema.items.required || schema["x-kubernetes-list-type"] === "map")
      ) {
        this.refuse("type", "must be a map, not null", { path: [...this.path, at] });
      } else this.descend(at, items[at], schema.items, reading);
    }
    if (items.length > 1) this.repeats(items, schema);
  }

  private repeats(items: readonly unknown[], schema: Schema): void {
    const type = schema["x-kubernetes-list-type"];
    const keys = type === "map" ? (schema["x-kubernetes-list-map-keys"] ?? []) : [];
    if (type !== "set" && keys.length === 0) return;
    const seen = new Map<string, Path>();
    items.forEach((item, at) => {
      const map = isMap(item) ? item : {};
      const fallback = (key: string) => (isMap(item) && propertyOf(schema.items ?? {}, key)?.default) || undefined;
      const parts = (type === "set" ? [item] : keys.map((key) => own(map, key) ?? fallback(key))).map(identityOf);
      if (parts.includes(undefined)) return;
      const identity = JSON.stringify(parts);
      const path = [...this.path, at, ...keys.filter((key) => own(map, key) !== undefined).slice(0, 1)];
      const first = seen.get(identity);
      const what = keys.length > 0 ? `the ${series(keys.map(code))} of an earlier item` : "an earlier item";
      if (first) this.refuse("repeated", `repeats ${what}`, { path, others: [first] });
      else seen.set(identity, path);
    });
  }

  private map(map: Record<string, unknown>, schema: Schema, reading: Reading): void {
    const missing =
      Array.isArray(schema.required) && schema.required.filter((key) => this.lacks(map, key, schema, reading));
    if (missing && missing.length > 0) this.found.push(lacking([...this.path], missing));
    if (schema.minProperties !== undefined || schema.maxProperties !== undefined) {
      const kept = Object.values(map).filter((member) => member !== null || reading !== "created");
      this.size(kept, schema.minProperties, schema.maxProperties, "key");
    }
    const open = schema.incomplete || preservesUnknown(schema) || schema.additionalProperties === true;
    const closed = !open && reading !== "branch" && (reading === "created" || schema.properties);
    for (const name of Object.keys(map)) {
      const [value, member] = [map[name], memberOf(schema, name)];
      // Object metadata is a Go type wherever it stands.
      const inner = name === "metadata" && member?.properties?.managedFields ? "built-in" : reading;
      if (member && (value !== null || reading !== "created")) this.descend(name, value, member, inner);
      else if (!member && closed && value !== undefined && !(isUnknown(value) && reading !== "created")) {
        this.refuse("unknown-field", "is not a declared field", {
          path: [...this.path, name],
          allowed: schema.properties && Object.keys(schema.properties),
          inKey: true,
        });
      }
    }
  }

  private lacks(map: Record<string, unknown>, key: string, schema: Schema, reading: Reading): boolean {
    const value = own(map, key);
    if (isUnknown(value)) this.unsure = true;
    if (value === null && reading !== "built-in") return reading === "created" && !propertyOf(schema, key)?.nullable;
    if (reading !== "built-in") return value === undefined;
    if (value !== undefined && value !== null && value !== "") return false;
    const holder = this.path.findLast((step) => typeof step === "string") ?? "";
    const fallback = propertyOf(schema, key)?.default;
    // Go's zero values are published as defaults, though they fill in nothing.
    return !NOT_ENFORCED.has(`${holder}.${key}`) && (!fallback || typeof fallback === "object");
  }

  private branches(value: unknown, { allOf, anyOf, oneOf, not }: Schema): void {
    for (const branch of allOf ?? []) this.judge(value, branch, "branch");
    for (const choices of [anyOf, oneOf]) {
      if (!choices?.length) continue;
      const tried = choices.map((choice) => this.attempt(value, choice));
      const keys =
        choices.every(({ required }) => required?.length === 1) && choices.flatMap(({ required = [] }) => required);
      if (tried.every(({ found }) => found.length > 0)) {
        const reasons = tried.flatMap(({ found }) => found.slice(0, 1));
        const onlyMissing = reasons.every(({ missing, path }) => missing && path.length === 0);
        if (keys && onlyMissing) this.refuse("missing", `lacks ${eitherOf([...new Set(keys)])}`);
        else this.refuse(isMap(value) ? "conflict" : "value", "fits none of the forms that its schema allows");
      } else if (choices === oneOf && tried.filter((walk) => walk.passed).length > 1) {
        this.refuse(
          "conflict",
          keys ? `may have only one of ${eitherOf(keys)}` : "fits more than one of the forms that its schema allows",
        );
      }
    }
    if (not && this.attempt(value, not).passed) {
      this.refuse(
        "conflict",
        not.required ? `may not have ${series(not.required.map(code))}` : "has a form that its schema forbids",
      );
    }
  }

  private attempt(value: unknown, branch: Schema): Walk {
    const walk = new Walk([]);
    walk.judge(value, branch, "branch");
    // Our formats let more pass than the API server's.
    if (branch.format) walk.unsure = true;
    this.unsure ||= walk.unsure;
    return walk;
  }

  private get passed(): boolean {
    return this.found.length === 0 && !this.unsure;
  }
}

const isQuantity = ({ oneOf }: Schema): boolean => oneOf?.[1]?.type === "number";

function typesOf(schema: Schema, reading: Reading): string[] | undefined {
  if (schema["x-kubernetes-int-or-string"]) return ["integer", "string"];
  if (schema.type) return [schema.type];
  return reading === "built-in" ? schema.oneOf?.flatMap(({ type }) => type ?? []) : undefined;
}

function numberProblem(value: number, schema: Schema): string | undefined {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = schema;
  if (minimum !== undefined && (exclusiveMinimum ? value <= minimum : value < minimum))
    return `must be ${exclusiveMinimum ? "more than" : "at least"} ${minimum}`;
  if (maximum !== undefined && (exclusiveMaximum ? value >= maximum : value > maximum))
    return `must be ${exclusiveMaximum ? "less than" : "at most"} ${maximum}`;
  const times = multipleOf ? value / multipleOf : 0;
  return Math.abs(times - Math.round(times)) > 1e-9 * Math.abs(times)
    ? `must be a multiple of ${multipleOf}`
    : undefined;
}

function textProblem(value: unknown, schema: Schema, reading: Reading): string | undefined {
  const text = value instanceof PartialText ? value.pieces.join("") : value;
  if (typeof text !== "string") return undefined;
  const { minLength, maxLength, pattern, matcher } = schema;
  const length = minLength === undefined && maxLength === undefined ? 0 : [...text].length;
  if (maxLength !== undefined && length > maxLength) return `must have at most ${count(maxLength, "character")}`;
  if (text === value) {
    if (minLength && length < minLength) return `must have at least ${count(minLength, "character")}`;
    // A CRD may have a key called `matcher` too.
    const matches = pattern && (matcher instanceof RegExp ? matcher.test(text) : regexMatches(pattern, text));
    if (pattern && matches === false) return `must match ${code(pattern)}`;
  }
  const form = reading === "built-in" && isQuantity(schema) ? QUANTITY : FORMATS.get(schema.format);
  return form && breaksForm(value, form) ? `must be ${form.words}` : undefined;
}
