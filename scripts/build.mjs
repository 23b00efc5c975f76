// Bundles the CLI, the server and the extension into dist/.
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { build, transform } from "esbuild";
import { notices } from "./notices.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

// Each gets a file of its own, so that only a run that needs it pays for parsing it.
const HEAVY = [
  "@kubernetes/client-node/dist/config.js",
  "chokidar",
  "cross-spawn",
  "diff",
  "http-proxy-agent",
  "https-proxy-agent",
  "jsonc-parser",
  "picomatch",
  "randexp",
  "re2js",
  "socks-proxy-agent",
  "typescript",
  "web-tree-sitter",
  "yaml",
];
const WASM = ["web-tree-sitter/web-tree-sitter.wasm", "@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm"];

const require = createRequire(import.meta.url);
const { resolve } = require;
const fileOf = (name) => `lib/${name.split("/")[name.startsWith("@") ? 1 : 0]}`;
// Its ES module needs `import.meta`, which a CommonJS bundle lacks.
const entryOf = (name) => (name === "web-tree-sitter" ? resolve(name) : name);

// These are imported as usual, by us or by the protocol's libraries, but few runs call them.
const SELDOM_CALLED = /^(diff|jsonc-parser|picomatch|yaml|(node:)?(child_process|crypto))$/;

/** Stands in for a module, and loads it when an export is first read. */
const onFirstUse = (name) => `let loaded;
for (const key of ${JSON.stringify(Object.keys(require(name)))})
  Object.defineProperty(exports, key, { enumerable: true, get: () => (loaded ??= require("${name}"))[key] });`;

const sideFiles = {
  name: "side-files",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: SELDOM_CALLED, namespace: "file" }, ({ path }) => ({ path, namespace: "lazy" }));
    onResolve({ filter: new RegExp(`^(${HEAVY.join("|")})$`) }, ({ path }) => ({
      path: `./${fileOf(path)}.js`,
      external: true,
    }));
    onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({ contents: onFirstUse(path) }));
  },
};

const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  minify: !process.argv.includes("--debug"),
  sourcemap: process.argv.includes("--debug"),
  supported: { "dynamic-import": false },
  // The UMD builds of some packages hide their imports from the bundler.
  mainFields: ["module", "main"],
  outdir: "dist",
  metafile: true,
  logLevel: "warning",
};

const dataFiles = {
  name: "data-files",
  setup({ onLoad }) {
    onLoad({ filter: /[\\/]kube[\\/]data[\\/].*\.json$/ }, ({ path }) => ({
      contents: JSON.stringify(JSON.parse(readFileSync(path, "utf8"))),
      loader: "copy",
    }));
  },
};

// V8 11 gives each `{ ...a, b }` a hidden class of its own. That is how js-yaml makes its state, so without this
// an edit of 3,000 lines takes 161 ms of CPU and not 116 ms (Node 20, on a busy machine).
const withoutSpread = {
  name: "without-spread",
  setup({ onLoad }) {
    onLoad({ filter: /js-yaml\.mjs$/ }, async ({ path }) => {
      const { code } = await transform(readFileSync(path, "utf8"), { supported: { "object-rest-spread": false } });
      return { contents: code };
    });
  },
};

rmSync("dist", { recursive: true, force: true });
const builds = await Promise.all([
  build({
    ...common,
    entryPoints: {
      cli: "server/src/cli/main.ts",
      server: "server/src/lsp/main.ts",
      extension: "client/src/extension.ts",
    },
    external: ["vscode"],
    assetNames: "lib/[name]",
    plugins: [sideFiles, dataFiles, withoutSpread],
  }),
  build({ ...common, entryPoints: HEAVY.map((name) => ({ in: entryOf(name), out: fileOf(name) })) }),
]);
for (const file of WASM) copyFileSync(resolve(file), `dist/lib/${basename(file)}`);

// One other character, which esbuild leaves in a regular expression, doubles the memory that the server's source takes.
const [wide] = /.{0,40}\P{ASCII}/u.exec(common.minify ? readFileSync("dist/server.js", "utf8") : "") ?? [];
if (wide) throw new Error(`Write the last character of this as an escape: ${wide}`);

const bundled = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices([...bundled, ...WASM.map((file) => resolve(file))]));
