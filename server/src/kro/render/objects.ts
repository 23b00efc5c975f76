import { fromJson, JsonMap } from "../../cel/evaluation/from-json";
import { MORE_KEY, Pending } from "../../cel/evaluation/pending";
import { isList, isOptional, type Value } from "../../cel/evaluation/values";
import { setOwn } from "../../kube/validation/unknown";
import { code } from "../../text/words";
import { type Node, type Path, pathText } from "../../yaml/tree";
import { OMIT } from "../library/to-json";
import type { TypedGraph } from "../model/typed-graph";
import type { Field, GraphNode } from "../read/node";
import { asData, type Data, exactScalar, exactValue, isData, mapValues, metadataOf } from "./data";
import type { Evaluation, Variable } from "./evaluation";
import { UNKNOWN_VARIABLE } from "./evaluation";
import { halt } from "./halt";
import { SecretValue } from "./secrets";

/** kro's default for `--rgd-max-collection-size`. */
const LARGEST_COLLECTION = 1000;

/**
 * A resource's body with its expressions filled in: once, or once for each member of a collection. In a partial rendering,
 * one member stands for those of a list that is not known, and `onUnknown` is called.
 */
export function expand(graph: TypedGraph, resource: GraphNode, evaluation: Evaluation, onUnknown = () => {}): Data[] {
  const iterators = new Set(resource.iterators.map(({ name }) => name));
  const varies = ({ expressions }: Field) =>
    iterators.size > 0 &&
    expressions.some((expression) => graph.checked(expression).free.some(({ name }) => iterators.has(name)));
  const { emitted } = graph.source;
  const fields = emitted ? resource.bodyFields.filter(isPlaced) : resource.bodyFields;
  const varying = fields.filter(varies);
  // kro evaluates these first, so even an empty collection waits for them.
  const shared = valuesOf(
    fields.filter((field) => !varies(field)),
    evaluation,
  );
  return combinations(resource, evaluation, onUnknown).map((variables) => {
    const own = varying.length > 0 ? valuesOf(varying, evaluation.with(variables)) : undefined;
    let omits = false;
    const body = exactValue(resource.body, (scalar) => {
      const values = own?.has(scalar) ? own : shared;
      const value = values.has(scalar) ? values.get(scalar) : exactScalar(scalar);
      omits ||= value === OMIT;
      return value;
    });
    const whole = asData(omits ? withoutOmitted(body) : body);
    return emitted ? withSomeName(asData(withoutUnplaced(whole))) : whole;
  });
}

const isPlaced = ({ path }: Field): boolean => !path.includes(MORE_KEY) || path.at(-1) === 0;

/** One pending value stands for all the keys that a composition's map may have besides. */
function withoutUnplaced(value: unknown, key?: string): unknown {
  if (Array.isArray(value)) return key === MORE_KEY ? value[0] : value.map((item) => withoutUnplaced(item));
  return isData(value) ? mapValues(value, withoutUnplaced) : value;
}

/** The name may be among what is not known. */
function withSomeName(object: Data): Data {
  const { metadata = object[MORE_KEY] } = object;
  const known = metadata instanceof Pending ? { [MORE_KEY]: metadata } : asData(metadata);
  return known[MORE_KEY] ? { ...object, metadata: { name: known[MORE_KEY], ...known } } : object;
}

function valuesOf(fields: readonly Field[], evaluation: Evaluation): Map<Node, unknown> {
  const values = new Map<Node, unknown>();
  for (const field of fields) values.set(field.scalar, fieldValue(field, evaluation));
  return values;
}

export function fieldValue(field: Field, evaluation: Evaluation): unknown {
  const value = withoutOmitted(evaluation.partial(field));
  return value !== OMIT && evaluation.readsSecret(field) ? new SecretValue(value) : value;
}

export function withoutOmitted(value: unknown): unknown {
  if (Array.isArray(value)) return value.filter((item) => item !== OMIT).map(withoutOmitted);
  if (!isData(value)) return value;
  const kept = {};
  for (const key of Object.keys(value)) if (value[key] !== OMIT) setOwn(kept, key, withoutOmitted(value[key]));
  return kept;
}

/** The values of the iterators for each member. The last iterator changes fastest. */
export function combinations(
  { iterators }: GraphNode,
  evaluation: Evaluation,
  onUnknown: () => void,
): Map<string, Variable>[] {
  const dimensions: [string, Variable][][] = [];
  for (const { name, field } of iterators) {
    const given = field && evaluation.tolerating(() => evaluation.value(field));
    if (field && given === undefined) {
      onUnknown();
      dimensions.push([[name, UNKNOWN_VARIABLE]]);
      continue;
    }
    const list = given !== undefined && isOptional(given) ? given.value : given;
    if (!field || !list || !isList(list)) return halt("failed", `The iterator ${code(name)} is not given a list.`);
    if (list.length === 0) return [];
    const secrets: Path[] = evaluation.readsSecret(field) ? [[]] : [];
    dimensions.push(list.map((item) => [name, { value: () => untyped(item), secrets }]));
  }
  const size = dimensions.reduce((product, { length }) => product * length, 1);
  if (size > LARGEST_COLLECTION) {
    halt("failed", `It has ${size} members, and kro allows ${LARGEST_COLLECTION} unless it is told otherwise.`);
  }
  return dimensions
    .reduce<[string, Variable][][]>((rows, items) => rows.flatMap((row) => items.map((item) => [...row, item])), [[]])
    .map((row) => new Map(row));
}

/** kro hands an iterator its element as plain JSON, without the schema. */
const untyped = (item: Value): Value => (item instanceof JsonMap ? fromJson(item.source) : item);

const plain = (value: unknown): unknown => (value instanceof SecretValue ? value.value : value);

const isText = (value: unknown): boolean => typeof value === "string" || value instanceof Pending;

/** The object with the namespace that kro fills in. */
export function placed(object: Data, namespaced: boolean, instanceNamespace: unknown): Data {
  const metadata = metadataOf(object);
  for (const key of ["name", "namespace"]) {
    const value = plain(metadata[key]) ?? "";
    if (!isText(value)) halt("failed", `${code(pathText(["metadata", key]))} is not a string.`);
  }
  if (!plain(metadata.name)) halt("failed", "It has no `metadata.name`.");
  if (!namespaced || plain(metadata.namespace)) return object;
  if (!instanceNamespace) halt("failed", "It needs a `metadata.namespace`, because the instance has none to give it.");
  return { ...object, metadata: { ...metadata, namespace: instanceNamespace } };
}

/** As it adds its own labels, kro reads a null value as empty, and loses them all if a value is of another type. */
export function relabelled(object: Data, onLoss: () => void): Data {
  const { labels, ...metadata } = metadataOf(object);
  if (labels === null) return { ...object, metadata };
  if (!isData(labels)) return object;
  const entries = Object.entries(labels).map(([key, value]) => [key, value ?? ""]);
  if (entries.every(([, value]) => isText(plain(value)))) {
    return { ...object, metadata: { ...metadataOf(object), labels: Object.fromEntries(entries) } };
  }
  onLoss();
  return { ...object, metadata };
}
