import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/files";

/** A folder imports only from those after it. */
const LAYERS = "cli lsp features project cluster host ide rules typekro terraform kro kube cel yaml text".split(" ");
const WITH_IO = LAYERS.slice(0, 6);
const PURE_BUILT_INS = ["node:buffer", "node:crypto", "node:net", "node:path", "node:util"];

const source = join(ROOT, "server/src");
const imports = readdirSync(source, { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .flatMap((name) =>
    [
      ...readFileSync(join(source, name), "utf8").matchAll(
        /(?:^(?:import|export|\})[^"\n]* from |\b(?:import|require)\()"([^"]+)"/gm,
      ),
    ].map(([, target]) => ({ name, target, layer: name.split(sep)[0] })),
  );

test("imports are found, of files and of Node's modules", () => {
  expect(imports.filter(({ target }) => target.startsWith("../")).length).toBeGreaterThan(100);
  expect(imports.map(({ target }) => target)).toContain("node:fs");
});

test("every folder is a layer, and imports only from those below it", () => {
  expect([...new Set(imports.map(({ layer }) => layer))].filter((layer) => !LAYERS.includes(layer))).toEqual([]);
  const upward = imports.filter(({ name, target, layer }) => {
    const [reached] = relative(source, join(source, dirname(name), target)).split(sep);
    return target.startsWith(".") && reached !== ".." && LAYERS.indexOf(reached) < LAYERS.indexOf(layer);
  });
  expect(upward).toEqual([]);
});

test("analysis does no I/O, and only the server knows the protocol", () => {
  const impure = imports.filter(
    ({ layer, target }) => !WITH_IO.includes(layer) && target.startsWith("node:") && !PURE_BUILT_INS.includes(target),
  );
  expect(impure).toEqual([]);
  expect(imports.filter(({ layer, target }) => layer !== "lsp" && target.startsWith("vscode"))).toEqual([]);
});
