import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readState } from "../../server/src/terraform/state";
import { ROOT } from "../support/files";

export const FIXTURES = join(ROOT, "test/terraform/fixtures");

export const fixture = (name) => readFileSync(join(FIXTURES, name), "utf8");

export const configMap = (name, rest = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, namespace: "tf" },
  ...rest,
});

/** A state file, from resources such as `{ name, module, key, manifest, sensitive: [["data", "a"]] }`. */
export function stateText(...resources) {
  const step = (value) =>
    typeof value === "number" ? { type: "index", value: { value, type: "number" } } : { type: "get_attr", value };
  return JSON.stringify({
    version: 4,
    resources: resources.map(({ name, module, provider, key, manifest = configMap(name), object, ...rest }) => ({
      module,
      mode: "managed",
      type: "kubernetes_manifest",
      name,
      provider,
      instances: [
        {
          index_key: key,
          attributes: { manifest: { value: manifest }, object: { value: object } },
          sensitive_attributes: rest.sensitive?.map((path) => ["manifest", ...path].map(step)),
          dependencies: rest.dependencies,
          deposed: rest.deposed,
        },
      ],
    })),
  });
}

export const stateOf = (...resources) => readState(stateText(...resources));
