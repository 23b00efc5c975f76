// Each folder of `fixtures` holds the names that a release promised, and files as its users stored them.
// They are never edited: a later release adds a folder.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { readSnapshot } from "../../server/src/cluster/snapshot";
import { Configuration } from "../../server/src/project/configuration";
import { checkJson, cli } from "../support/cli";
import { folder, ROOT, writeFiles } from "../support/files";

const FIXTURES = join(import.meta.dirname, "fixtures");
const FINDING_KEYS = "path rule severity message line column endLine endColumn related fixes docs".split(" ");

const read = (...path) => readFileSync(join(...path), "utf8");
const lost = (promised, present) => promised.filter((name) => !present.includes(name));

describe.each(readdirSync(FIXTURES))("release %s", (name) => {
  const release = join(FIXTURES, name);
  const stored = join(release, "workspace");
  const surface = JSON.parse(read(release, "surface.json"));

  function workspace(files = {}) {
    const root = folder();
    cpSync(stored, root, { recursive: true });
    writeFiles(root, files);
    return root;
  }

  test.each(Object.entries(surface.flags))("`%s` keeps its flags", async (command, flags) => {
    const { stdout } = await cli(folder(), [...command.split(" "), "--help"]);
    expect(lost(flags, stdout.split(/[\s,]+/))).toEqual([]);
  });

  test("the editor keeps its commands and settings", () => {
    const { commands, configuration } = JSON.parse(read(ROOT, "package.json")).contributes;
    const ids = commands.map(({ command }) => command);
    const settings = [configuration].flat().flatMap(({ properties }) => Object.keys(properties));
    expect([...lost(surface.commands, ids), ...lost(surface.settings, settings)]).toEqual([]);
  });

  test("a configuration may name every rule", async () => {
    const rules = Object.fromEntries(surface.rules.map((id) => [id, "warning"]));
    const root = workspace({ "kro-analyzer.yaml": JSON.stringify({ rules }) });
    expect(await checkJson(root, ["database.yaml"])).toMatchObject({ status: 0, findings: [] });
  });

  test("the configuration opens with every value", () => {
    const text = read(stored, "kro-analyzer.yaml");
    const { problems, values } = new Configuration(join(stored, "kro-analyzer.yaml"), text);
    expect(problems).toEqual([]);
    expect(values).toMatchObject(parse(text));
  });

  test("the configuration, the baseline and the ignore comment leave nothing to report", async () => {
    expect(await checkJson(workspace(), ["."])).toMatchObject({
      status: 0,
      version: 1,
      files: 4,
      findings: [],
      summary: { judgedAs: ["kro 0.9.3", "kro 0.9.2"], resources: 6, withSchema: 6, fixed: 0, baselined: 1 },
    });
  });

  test("every test case passes", async () => {
    const { status, stdout } = await cli(workspace(), ["test"]);
    const passed = stdout.match(/(?<=^pass \S+ ).*/gm);
    expect([status, passed]).toEqual([0, parse(read(stored, "database.kro-test.yaml")).cases.map(({ name }) => name)]);
  });

  test("render keeps its JSON", async () => {
    const { stdout } = await cli(workspace(), ["render", "database.yaml", "orders-db.yaml", "--format", "json"]);
    expect(JSON.parse(stdout)).toMatchObject({
      version: 1,
      objects: [{ kind: "Postgres", metadata: { name: "orders", namespace: "shop" }, spec: { instances: 3 } }],
      skipped: [],
      waiting: [{ id: "credentials", reason: expect.any(String) }],
      failed: [],
    });
  });

  test("the snapshot opens with every kind and its schema", () => {
    const text = read(release, "snapshot.json");
    const { context, kinds } = JSON.parse(text);
    const view = readSnapshot(text);
    expect([view.name, view.kinds]).toEqual([context, kinds]);
    expect(kinds.filter((kind) => !view.schema(kind)?.properties)).toEqual([]);
  });

  test("the snapshot says what its cluster lacks, in a finding that keeps its keys", async () => {
    const { findings } = await checkJson(workspace(), [".", "--snapshot", join(release, "snapshot.json")]);
    expect(findings).toMatchObject([{ rule: "capability/not-installed", path: "database.yaml", line: 22, column: 15 }]);
    expect(lost(FINDING_KEYS, Object.keys(findings[0]))).toEqual([]);
  });
});
