import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/files";

/** A folder imports only from those after it. */
const LAYERS = "cli lsp api.ts features project cluster host ide rules typekro terraform kro kube cel yaml text".split(
  " ",
);
const FACES = ["cli", "lsp"];
const PURE_BUILT_INS = ["node:buffer", "node:crypto", "node:net", "node:path", "node:url", "node:util"];

const source = join(ROOT, "server/src");
const files = readdirSync(source, { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => ({ name: name.replaceAll("\\", "/"), text: readFileSync(join(source, name), "utf8") }));
const layerOf = (name) => name.split("/")[0];

function resolved(from, target) {
  const stem = posix.join(posix.dirname(from), target);
  return target.startsWith(".")
    ? [`${stem}.ts`, `${stem}/index.ts`].find((name) => existsSync(join(source, name)))
    : undefined;
}

const imports = files.flatMap(({ name, text }) =>
  [...text.matchAll(/(?:^(?:import|export|\})[^"\n]* from |\b(?:import|require)\()"([^"]+)"/gm)].map(([, target]) => ({
    name,
    layer: layerOf(name),
    target,
    file: resolved(name, target),
  })),
);
const own = imports.filter(({ file }) => file);

test("every folder is a layer, and imports only from those below it", () => {
  expect(new Set(own.map(({ layer }) => layer))).toEqual(new Set(LAYERS));
  expect(own.filter(({ layer, file }) => LAYERS.indexOf(layerOf(file)) < LAYERS.indexOf(layer))).toEqual([]);
});

test("a face imports only the facade", () => {
  const beyond = own.filter(({ layer, file }) => FACES.includes(layer) && !FACES.includes(layerOf(file)));
  expect(new Set(beyond.map(({ file }) => file))).toEqual(new Set(["api.ts"]));
});

test("files, git, the clock and the network come in only through the host", () => {
  const isInner = ({ name }) => ![...FACES, "host"].includes(layerOf(name));
  const builtIns = imports.filter(isInner).filter(({ target }) => target.startsWith("node:"));
  expect(builtIns.filter(({ target }) => !PURE_BUILT_INS.includes(target))).toEqual([]);
  const globals =
    /(?<![\w.`"])(process\.[a-z]+\b|Date\.now|performance\.now|set(Timeout|Interval|Immediate)\(|await fetch\(|new Date\(\))/;
  const code = (text) => text.replace(/\/\*.*?\*\/|\/\/.*?$/gms, "");
  expect(files.filter(isInner).flatMap(({ name, text }) => (globals.test(code(text)) ? name : []))).toEqual([]);
  const implementations = own.filter(({ file }) => /^host\/node/.test(file) && !file.endsWith("host.ts"));
  expect(new Set(implementations.map(({ layer }) => layer))).toEqual(new Set(["api.ts", "host"]));
});

test("only the server knows the protocol", () =>
  expect(new Set(imports.filter(({ target }) => target.startsWith("vscode")).map(({ layer }) => layer))).toEqual(
    new Set(["lsp"]),
  ));

test("no files import each other in a circle, not even for types", () => {
  const cycles = [];
  const done = new Set();
  const visit = (name, trail) => {
    if (trail.includes(name)) cycles.push([...trail.slice(trail.indexOf(name)), name].join(" > "));
    else if (!done.has(name)) {
      done.add(name);
      for (const { file } of own.filter((each) => each.name === name)) visit(file, [...trail, name]);
    }
  };
  for (const { name } of files) visit(name, []);
  expect(cycles).toEqual([]);
});
