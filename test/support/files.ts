import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Other people's RGDs and the verdicts recorded from kro lie beside the project, not in it. */
export const SHARED = join(ROOT, "../shared");

export function writeFiles(directory, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
}

/** A folder holding `files`, which is removed when the test ends. */
export function folder(files = {}) {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "kro-test-")));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  writeFiles(directory, files);
  return directory;
}

/** An environment in which the product finds neither the user's kubeconfig, nor their cache, nor the public catalogue. */
export const isolated = (env = {}) => {
  const home = folder();
  return {
    ...process.env,
    KUBECONFIG: join(home, "none"),
    KUBERNETES_SERVICE_HOST: "",
    KUBERC: "off",
    XDG_CACHE_HOME: home,
    KRO_ANALYZER_DEFAULT_CATALOG: home,
    FORCE_COLOR: "",
    ...env,
  };
};

export const example = (name) => readFileSync(join(ROOT, "examples", name), "utf8");
