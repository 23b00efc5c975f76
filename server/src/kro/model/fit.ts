import { celName, isCelKeyword } from "../../cel/property-names";
import { DYN, type StructType, type Type, UNKNOWN } from "../../cel/types";
import { celType } from "../../kube/schema/cel-types";
import { memberOf, propertyOf, type Schema } from "../../kube/schema/schema";
import { code } from "../../text/words";
import { type Path, pathText } from "../../yaml/tree";
import { describeType } from "./type-words";

/** What a template field takes from an expression. */
export interface Expectation {
  readonly type: Type;
  readonly schema: Schema | undefined;
  /** kro finds a struct by its path, and takes any value for one that it cannot find that way. */
  readonly comparesStructs: boolean;
}

export function expectationAt(root: Schema | undefined, path: Path, collection: boolean): Expectation {
  let schema = root;
  let comparesStructs = !collection;
  let incomplete = !root;
  for (const step of path) {
    incomplete ||= schema?.incomplete ?? false;
    if (typeof step === "number") schema = schema?.items;
    else {
      comparesStructs &&= !!schema && !!propertyOf(schema, step);
      schema = schema && memberOf(schema, step);
    }
  }
  // Most fields take a scalar, which has no name and holds no struct.
  const isScalar = schema?.type !== "object" && schema?.type !== "array";
  comparesStructs &&= isScalar || path.every((step) => typeof step === "number" || isSpelledAsItIs(step));
  const type = schema ? (celType(schema, isScalar ? "" : pathText(path)) ?? DYN) : incomplete ? UNKNOWN : DYN;
  return { type, schema, comparesStructs };
}

const isSpelledAsItIs = (name: string): boolean => celName(name) === name && !isCelKeyword(name);

/** Why a result does not fit. `detail` is present when the two types alone do not show it. */
export interface Misfit {
  readonly detail?: string;
}

const anything = ({ kind }: Type): boolean => kind === "dyn" || kind === "unknown";

// Recursive schemas would otherwise be compared for ever.
const DEEPEST = 24;

/** kro's test of an expression's result against its field, gaps and all. */
export function misfit(result: Type, field: Type, comparesStructs: boolean, depth = 0): Misfit | undefined {
  if (anything(result) || anything(field) || depth > DEEPEST) return undefined;
  const inner = (from: Type, to: Type) => misfit(from, to, comparesStructs, depth + 1);
  if (result.kind === "optional") return inner(result.value, field);
  if (field.kind === "list") {
    // kro compares only the first type parameter, so a map passes for a list of its keys.
    const first = result.kind === "list" ? result.element : result.kind === "map" ? result.key : undefined;
    return first ? inner(first, field.element) : {};
  }
  if (field.kind === "map") {
    if (result.kind === "map") return inner(result.key, field.key) ?? inner(result.value, field.value);
    // Kubernetes declares its quantity, URL and version as structs, in which kro finds no field to object to.
    if (result.kind === "opaque" && result.name.startsWith("kubernetes.")) return undefined;
    if (result.kind !== "struct") return {};
    const clash = fieldsOf(result).find(([, each]) => inner(each, field.value));
    return clash && { detail: `Its field ${code(clash[0])} is ${describeType(clash[1])}.` };
  }
  if (field.kind !== "struct") return result.kind === field.kind ? undefined : {};
  if (!comparesStructs) return undefined;
  if (result.kind === "map") return mapMisfit(result.key, result.value, field, inner);
  return result.kind === "struct" && !field.open ? structMisfit(result, field, inner) : undefined;
}

type Compare = (from: Type, to: Type) => Misfit | undefined;

const fieldsOf = (struct: StructType): [string, Type][] =>
  struct.fieldNames().map((name) => [name, struct.field(name) ?? UNKNOWN]);

function mapMisfit(key: Type, value: Type, struct: StructType, compare: Compare): Misfit | undefined {
  if (key.kind !== "string" && key.kind !== "unknown")
    return { detail: "kro needs a map whose keys are known to be strings." };
  const clash = fieldsOf(struct).find(([, type]) => compare(value, type));
  return (
    clash && {
      detail:
        "kro tests a map's value type against every field of the object, whatever its keys, " +
        `and ${code(clash[0])} is ${describeType(clash[1])}.`,
    }
  );
}

function structMisfit(result: StructType, struct: StructType, compare: Compare): Misfit | undefined {
  for (const [name, type] of fieldsOf(result)) {
    const wanted = struct.field(name);
    if (!wanted) return { detail: `It has a field ${code(name)}, which ${code(struct.name)} lacks.` };
    const inner = compare(type, wanted);
    if (inner) {
      return {
        detail: inner.detail ?? `Its field ${code(name)} is ${describeType(type)}, not ${describeType(wanted)}.`,
      };
    }
  }
  return undefined;
}
