import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { check } from "../../server/src/api";
import { walk } from "../../server/src/cel/ast";
import { complete } from "../../server/src/ide/completion";
import { namesOf, occurrenceAt } from "../../server/src/ide/occurrences";
import { rename } from "../../server/src/ide/rename";
import { TypedRgd } from "../../server/src/kro/model/typed-rgd";
import { readManifests } from "../../server/src/kro/read/file";
import { Workspace } from "../../server/src/project/workspace";
import { applyEdits, replace } from "../../server/src/text/edit";
import { LineIndex, lineEnd } from "../../server/src/text/lines";
import { startServer } from "../protocol/support";
import { testHost } from "../support/host";
import { seeded } from "../support/random";
import { SHARED } from "./support";

const [RGDS, CRDS] = [join(SHARED, "corpus/rgd"), join(SHARED, "corpus/crds")];
const verdicts = Object.entries(JSON.parse(readFileSync(join(RGDS, "verdicts.json"), "utf8")));
const workspace = new Workspace(testHost(), () => ({ root: RGDS, crds: [CRDS], featureGates: ["CELOmitFunction"] }));

/** Each case parses a file again, so a seeded sample runs. WHOLE_CORPUS takes a far larger one, or all. */
function sampler(oneIn, oneInWhole = 1) {
  const { below } = seeded(7);
  return () => below(process.env.WHOLE_CORPUS ? oneInWhole : oneIn) === 0;
}

async function* analyses(keep = (_verdict) => true) {
  for (const [name] of verdicts.filter(([, verdict]) => keep(verdict))) {
    const analysis = await check(workspace, join(RGDS, name));
    if (analysis?.manifests) yield analysis;
  }
}

/** For each expression, its accesses whose field a schema declares. */
function accessesIn({ manifests }) {
  const found = new Map();
  for (const rgd of manifests.rgds) {
    for (const expression of rgd.expressions) {
      const { range, field, parsed } = expression;
      const accesses = [];
      walk(parsed.root, (node) => {
        const type = node.kind === "select" ? rgd.checked(expression).types.get(node.operand) : undefined;
        const owner = type?.kind === "optional" ? type.value : type;
        if (owner?.kind !== "struct" || !owner.fieldNames().includes(node.field.text)) return;
        const { start } = expression.rangeOf(node.field);
        accesses.push({ start, end: range.end - 1, name: node.field.text, inForEach: field.position === "forEach" });
      });
      found.set(range.start, accesses);
    }
  }
  return [...found.values()];
}

/** Makes the cuts, parses what is left, and asks for completion at each of them. */
function missesAfter({ path, text, manifests: whole }, cuts) {
  const { kro, catalog } = whole.rgds[0];
  const file = readManifests(
    applyEdits(
      text,
      cuts.map((cut) => replace(cut, "")),
    ),
  );
  const manifests = { file, instances: [], models: file.rgds.map((rgd) => new TypedRgd(rgd, kro, catalog)) };
  let removed = 0;
  return cuts
    .toSorted((a, b) => a.start - b.start)
    .flatMap(({ start, end, name }) => {
      const offered = complete({ path, manifests }, start - removed)?.items.some(({ label }) => label === name);
      removed += end - start;
      return offered ? [] : `${path}:${new LineIndex(text).positionAt(start).line + 1} ${name}`;
    });
}

/** `batchesOf` gives the cuts to make in a file, those that are made together in one list. */
async function expectOffered(batchesOf) {
  const missed = [];
  let cases = 0;
  for await (const analysis of analyses()) {
    for (const cuts of batchesOf(analysis)) {
      cases += cuts.length;
      missed.push(...missesAfter(analysis, cuts));
    }
  }
  console.log(`offered ${cases - missed.length} of ${cases}`, missed);
  expect(cases).toBeGreaterThan(100);
  expect(missed.length / cases).toBeLessThanOrEqual(0.01);
}

test("a field is offered when its expression is cut after the dot", { timeout: 3_600_000 }, () => {
  const sampled = sampler(30);
  // Expressions are cut together, but for those in forEach, from which others take their types.
  return expectOffered((analysis) => {
    const batches = new Map();
    for (const [index, access] of accessesIn(analysis).flatMap((accesses) => [...accesses.entries()])) {
      const key = `${index} ${access.inForEach}`;
      batches.set(key, [...(batches.get(key) ?? []), access]);
    }
    return [...batches.values()].filter(sampled);
  });
});

test("a field is offered when its line is cut after the dot", { timeout: 3_600_000 }, () => {
  const sampled = sampler(300, 20);
  return expectOffered((analysis) =>
    accessesIn(analysis)
      .flat()
      .filter(sampled)
      .map((access) => [{ ...access, end: lineEnd(analysis.text, access.start) }]),
  );
});

test("renaming an id keeps the findings, and renaming it back restores the bytes", { timeout: 3_600_000 }, async () => {
  const sampled = sampler(8);
  const renamed = async (file, index, name) => {
    const { idNode } = file.manifests.rgds.flatMap(({ source }) => source.resources)[index];
    const { edits, refusal } = rename(file, [], occurrenceAt(namesOf(file), idNode.start + 1).declared, name);
    expect(refusal).toBeUndefined();
    return applyEdits(file.text, edits.get(file.path));
  };
  const findingsOf = ({ findings, text }) => {
    const lines = new LineIndex(text);
    return findings.map(({ rule, severity, range }) => [rule, severity, lines.positionAt(range.start).line]);
  };
  let cases = 0;
  for await (const before of analyses((verdict) => verdict["0.9.3"] === "accepted")) {
    for (const [index, { id }] of before.manifests.rgds.flatMap(({ source }) => source.resources).entries()) {
      if (!sampled()) continue;
      workspace.setText(before.path, await renamed(before, index, "anotherName"));
      const after = await check(workspace, before.path);
      expect(after.text).not.toBe(before.text);
      expect(findingsOf(after), `${before.path} ${id}`).toEqual(findingsOf(before));
      expect(await renamed(after, index, id)).toBe(before.text);
      workspace.setText(before.path, undefined);
      cases++;
    }
  }
  console.log(`renamed ${cases} ids`);
  expect(cases).toBeGreaterThan(50);
});

const AT_POSITION = ["completion", "hover", "signatureHelp", "definition", "documentHighlight", "prepareRename"];

/** Sends every request of the editor features, and gives how many there were. Any error is thrown, but a refused name. */
async function askEverything(server, name, positions) {
  const textDocument = { uri: server.uriOf(name) };
  let asked = 0;
  const ask = (method, params) => {
    asked++;
    return server.request(method, params);
  };
  for (const position of positions) {
    const params = { textDocument, position };
    const [offered] = await Promise.all(AT_POSITION.map((method) => ask(`textDocument/${method}`, params)));
    for (const item of (offered?.items ?? offered ?? []).slice(0, 2)) await ask("completionItem/resolve", item);
    await ask("textDocument/references", { ...params, context: { includeDeclaration: true } });
    await ask("textDocument/rename", { ...params, newName: "renamed" }).catch((error) => {
      if (error.code !== -32803) throw error;
    });
  }
  await ask("textDocument/documentSymbol", { textDocument });
  await ask("textDocument/semanticTokens/full", { textDocument });
  await ask("workspace/symbol", { query: "e" });
  await ask("kro/graphs", textDocument);
  return asked;
}

test("every request is answered anywhere in a truncated file", { timeout: 3_600_000 }, async () => {
  const server = await startServer({}, { settings: () => ({ crds: [CRDS] }) });
  const sampled = sampler(8, 4);
  const { below } = seeded(11);
  let asked = 0;
  await server.open("rgd.yaml", "");
  for (const [name] of verdicts.filter(sampled)) {
    const whole = readFileSync(join(RGDS, name), "utf8");
    const text = whole.slice(0, below(whole.length));
    // Half of the places are in expressions, where most of the code is.
    const inExpression = () => Math.min(text.length, text.indexOf("${", below(text.length)) + 1 + below(30));
    const offsets = [text.length, ...Array.from({ length: 4 }, () => [below(text.length), inExpression()]).flat()];
    const lines = new LineIndex(text);
    await server.change("rgd.yaml", text);
    asked += await askEverything(
      server,
      "rgd.yaml",
      offsets.map((offset) => lines.positionAt(offset)),
    );
  }
  console.log(`answered ${asked} requests`);
  expect(asked).toBeGreaterThan(2000);
});
