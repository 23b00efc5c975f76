import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventually, startServer } from "../protocol/support";
import { configMap, graph } from "../rules/support";
import { checkJson, cli } from "../support/cli";
import { folder, writeFiles } from "../support/files";

const mistaken = (id) => configMap("password: hunter2-${wbe.kind}", { id });
const OLD = graph(mistaken("old"));

/** Format version 1, as first released. It must keep hiding the finding in `OLD`. */
const STORED = JSON.stringify({
  format: "kro-analyzer-baseline",
  version: 1,
  files: { "rgds/a.yaml": ["reference/unknown-resource 428764e5e8f75af6"] },
});

test("recorded findings stay hidden wherever they move, and new ones show", async () => {
  const root = folder({ "rgds/a.yaml": OLD });
  const flags = ["--baseline", "baseline.json"];
  expect((await cli(root, ["check", ...flags, "--update-baseline"])).status).toBe(0);
  expect(JSON.parse(readFileSync(join(root, "baseline.json"), "utf8"))).toEqual(JSON.parse(STORED));

  const moved = `# a new comment\n${graph(mistaken("fresh") + mistaken("old"))}`;
  writeFiles(root, { "rgds/a.yaml": moved.replaceAll("\n", "\r\n") });
  const { findings, summary, status } = await checkJson(join(root, "rgds"), ["--baseline", "../baseline.json"]);
  const firstLine = moved.split("\n").findIndex((line) => line.includes("wbe")) + 1;
  expect([status, summary.baselined, findings.map(({ line }) => line)]).toEqual([1, 1, [firstLine]]);
});

test("an update of some paths keeps the others, and drops what was mended or deleted", async () => {
  const stale = JSON.parse(STORED);
  stale.files["gone.yaml"] = stale.files["mended.yaml"] = stale.files["rgds/a.yaml"];
  const root = folder({
    "kro-analyzer.yaml": "baseline: b.json",
    "b.json": JSON.stringify(stale),
    "rgds/a.yaml": OLD,
    "mended.yaml": graph(""),
  });
  await cli(root, ["check", "mended.yaml", "--update-baseline"]);
  expect(JSON.parse(readFileSync(join(root, "b.json"), "utf8"))).toEqual(JSON.parse(STORED));
  expect((await cli(root, ["check"])).status).toBe(0);
});

test.each([
  [["--baseline", "absent.json"], "absent.json"],
  [["--baseline", "a.yaml", "--update-baseline"], "not a baseline"],
  [["--update-baseline"], "needs --baseline"],
])("%j cannot run", async (args, said) => {
  const root = folder({ "a.yaml": OLD });
  const { status, stderr } = await cli(root, ["check", ...args]);
  expect([status, stderr, readFileSync(join(root, "a.yaml"), "utf8")]).toEqual([2, expect.stringContaining(said), OLD]);
});

test("the editor honours the baseline, and follows it", async () => {
  const server = await startServer({ "kro-analyzer.yaml": "baseline: b.json", "rgds/a.yaml": OLD });
  await server.open("rgds/a.yaml");
  await eventually(() => server.rules("rgds/a.yaml")).toEqual(["reference/unknown-resource"]);
  writeFiles(server.root, { "b.json": STORED });
  await server.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: server.uriOf("b.json"), type: 1 }] });
  await eventually(() => server.rules("rgds/a.yaml")).toEqual([]);
});
