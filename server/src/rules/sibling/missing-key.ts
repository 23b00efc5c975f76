import { soundExpressions } from "../../kro/model/expression-faults";
import { resourceNamed, unguardedItemReads } from "../../kro/model/presence/empty";
import { chainOf, keyOf } from "../../kro/model/presence/paths";
import type { TypedGraph } from "../../kro/model/typed-graph";
import { namedBy, templatesOf, type Written } from "../../kro/model/written";
import { surelyDiffer } from "../../kube/validation/unknown";
import { replace } from "../../text/edit";
import { advice, code, nearest } from "../../text/words";
import { headOf, isText } from "../../yaml/tree";
import type { Report, Rule } from "../rule";
import { harmIn } from "../shared/lack";
import { respell } from "../shared/spelling";
import { nameAdvice } from "./shared/names";
import { containersOf, podsOf } from "./shared/pods";

const SECTIONS = ["data", "stringData", "binaryData"];

export const missingKey: Rule = {
  id: "sibling/missing-key",
  severity: "warning",
  summary: "A Pod or an expression reads a key that the ConfigMap or Secret of its graph does not have.",
  check: {
    *graph(graph) {
      for (const kind of ["ConfigMap", "Secret"] as const) {
        const holders = templatesOf(graph, kind).filter(({ resource }) => resource.gvk?.group === "");
        if (holders.length === 0) continue;
        yield* readByPods(graph, kind, holders);
        yield* readByExpressions(graph, kind, holders);
      }
    },
  },
};

type Kind = "ConfigMap" | "Secret";

const placeOf = (holder: Written) =>
  holder.node ? [{ range: headOf(holder.node), message: `${code(holder.resource.id)} is written here.` }] : [];

function* readByPods(graph: TypedGraph, kind: Kind, holders: readonly Written[]): Iterable<Report> {
  for (const { reference, name, key, harm } of podsOf(graph).flatMap((pod) => readsIn(pod, kind))) {
    const optional = reference.at("optional");
    if (!isText(key.node) || !(optional.absent || optional.text === "false")) continue;
    const targets = namedBy(name, holders);
    const [target] = targets;
    const keys = [...new Set(targets.flatMap(keysOf))];
    if (!target || !keys.every((each) => surelyDiffer(each, key.text)) || targets.some(mayGainKeys)) continue;
    const { hint, fixes } = nameAdvice(key, keys, "keys");
    yield {
      range: headOf(key.node),
      message: `The ${kind} ${code(target.resource.id)} has no key ${code(key.node.value)}, so ${harm}.${hint}`,
      related: placeOf(target),
      fixes,
    };
  }
}

function* readByExpressions(graph: TypedGraph, kind: Kind, holders: readonly Written[]): Iterable<Report> {
  const byResource = new Map(holders.filter((each) => !mayGainKeys(each)).map((each) => [each.resource, each]));
  for (const expression of byResource.size > 0 ? soundExpressions(graph) : []) {
    // `readyWhen` is how an author waits for a key that something else adds.
    if (expression.field.position === "readyWhen" || !/\bdata\b/.test(expression.text)) continue;
    const reads = unguardedItemReads(graph, expression, (map, key) => {
      const { root, steps } = chainOf(map);
      const resource =
        steps.length === 1 && steps.every((step) => keyOf(step) === "data") && resourceNamed(graph, expression, root);
      const holder = resource && byResource.get(resource);
      if (!holder || typeof key !== "string" || keysOf(holder).includes(key)) return undefined;
      return { target: holder, key, sources: [map], size: keysOf(holder).length };
    });
    for (const { node, target, key } of reads) {
      const suggestion = nearest(key, keysOf(target));
      if (!suggestion && mayHaveWriter(graph)) continue;
      const token = node.kind === "select" ? node.field : node.kind === "index" ? node.index : node;
      const spelt = (text: string) => (node.kind === "index" ? JSON.stringify(text) : text);
      const canRespell = node.kind === "index" || /^[a-z_]\w*$/i.test(suggestion ?? "");
      yield {
        range: expression.rangeOf(token),
        message:
          `The ${kind} ${code(target.resource.id)} has no key ${code(key)}, so ${harmIn(expression.field)}.` +
          advice(suggestion, keysOf(target), "keys"),
        related: placeOf(target),
        fixes: canRespell ? respell(key, suggestion, (text) => expression.edit(replace(token, spelt(text)))) : [],
      };
    }
  }
}

/** A graph that runs a Pod under a role may have it write its results into the object. */
const mayHaveWriter = (graph: TypedGraph): boolean =>
  podsOf(graph).some((pod) => !pod.at("spec", "serviceAccountName").absent);

function readsIn(pod: Written, kind: Kind) {
  const source = kind === "Secret" ? "secret" : "configMap";
  const variables = containersOf(pod)
    .flatMap((container) => container.at("env").items)
    .map((variable) => variable.at("valueFrom", `${source}KeyRef`))
    .filter(({ node }) => node)
    .map((reference) => ({ reference, name: reference.at("name"), key: reference.at("key") }));
  const files = pod
    .at("spec", "volumes")
    .items.flatMap((volume) => [volume, ...volume.at("projected", "sources").items])
    .map((volume) => volume.at(source))
    .flatMap((reference) => {
      const name = reference.at(reference.keys.includes("secretName") ? "secretName" : "name");
      return reference.at("items").items.map((item) => ({ reference, name, key: item.at("key") }));
    });
  const harm = "the Pod will never start";
  return [...[...variables, ...files].map((read) => ({ ...read, harm })), ...subPathsIn(pod, source)];
}

/** Without `items`, the files of a volume are the object's keys. */
function subPathsIn(pod: Written, source: "secret" | "configMap") {
  const mounts = containersOf(pod).flatMap((container) => container.at("volumeMounts").items);
  return pod.at("spec", "volumes").items.flatMap((volume) => {
    const reference = volume.at(source);
    if (!reference.node || !reference.at("items").absent) return [];
    const name = reference.at(source === "secret" ? "secretName" : "name");
    return mounts
      .filter((mount) => mount.at("name").equals(volume.at("name")))
      .map((mount) => ({
        reference,
        name,
        key: mount.at("subPath"),
        harm: "an empty folder is mounted in place of the file",
      }))
      .filter(({ key }) => typeof key.text === "string" && /^[^./]|^\.[^./]/.test(key.text));
  });
}

const keysOf = (holder: Written): string[] => SECTIONS.flatMap((section) => holder.at(section).keys);

/** The labels and annotations that ask a controller to fill an object in. */
const FILLED = /inject|generat|replicat|reflect|service-account/;

/** An object with no keys at all is there for something else to fill. */
const mayGainKeys = (holder: Written): boolean =>
  keysOf(holder).length === 0 ||
  SECTIONS.some((section) => holder.at(section).open) ||
  ["labels", "annotations"].some((section) => holder.at("metadata", section).keys.some((key) => FILLED.test(key)));
