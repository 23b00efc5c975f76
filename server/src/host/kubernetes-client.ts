import type { KubeConfig } from "@kubernetes/client-node";

/** Loads the library. Only the part with `KubeConfig` is bundled, so everything else is imported as a type. */
export function newKubeConfig(): KubeConfig {
  const library: { KubeConfig: typeof KubeConfig } = require("@kubernetes/client-node/dist/config.js");
  return new library.KubeConfig();
}
