// `npm run bench` measures the built product beside yaml-language-server and the bare `yaml` parser.
// `npm run bench -- edit-id corpus --lines 300 --rounds 1` runs only those sections, at one size, and once.
import { execFileSync, execSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { buildSync } from "esbuild";
import * as inputs from "./inputs.mjs";
import { open, run } from "./processes.mjs";

const { values: options, positionals: chosen } = parseArgs({
  allowPositionals: true,
  options: { lines: { type: "string", multiple: true, default: ["300", "3000"] }, rounds: { type: "string" } },
});
const rounds = (usual) => Number(options.rounds ?? usual);

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const CLI = join(ROOT, "dist/cli.js");
const CORPUS = join(ROOT, "../shared/corpus");
const OURS = { args: [join(ROOT, "dist/server.js"), "--stdio"], settings: {} };
const scratch = mkdtempSync(join(tmpdir(), "kro-bench-"));
const fresh = () => mkdtempSync(join(scratch, "w"));
const require = createRequire(import.meta.url);

/** yaml-language-server with no schema store, and the RGD's shape as a local schema. */
function baseline() {
  const prefix = join(ROOT, ".cache/bench");
  const server = join(prefix, "node_modules/yaml-language-server/out/server/src/server.js");
  if (!existsSync(server)) execSync(`npm install --prefix "${prefix}" --ignore-scripts yaml-language-server@1.25.0`);
  const contents = `import { rgdShape } from "./server/src/kro/read/shape"; import { NEWEST } from "./server/src/kro/releases";
    export default JSON.stringify(rgdShape(NEWEST));`;
  buildSync({
    stdin: { contents, resolveDir: ROOT },
    outfile: join(scratch, "shape.cjs"),
    bundle: true,
    platform: "node",
  });
  inputs.write(scratch, "shape.json", require(join(scratch, "shape.cjs")).default);
  const schemas = { [pathToFileURL(join(scratch, "shape.json"))]: "*.yaml" };
  const yaml = { validate: true, schemas, schemaStore: { enable: false }, kubernetesCRDStore: { enable: false } };
  return { args: [server, "--stdio"], settings: { yaml } };
}

async function times(count, measure) {
  const results = [];
  for (let n = 0; n < count; n++) results.push(await measure(n));
  return results;
}

const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
const median = (values) => percentile(values, 0.5);

function row(work, unit, ours, { other, most }) {
  const figure = other === undefined ? ours : ours / other;
  const show = (value) => (value === undefined ? "" : `${value.toFixed(value < 20 ? 1 : 0)} ${unit}`);
  const missed = most !== undefined && !(figure <= most);
  if (missed) process.exitCode = 1;
  const target = most === undefined ? "" : `${most}${other === undefined ? ` ${unit}` : ""}${missed ? ", MISSED" : ""}`;
  console.log(
    `| ${work} | ${show(ours)} | ${show(other)} | ${other === undefined ? "" : figure.toFixed(2)} | ${target} |`,
  );
}

/** Milliseconds that are enough for the checks that follow a pause in typing to begin. */
const PAUSE = 400;

async function editing(server, lines, { pauses, ...edit }) {
  const session = await open(server, fresh(), "a.yaml", inputs.rgd(lines), edit);
  const settled = () => sleep(PAUSE).then(() => session.usage());
  await times(10, session.edit);
  const before = await settled();
  const delays = await times(40, () => (pauses ? sleep(PAUSE).then(session.edit) : session.edit()));
  const after = await settled();
  session.stop();
  return { cpu: (after.cpu - before.cpu) / delays.length, delay: percentile(delays, 0.95), peak: after.peak };
}

/** The two servers take turns, so that a slow spell of the machine falls on both. Each figure is a median. */
async function editingBeside(other, count, ...work) {
  const pairs = await times(count, async () => [await editing(OURS, ...work), await editing(other, ...work)]);
  const typical = (side) => (figure) => [figure, median(pairs.map((pair) => pair[side][figure]))];
  return [0, 1].map((side) => Object.fromEntries(["cpu", "delay", "peak"].map(typical(side))));
}

/** The rows for one kind of edit. With `whole`, the editor sends the whole text and not the change. */
const editOf = (what, edit) => async () => {
  const other = baseline();
  for (const lines of options.lines.map(Number)) {
    const [us, them] = await editingBeside(other, rounds(lines > 300 ? 1 : 3), lines, edit);
    row(`CPU an edit of ${what}, ${lines} lines`, "ms", us.cpu, {
      other: them.cpu,
      most: edit.pauses ? undefined : 0.5,
    });
    if (!edit.detailed) continue;
    row(`Peak memory, editing ${what}, ${lines} lines`, "MB", us.peak, { other: them.peak, most: 1 });
    if (lines <= 300)
      row(`Edit of ${what} to diagnostics, ${lines} lines, 95th percentile`, "ms", us.delay, { most: 50 });
  }
};

const SECTIONS = {
  async startup() {
    const other = baseline();
    const startup = async (server) => {
      const session = await open(server, fresh(), "a.yaml", inputs.rgd(300));
      session.stop();
      return session.startup;
    };
    const starts = await times(rounds(7), async () => [await startup(OURS), await startup(other)]);
    const [ours, theirs] = [0, 1].map((side) => median(starts.map((pair) => pair[side])));
    row("Spawn to first diagnostics, 300 lines", "ms", ours, { other: theirs, most: 0.45 });
  },

  "edit-value": editOf("a value", { word: /note0/, detailed: true }),
  "edit-spec": editOf("a spec field", { word: /label/ }),
  "edit-name": editOf("an object's name", { word: /front/ }),
  "edit-key": editOf("a key with no colon yet", { word: /ports:/ }),
  "edit-id": editOf("an id", { word: /vice1/, whole: true, detailed: true }),
  "edit-kind": editOf("the kind", { word: /(?<=kind: P)latform/, whole: true }),
  "edit-slowly": editOf("an id with a pause before each", { word: /vice1/, whole: true, pauses: true }),

  async features() {
    const text = inputs.rgd(3000);
    const session = await open(OURS, fresh(), "a.yaml", text);
    const spots = [...text.matchAll(/(?<=\.(spec|metadata)\.\w)/g)].map(({ index }) => index);
    for (const method of ["completion", "hover"]) {
      const delays = await times(100, (n) => session.ask(`textDocument/${method}`, spots[(n * 37) % spots.length]));
      row(`The ${method} at 3000 lines, 95th percentile`, "ms", percentile(delays, 0.95), { most: 50 });
    }
    session.stop();
  },

  async composition() {
    const root = fresh();
    const files = inputs.composition();
    for (const [name, text] of Object.entries(files)) inputs.write(root, name, text);
    const session = await open(OURS, root, "platform.ts", files["platform.ts"]);
    // The first diagnostics may come before TypeScript has loaded.
    await sleep(3000);
    row(
      "Edit to diagnostics, 500-line composition, 95th percentile",
      "ms",
      percentile(await times(60, session.edit), 0.95),
      { most: 100 },
    );
    session.stop();
  },

  async corpus() {
    if (!existsSync(CORPUS)) return console.log(`| The corpus is not at ${CORPUS} | | | | |`);
    const root = fresh();
    cpSync(join(CORPUS, "rgd"), root, { recursive: true });
    const parse = `const fs = require("fs"), yaml = require(${JSON.stringify(require.resolve("yaml"))});
      for (const name of fs.readdirSync(".", { recursive: true }))
        if (name.endsWith(".yaml")) yaml.parseAllDocuments(fs.readFileSync(name, "utf8"));`;
    const pairs = await times(rounds(9), async () => [
      await run([CLI, "check", "--crds", join(CORPUS, "crds")], root),
      await run(["-e", parse], root),
    ]);
    const [ours, other] = [0, 1].map((side) => median(pairs.map((pair) => pair[side].time)));
    row("The corpus with its CRDs, beside parsing its RGDs with `yaml`", "ms", ours, { other, most: 3 });
  },

  async plan() {
    const root = fresh();
    const text = inputs.rgd(55);
    inputs.write(root, "app.yaml", text);
    for (let n = 0; n < 2000; n++) {
      inputs.write(
        root,
        `${n}.yaml`,
        `apiVersion: kro.run/v1alpha1\nkind: Platform\nmetadata: { name: n${n} }\nspec: { image: nginx }\n`,
      );
    }
    const identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgsign=false"];
    for (const args of [["init"], ["add", "."], ["commit", "-m", "before"]])
      execFileSync("git", [...identity, ...args], { cwd: root, stdio: "ignore" });
    inputs.write(root, "app.yaml", text.replace("note0", "edited"));
    const { time } = await run([CLI, "plan", "--against", "HEAD"], root);
    row("A plan in which 2,000 instances change", "ms", time, { most: 10_000 });
  },

  async scaling() {
    const shapes = {
      resources: (scale) => ({ "a.yaml": inputs.rgd(5000 * scale) }),
      expressions: (scale) => ({ "a.yaml": inputs.manyExpressions(2000 * scale) }),
      instances: (scale) => ({ "a.yaml": inputs.rgd(300), "b.yaml": inputs.instances(50 * scale) }),
      "nested RGDs": (scale) => ({ "a.yaml": inputs.rgd(300), "b.yaml": inputs.nesting(20 * scale) }),
      files: (scale) =>
        Object.fromEntries(Array.from({ length: 100 * scale }, (_, n) => [`${n}.yaml`, inputs.rgd(300, `Kind${n}`)])),
    };
    for (const [what, make] of Object.entries(shapes)) {
      const [small, large] = await times(2, (step) => {
        const root = fresh();
        for (const [name, text] of Object.entries(make(10 ** step))) inputs.write(root, name, text);
        return run([CLI, "check"], root);
      });
      row(`Ten times the ${what}: time`, "ms", large.time, { other: small.time, most: 12 });
      row(`Ten times the ${what}: memory`, "MB", large.peak, { other: small.peak, most: 12 });
    }
  },

  async memory() {
    const session = await open(OURS, fresh(), "a.yaml", inputs.rgd(300));
    const heapAfter = async (edits) => {
      await times(edits, session.edit);
      return (await session.usage({ collect: true })).heap;
    };
    const early = await heapAfter(500);
    row("Heap after 5000 edits, beside that after 500", "MB", await heapAfter(4500), { other: early, most: 1.1 });
    session.stop();
  },

  async workspace() {
    const root = fresh();
    inputs.writeWorkspace(root);
    const text = inputs.rgd(300);
    const sessions = [await open(OURS, root, "a.yaml", text), await open(OURS, fresh(), "a.yaml", text)];
    const [among] = sessions;
    /** The two take turns. `pause` comes before each burst of five edits. */
    const compare = async (when, bursts, pause) => {
      const delays = [[], []];
      for (let n = 0; n < bursts * 2; n++) {
        await sleep(pause);
        delays[n % 2].push(...(await times(5, sessions[n % 2].edit)));
      }
      const [ours, other] = delays.map(median);
      row(`Edit to diagnostics among 2,000 files, ${when}, beside the file alone`, "ms", ours, { other, most: 1.2 });
      return delays.map((side) => median(side.filter((_, n) => n % 5 === 0)));
    };
    const instances = () => [...among.others].filter((uri) => uri.endsWith("-instance.yaml")).length;
    const published = async (count) => {
      while (instances() < count) await sleep(50);
    };
    for (const { edit } of sessions) await times(20, edit);
    await published(1);
    // The pause is long enough for the background check to go on, so each burst interrupts it.
    const [first, other] = await compare("while they are checked", 12, 600);
    if (instances() === 1000) console.log("| The background check ended before those edits did | | | | |");
    row("The edit that interrupts that check, beside the file alone", "ms", first, { other, most: 1.2 });
    await published(1000);
    await compare("once they are checked", 8, 600);
    row("Peak memory among 2,000 files", "MB", (await among.usage()).peak, { most: 300 });
    for (const { stop } of sessions) stop();
  },

  async monorepo() {
    const root = fresh();
    inputs.writeMonorepo(root);
    const text = inputs.rgd(300) + inputs.WIDGET;
    const alone = await open(OURS, fresh(), "a.yaml", text);
    alone.stop();
    const session = await open(OURS, root, "a.yaml", text);
    await session.diagnostics((list) => list.some(({ code }) => code === "template/unknown-field"));
    row("First diagnostics among 20,000 files, beside an empty folder", "ms", session.startup, {
      other: alone.startup,
      most: 1.25,
    });
    row("Peak memory once 200 MB of CRDs are indexed", "MB", (await session.usage()).peak, { most: 300 });
    session.stop();
  },
};

console.log(`Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0].model}\n`);
console.log("| Work | Ours | Beside | Ratio | At most |\n| --- | --- | --- | --- | --- |");
try {
  for (const name of chosen.length > 0 ? chosen : Object.keys(SECTIONS)) {
    if (!Object.hasOwn(SECTIONS, name)) throw new Error(`The sections are ${Object.keys(SECTIONS).join(", ")}.`);
    await SECTIONS[name]();
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
