import { spawnSync } from "node:child_process";
import { CLI } from "../support/cli";
import { isolated } from "../support/files";
import { rgd } from "../support/findings";

/** Runs a shell line in which `kro-analyzer` is the build. */
export const shell = (cwd, line) =>
  spawnSync("bash", ["-c", `kro-analyzer() { $AS "$NODE" "$CLI" "$@"; }; ${line}`], {
    cwd,
    encoding: "utf8",
    env: isolated({ NODE: process.execPath, CLI }),
  });

export const app = (...ids) =>
  rgd(`
schema:
  spec:
    greeting: string | default=hello
resources:
${ids.map((id, at) => `  - id: ${id}\n    template: { apiVersion: v1, kind: ConfigMap, metadata: { name: "\${schema.metadata.name}-${at}" }, data: { a: "\${schema.spec.greeting}" } }`).join("\n")}`);

export const instance = (greeting = "hi") =>
  `apiVersion: kro.run/v1alpha1\nkind: App\nmetadata:\n  name: one\nspec:\n  greeting: ${greeting}\n`;
