import { expect } from "vitest";
import { render } from "../../../server/src/kro/render";
import { analyse } from "../../support/findings";

export const instanceOf = (spec = {}, metadata = {}) => ({
  apiVersion: "kro.run/v1alpha1",
  kind: "App",
  metadata: { name: "shop", namespace: "retail", ...metadata },
  spec,
});

/** The text of an RGD for the kind App. */
export const appRgd = (schema, ...resources) =>
  JSON.stringify({
    apiVersion: "kro.run/v1alpha1",
    kind: "ResourceGraphDefinition",
    metadata: { name: "app" },
    spec: { schema: { apiVersion: "v1alpha1", kind: "App", ...schema }, resources },
  });

/** A resource that is a ConfigMap, named for its id unless `metadata` says otherwise. */
export const configMap = (id, data = {}, { metadata = {}, ...rest } = {}) => ({
  id,
  ...rest,
  template: { apiVersion: "v1", kind: "ConfigMap", metadata: { name: id, ...metadata }, data },
});

export const external = (id, kind, metadata, rest = {}) => ({
  id,
  ...rest,
  externalRef: { apiVersion: "v1", kind, metadata },
});

export const core = (kind, metadata, rest = {}) => ({ apiVersion: "v1", kind, metadata, ...rest });

export async function typed(text, options = {}) {
  const { analysis, findings } = await analyse(text, { featureGates: ["CELOmitFunction"], ...options });
  expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
  return analysis.manifests.rgds[0];
}

/** Renders an RGD that has no errors. `states` has, for each id, how many objects it gave or why it gave none. */
export async function rendered(
  text,
  { spec = {}, instance = instanceOf(spec), observed = undefined, ...options } = {},
) {
  const rendering = render(await typed(text, options), instance, observed);
  const states = {};
  for (const { resource } of rendering.objects) states[resource.id] = (states[resource.id] ?? 0) + 1;
  for (const state of ["skipped", "waiting", "failed"]) {
    for (const { id, reason } of rendering[state]) states[id] = `${state}: ${reason}`;
  }
  const objectOf = (id) => rendering.objects.find(({ resource }) => resource.id === id)?.object;
  return { ...rendering, states, objectOf };
}
