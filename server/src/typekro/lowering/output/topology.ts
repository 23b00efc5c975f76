import ts from "typescript";
import type { Environment } from "../../../cel/environment";
import type {
  LabelCopy,
  LabelKey,
  LabelMap,
  Reference,
  Topology,
  Resource as TopologyResource,
  Written,
} from "../../../kro/topology/model";
import { isSelectorKeyAt, labelUseAt } from "../../../kube/ownership/labels";
import { replace } from "../../../text/edit";
import { capitalised } from "../../../text/words";
import { ownLabelsFix, selectPodsFixes } from "../../fixes/labels";
import { propertyRemoval } from "../../fixes/removal";
import { stringLiteral } from "../../fixes/rewrites";
import { sourcesIn } from "../../values/derived";
import { celSources, locate, manifestValues, piecesOf, templateValues } from "../../values/paths";
import { placeOf, rangeOf } from "../../values/places";
import { calleeName, wrapped } from "../../values/syntax";
import type { CompositionValue, Entry, Rendering, Resource, Run } from "../../values/types";
import { fieldOf, isRef, stringOf } from "../../values/values";
import { isLoop, varies } from "../control-flow/conditions";
import { camelCase } from "../versions";
import { celTextsIn } from "./cel-text";

type Ids = ReadonlyMap<Resource, string>;

export const calleePlace = ({ node }: { node: ts.CallExpression }) => placeOf(calleeName(node) ?? node.expression);

export function topologyOf(composition: CompositionValue, rendering: Rendering, environment: Environment): Topology {
  const ids = idsOf(rendering);
  // A repeated id keeps one resource, as when each branch of an `if` makes it.
  const distinct = new Map(rendering.resources.map((resource) => [ids.get(resource) ?? "", resource]));
  return {
    name: stringOf(fieldOf(composition.definition, "kind")) ?? "",
    place: calleePlace(composition),
    resources: [...distinct].map(([id, resource]) => describe(id, resource, ids, environment)),
  };
}

export const idsOf = (rendering: Rendering): Ids =>
  new Map(rendering.resources.map((resource) => [resource, idOf(resource, rendering)]));

/** A nested composition's ids start with its name and a counter. */
function idOf(resource: Resource, { resources }: Rendering): string {
  const { run, gvk } = resource;
  const own = resource.id ?? `${camelCase(gvk?.kind ?? "resource")}${resources.indexOf(resource) + 1}`;
  if (!run?.outer) return own;
  const nameOf = (each: Run | undefined) =>
    camelCase(stringOf(fieldOf(each?.composition.definition, "name")) ?? "nested");
  const runs = [...new Set(resources.map((each) => each.run))].filter(
    (each) => each?.outer && nameOf(each) === nameOf(run),
  );
  const alone = resources.filter((each) => each.run === run).length === 1;
  return `${nameOf(run)}${runs.indexOf(run) + 1}${alone ? "" : capitalised(own)}`;
}

function describe(id: string, resource: Resource, ids: Ids, environment: Environment): TopologyResource {
  const { gvk, role, conditions, manifest, includeWhen } = resource;
  const place = calleePlace(resource);
  const token = (key: string): Written => {
    const node = manifest.entries.get(key)?.node;
    return node ? written(node) : { place };
  };
  const tests = conditions.filter((each) => varies(each) && !isLoop(each) && resource.faults.length === 0);
  // No rule reads them, so they wait for a feature that does.
  let found: Reference[] | undefined;
  return {
    id,
    place,
    role,
    collection: conditions.some(isLoop),
    kind: gvk && { gvk, apiVersion: token("apiVersion"), kind: token("kind") },
    labels: role === "external" ? [] : labelMaps(resource, environment),
    get references() {
      found ??= references(resource, ids, environment);
      return found;
    },
    conditions: [
      ...tests.map(({ test, holds }) => ({
        text: holds ? test.getText() : `!(${test.getText()})`,
        place: placeOf(test),
      })),
      ...includeWhen.map(({ node }) => ({ text: node.getText(), place: placeOf(node) })),
    ],
  };
}

const written = (node: ts.Node): Written => ({
  place: placeOf(node),
  rewrite: ts.isStringLiteral(node) ? (text) => [replace(rangeOf(node), stringLiteral(text))] : undefined,
});

function references(resource: Resource, ids: Ids, environment: Environment): Reference[] {
  const entries = [
    ...templateValues(resource),
    ...resource.includeWhen,
    ...resource.dependsOn.flatMap((entry) => locate(entry)),
  ];
  return entries.flatMap(({ value, node }) => {
    // The labels that the source sets are read back as they were written.
    const held = (value.kind === "object" && value.via?.path[0] === "metadata" ? [] : piecesOf(value)).flatMap(
      (piece) => (piece.kind === "resource" ? [piece] : sourcesIn(piece).filter(isRef)).map((each) => each.resource),
    );
    const names = celSources(value)
      .flatMap((each) => celTextsIn(each, node, environment) ?? [])
      .flatMap(({ chains }) => chains ?? [])
      .map(([{ text }]) => text);
    const targets = [...ids].filter(([other]) => held.includes(other) || names.includes(other.id ?? ""));
    return targets.map(([, target]) => ({ target, place: placeOf(node) }));
  });
}

function labelMaps(resource: Resource, environment: Environment): LabelMap[] {
  return manifestValues(resource).flatMap(({ value, node, path }): LabelMap[] => {
    const name = stringOf(value);
    if (name && isSelectorKeyAt(path))
      return [{ use: "selector", keys: [{ name, computed: false, ...written(node) }], copies: [] }];
    const use = labelUseAt(resource.gvk, path);
    if (!use) return [];
    if (value.kind !== "object")
      return [{ use, keys: [], copies: copiesIn({ value, node }, use, resource, environment) }];
    return [{ use, keys: [...value.entries].flatMap(([key, entry]) => labelKey(key, entry, resource)), copies: [] }];
  });
}

function labelKey(name: string, { key, value }: Entry, owner: Resource): LabelKey[] {
  if (!key) return [];
  const selectOthers = () =>
    ts.isPropertyAssignment(key.parent) ? selectPodsFixes(key.parent, owner, stringOf(value)) : [];
  return [{ name, computed: false, ...written(key), remove: () => propertyRemoval(key.parent), selectOthers }];
}

/** Labels that the source sets are read back as written. Any other read gives the live map. */
function copiesIn(
  { value, node }: Entry,
  use: LabelMap["use"],
  owner: Resource,
  environment: Environment,
): LabelCopy[] {
  const { run } = owner;
  const isLabels = (path: readonly string[]) => path.join(".") === "metadata.labels";
  const held = piecesOf(value).flatMap((piece) =>
    isRef(piece) && isLabels(piece.path) && piece.resource?.role === "owned" ? (piece.resource.id ?? []) : [],
  );
  const texts = celTextsIn(value, node, environment) ?? [];
  const named = texts
    .flatMap(({ chains, root }) => (root.kind === "index" ? [] : (chains ?? [])))
    .flatMap(([head, ...fields]) => (isLabels(fields.map(({ text }) => text)) ? head.text : []))
    .filter(
      (name) => name === "schema" || run?.rendering.resources.some(({ id, role }) => id === name && role === "owned"),
    );
  // A fix replaces the whole value, so that must be nothing but the copy.
  const isWhole =
    ts.isPropertyAssignment(wrapped(node).parent) &&
    (isRef(value) || texts.every(({ root }) => root.kind === "select"));
  const fixesFor = (from: string) => {
    const source = run?.rendering.resources.find(({ id }) => id === from);
    return use === "selector" ? selectPodsFixes(node, owner, from) : ownLabelsFix(node, owner, source);
  };
  return [...held, ...named].map((from) => ({
    from,
    place: placeOf(node),
    fixes: () => (isWhole ? fixesFor(from) : []),
  }));
}
