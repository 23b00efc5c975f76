import { createHash } from "node:crypto";
import { fail, type Outcome, spend, spendOnText } from "../../cel/evaluation/failure";
import { fromJson } from "../../cel/evaluation/from-json";
import { type Implementations, when } from "../../cel/evaluation/implementation";
import { Unpredictable } from "../../cel/evaluation/pending";
import {
  type CelMap,
  EntryMap,
  isAny,
  isInt,
  isList,
  isMap,
  isString,
  type List,
  type Value,
} from "../../cel/evaluation/values";
import { evaluate, type Program } from "../../cel/evaluator";
import { conditions, Runtime } from "./conditions";
import { asProtobufWrites, marshal, Omitted } from "./to-json";

/** Evaluates with kro's libraries, and supplies `runtime`. Values come from `fromJson` and go to `toJson`. */
export function evaluateInKro(program: Program, variable: (name: string) => Value | undefined): Outcome<Value> {
  return evaluate(program, (name) => (name === "runtime" ? new Runtime() : variable(name)), IMPLEMENTATIONS);
}

const digest = (algorithm: string, text: string) => createHash(algorithm).update(text).digest();

/** kro draws eight characters from the seed's hash and then reads it again, so a longer string repeats. */
function seededString(length: bigint, seed: string): string {
  if (length <= 0n) fail("The length of a seeded string must be positive.");
  spendOnText(Number(length));
  const hash = digest("sha256", seed);
  const cycle = Array.from({ length: 8 }, (_, at) => (hash.readUInt32BE(4 * at) % 36).toString(36));
  return "".padEnd(Number(length), cycle.join(""));
}

function seededInt(min: bigint, max: bigint, seed: string): bigint {
  if (min >= max) fail("The `min` of a seeded int must be less than its `max`.");
  return min + (digest("sha256", seed).readBigUInt64BE() % (max - min));
}

function fnv64a(text: string): Uint8Array {
  spend(text.length);
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return Buffer.from(hash.toString(16).padStart(16, "0"), "hex");
}

function deepMerge(base: CelMap, other: CelMap): CelMap {
  if (other.size === 0 || base.size === 0) return other.size === 0 ? base : other;
  const merged = new EntryMap(base.entries());
  for (const [key, value] of other.entries()) {
    const before = merged.get(key) ?? null;
    merged.set(key, isMap(before) && isMap(value) ? deepMerge(before, value) : value);
  }
  return merged;
}

/** Go reads every number as a double. */
function unmarshal(text: string): Value {
  const revive = (_: string, json: unknown): Value => {
    spend(1);
    if (typeof json === "number") return Number.isFinite(json) ? json : fail("A number in the JSON is too large.");
    if (Array.isArray(json)) return json;
    return json && typeof json === "object" ? new EntryMap(Object.entries(json)) : fromJson(json);
  };
  try {
    return JSON.parse(text, revive);
  } catch (error) {
    if (error instanceof SyntaxError) return fail("The string is not JSON.");
    throw error;
  }
}

function spliced(list: List, index: bigint, removed: number, ...inserted: Value[]): List {
  if (index < 0n || index > list.length - removed) fail(`A list of ${list.length} cannot be edited at index ${index}.`);
  return list.toSpliced(Number(index), removed, ...inserted);
}

const IMPLEMENTATIONS: Implementations = {
  ...conditions,
  "simpleschema.toOpenAPI": [
    () => {
      throw new Unpredictable();
    },
  ],
  omit: [() => new Omitted()],
  "random.seededString": [when([isInt, isString], seededString)],
  "random.seededInt": [when([isInt, isInt, isString], seededInt)],
  "hash.fnv64a": [when([isString], fnv64a)],
  "hash.sha256": [when([isString], (text) => digest("sha256", text))],
  "hash.md5": [when([isString], (text) => digest("md5", text))],
  "json.marshal": [when([isAny], marshal)],
  "json.encode": [when([isAny], (value) => marshal(asProtobufWrites(value)))],
  "json.unmarshal": [when([isString], unmarshal)],
  merge: [when([isMap, isMap], (base, other) => new EntryMap([...base.entries(), ...other.entries()]))],
  deepMerge: [when([isMap, isMap], deepMerge)],
  "lists.setAtIndex": [when([isList, isInt, isAny], (list, index, value) => spliced(list, index, 1, value))],
  "lists.insertAtIndex": [when([isList, isInt, isAny], (list, index, value) => spliced(list, index, 0, value))],
  "lists.removeAtIndex": [when([isList, isInt], (list, index) => spliced(list, index, 1))],
};
