import { fromJson } from "../../cel/evaluation/from-json";
import { Pending, Unpredictable } from "../../cel/evaluation/pending";
import { CelMap, isList, isMap, type Value } from "../../cel/evaluation/values";
import { propertyName } from "../../cel/property-names";
import type { Type } from "../../cel/types";
import { withDefaults } from "../../kube/schema/defaults";
import { memberOf, propertyOf, type Schema } from "../../kube/schema/schema";
import type { TypedGraph } from "../model/typed-graph";
import type { GraphNode } from "../read/node";
import { asData, type Data, mapValues, metadataOf } from "./data";

/** What a cluster may add to one map of an object. */
interface Gaps {
  readonly mayGain: (key: string) => boolean;
  /** Whether it can still be read as a whole. */
  readonly copyable?: boolean;
  readonly within?: (key: string) => Gaps | undefined;
}

/** Where a key may yet appear, not even `has()` and `.?` get an answer, so no fallback passes for the real value. */
class GappedMap extends CelMap {
  constructor(
    private readonly known: CelMap,
    private readonly gaps: Gaps,
  ) {
    super();
  }

  get size(): number {
    return this.#whole().size;
  }

  entries(): Iterable<readonly [Value, Value]> {
    return this.#whole().entries();
  }

  override has(key: Value): boolean {
    return this.known.has(key) || super.has(key);
  }

  get(key: Value): Value | undefined {
    const value = this.known.get(key);
    if (value !== undefined) return gapped(value, this.gaps.within?.(String(key)));
    if (this.gaps.mayGain(String(key))) throw new Unpredictable();
    return undefined;
  }

  #whole(): CelMap {
    if (!this.gaps.copyable) throw new Unpredictable();
    return this.known;
  }
}

function gapped(value: Value, gaps: Gaps | undefined): Value {
  if (gaps && isList(value)) return value.map((item) => gapped(item, gaps));
  return gaps && isMap(value) ? new GappedMap(value, gaps) : value;
}

/** Output leaves out the labels that kro stamps, so a copy of the map does too. */
const STAMPED: Gaps = {
  mayGain: (key) => /^(kro\.run\/|applyset\.kubernetes\.io\/|app\.kubernetes\.io\/managed-by$)/.test(key),
  copyable: true,
};

const SET_BY_SERVER = [
  "name",
  "uid",
  "resourceVersion",
  "generation",
  "creationTimestamp",
  "managedFields",
  "finalizers",
];

const METADATA: Gaps = {
  mayGain: (key) => SET_BY_SERVER.includes(key),
  within: (key) => (key === "labels" ? STAMPED : undefined),
};

/** The defaults of a built-in kind are in no schema, so any struct may gain a field. Maps and selectors do not. */
function hiddenDefaults(schema: Schema | undefined): Gaps | undefined {
  if (schema?.items) return hiddenDefaults(schema.items);
  if (schema && (typeof schema.additionalProperties === "object" || propertyOf(schema, "matchLabels")))
    return undefined;
  return { mayGain: () => true, within: (key) => hiddenDefaults(schema && memberOf(schema, propertyName(key))) };
}

/** kro labels every instance and all that it applies, so the map is always there. */
const labelled = (object: Data): Data => ({ ...object, metadata: { labels: {}, ...metadataOf(object) } });

/** `schema`, for an instance that no cluster has stored. */
export function predictedInstance(instance: Data, type: Type | undefined): Value {
  const gaps: Gaps = { mayGain: () => false, within: (key) => (key === "metadata" ? METADATA : undefined) };
  return gapped(fromJson(labelled(instance), type), gaps);
}

/** The schema of a custom resource, which holds all its defaults. */
function customSchema(graph: TypedGraph, resource: GraphNode): Schema | undefined {
  const definition = graph.definitionOf(resource);
  return definition && !graph.catalog.bundled.schema(definition.gvk) ? definition.schema : undefined;
}

/** What is certain to be in an object once it has been applied. */
export function asStored(graph: TypedGraph, resource: GraphNode, applied: Data): Data {
  const schema = customSchema(graph, resource);
  const { status: _, ...stored } = schema ? asData(withDefaults(applied, schema)) : applied;
  const object = labelled({ ...stored, metadata: applied.metadata });
  return isSecret(object) ? withStringData(object) : object;
}

export const isSecret = ({ apiVersion, kind }: Data): boolean => apiVersion === "v1" && kind === "Secret";

/** The API server moves a Secret's `stringData` into `data`. */
export function withStringData({ stringData, ...secret }: Data): Data {
  if (!stringData) return secret;
  if (stringData instanceof Pending || secret.data instanceof Pending) return { ...secret, data: new Pending([]) };
  const encoded = mapValues(asData(stringData), (text) =>
    text instanceof Pending ? new Pending(text.holes) : Buffer.from(String(text)).toString("base64"),
  );
  return { ...secret, data: { ...asData(secret.data), ...encoded } };
}

/** An object that was rendered but not observed, as other resources read it. */
export function predictedObject(graph: TypedGraph, resource: GraphNode, applied: Data, type: Type): Value {
  const custom = customSchema(graph, resource) !== undefined;
  const builtIn = custom ? undefined : hiddenDefaults(graph.definitionOf(resource)?.schema);
  return gapped(fromJson(asStored(graph, resource, applied), type), {
    mayGain: (key) => !custom || key === "status",
    within: (key) => (key === "metadata" ? METADATA : builtIn?.within?.(key)),
  });
}
