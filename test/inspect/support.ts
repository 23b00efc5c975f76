import { join } from "node:path";
import { parse } from "yaml";
import { inspectInstance, inspectRgd, savedObjects } from "../../server/src/api";
import { ApplySet } from "../../server/src/kube/ownership/applyset";
import { analyse, unmark } from "../support/findings";

export const APP = { group: "kro.run", version: "v1alpha1", kind: "App" };

export const unmet = (type, message, status = "False") => ({ type, status, message });

/** The instance `shop/one` of the RGD `app`. */
export const instance = ({ metadata = {}, ...rest } = {}) => ({
  apiVersion: "kro.run/v1alpha1",
  kind: "App",
  metadata: {
    name: "one",
    namespace: "shop",
    uid: "uid-one",
    labels: { "kro.run/resource-graph-definition-name": "app" },
    ...metadata,
  },
  spec: {},
  status: { state: "ACTIVE" },
  ...rest,
});

/** A status in which kro gives `message` as the reason. */
export const stuckOn = (message, state = "IN_PROGRESS") => ({ state, conditions: [unmet("ResourcesReady", message)] });

/** The object that kro made for the resource `id` of `instance()`. It is a ConfigMap unless told otherwise. */
export const child = (id, { metadata = {}, ...rest } = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: {
    name: id,
    namespace: "shop",
    uid: `uid-${id}`,
    labels: { "applyset.kubernetes.io/part-of": new ApplySet(instance(), []).id, "kro.run/node-id": id },
    ...metadata,
  },
  ...rest,
});

/** An RGD as the cluster has it. */
export const definition = (text, status: object = { state: "Active" }) => ({ ...parse(unmark(text).text), status });

export const listOf = (items) => JSON.stringify({ apiVersion: "v1", kind: "List", items });

/**
 * Inspects the first object, an instance or an RGD, among saved ones. `marked` is the RGD's text with `«»` round each
 * warning's range.
 */
export async function inspectSaved(text, objects) {
  const { workspace, root, path } = await analyse(unmark(text).text, {
    files: { "saved.json": listOf(objects) },
    kroVersion: "0.9.4",
  });
  const source = savedObjects(workspace, [join(root, "saved.json")]);
  const [{ kind, metadata }] = objects;
  const inspected = await (kind === "App"
    ? inspectInstance(workspace, source, path, { gvk: APP, name: metadata.name })
    : inspectRgd(workspace, source, path, metadata.name));
  const warnings = inspected.analysis.findings.filter(({ severity }) => severity !== "info");
  const marked = warnings
    .map(({ range }) => range)
    .sort((a, b) => b.start - a.start)
    .reduce(
      (rest, { start, end }) => `${rest.slice(0, start)}«${rest.slice(start, end)}»${rest.slice(end)}`,
      inspected.analysis.text,
    );
  return { ...inspected, warnings, marked, said: warnings.map(({ rule, message }) => `${rule}: ${message}`) };
}
