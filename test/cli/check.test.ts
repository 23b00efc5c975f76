import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { configMap, graph, holding, resource } from "../rules/support";
import { checkJson, cli } from "../support/cli";
import { example, folder, ROOT } from "../support/files";

const CLEAN = holding("text");
const BROKEN = holding("${wbe.kind}");
const WARNED = graph(configMap("", { metadata: "labels: { applyset.kubernetes.io/id: a }" }));
const LINE = BROKEN.split("\n").findIndex((line) => line.includes("wbe")) + 1;

describe("formats", () => {
  const run = (format, name = "sub/a.yaml") =>
    cli(folder({ [name]: BROKEN, "other.yaml": "a: [" }), ["check", "--format", format]);

  test("json keeps the public contract", async () => {
    const { stdout, status } = await run("json");
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      version: 1,
      files: 1,
      findings: [
        {
          path: "sub/a.yaml",
          rule: "reference/unknown-resource",
          severity: "error",
          line: LINE,
          column: 18,
          endLine: LINE,
          endColumn: 21,
        },
      ],
    });
  });

  test("pretty underlines the token, and says which kro judged", async () => {
    const { stdout } = await run("pretty");
    expect(stdout).toContain(`  ${LINE} |           key: \${wbe.kind}\n     |                  ^^^\n`);
    expect(stdout).toContain("1 error in 1 file, judged as kro 0.9.3 (assumed). 2 of 2 resources had a schema.");
  });

  test("sarif carries the rule's page", async () => {
    const [{ tool, results }] = JSON.parse((await run("sarif", "a b.yaml")).stdout).runs;
    expect(tool.driver.rules[results[0].ruleIndex].help.markdown).toMatch(/^# reference\/unknown-resource/);
    expect(results[0].locations[0].physicalLocation).toMatchObject({
      artifactLocation: { uri: "a%20b.yaml" },
      region: { startLine: LINE },
    });
  });

  test("sarif describes a rule in full, and doubles the braces in a message", async () => {
    const { stdout } = await cli(folder({ "a.yaml": holding("${schema") }), ["check", "--format", "sarif"]);
    const [{ tool, results }] = JSON.parse(stdout).runs;
    expect(tool.driver.rules[0].fullDescription.text).toMatch(/^[^#\n]{20,1024}$/);
    expect(results[0].message.text).toContain("`${{`");
  });

  test.each([
    ["sarif", '"uri": "team/rgds/a.yaml"'],
    ["github", "::error file=team/rgds/a.yaml,"],
    ["json", '"path": "rgds/a.yaml"'],
  ])("from a subfolder of a repository, %s gives %s", async (format, expected) => {
    const root = folder({ ".git/HEAD": "", "team/rgds/a.yaml": holding("${wbe.kind}") });
    expect((await cli(join(root, "team"), ["check", "--format", format])).stdout).toContain(expected);
  });

  test("github escapes what would end a property", async () => {
    expect((await run("github", "a,b.yaml")).stdout).toContain(
      `::error file=a%2Cb.yaml,line=${LINE},endLine=${LINE},col=18,`,
    );
  });

  test("a file's control characters do not reach the terminal", async () => {
    const { stdout } = await cli(folder({ "a.yaml": holding("${wbe.kind} # \x1b[2J") }), ["check"]);
    expect(stdout).toContain("\ufffd[2J");
    expect(stdout).not.toContain("\x1b");
  });
});

test.each([
  [CLEAN, [], 0, ""],
  [WARNED, [], 0, ""],
  [WARNED, ["--fail-on", "warning"], 1, ""],
  [graph(resource("example.com/v1", "Widget")), [], 0, ""],
  [graph(resource("example.com/v1", "Widget")), ["--require-schemas"], 1, "1 resource had no schema"],
  [holding("${omit()}"), ["--feature-gates", "Other=false,CELOmitFunction=true"], 0, ""],
  ["a: 1", [], 0, "Nothing to check"],
  [CLEAN, ["absent.yaml"], 2, "absent.yaml"],
  [CLEAN, ["--crds", "absent"], 2, "absent"],
  [CLEAN, ["--format", "xml"], 2, "xml"],
  [CLEAN, ["--kro-version", "latest"], 2, "0.9.3"],
  [CLEAN, ["--feature-gates", "CelOmitFunction"], 2, "CELOmitFunction"],
  [CLEAN, ["--cluster"], 2, "no kubeconfig"],
  [CLEAN, ["--snapshot", "a.yaml"], 2, "a.yaml"],
])("exit status %#", async (text, args, status, said) => {
  const result = await cli(folder({ "a.yaml": text }), ["check", ...args]);
  expect([result.status, result.stderr]).toEqual([status, expect.stringContaining(said)]);
});

test("a wrong key in the configuration is named, with its place", async () => {
  const { status, stderr } = await cli(
    folder({ "a.yaml": CLEAN, "kro-analyzer.yaml": "# ours\nkroVerison: 0.9.2\n" }),
    ["check"],
  );
  expect([status, stderr]).toEqual([
    2,
    expect.stringContaining("kro-analyzer.yaml:2:1: There is no key `kroVerison`. Did you mean `kroVersion`?"),
  ]);
});

test("a folder is searched without what git ignores, node_modules or loops; a named file is always checked", async () => {
  const root = folder({
    ".gitignore": "out\n",
    "out/a.yaml": BROKEN,
    "node_modules/a.yaml": BROKEN,
    ".k8s/a.yml": BROKEN,
  });
  symlinkSync(root, join(root, "loop"));
  const paths = async (...args) => (await checkJson(root, args)).findings.map(({ path }) => path);
  expect([await paths(), await paths("out"), await paths("out/a.yaml")]).toEqual([
    [".k8s/a.yml"],
    ["out/a.yaml"],
    ["out/a.yaml"],
  ]);
});

test("standard input is checked against the workspace's kinds", async () => {
  const input = graph(resource("db.example.com/v1", "Postgres", "spec: { instance: 1 }"));
  const { findings } = await checkJson(join(ROOT, "examples"), ["-"], { input });
  expect(findings).toMatchObject([{ path: "<stdin>", rule: "template/unknown-field" }]);
});

describe("--fix", () => {
  const before = graph(configMap("a: ${HOME}:${schema.spec.port} # größe\nb: ${wbe.kind}"));
  const after = before.replace("${HOME}:${schema.spec.port}", '${"${HOME}"}:${string(schema.spec.port)}');
  const onWindows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;

  test("applies the safe fixes only, and keeps the file's form and mode", async () => {
    const root = folder({ "a.yaml": onWindows(before) });
    chmodSync(join(root, "a.yaml"), 0o640);
    const { findings, summary, status } = await checkJson(root, ["--fix"]);
    expect([status, summary.fixed, findings.map(({ rule }) => rule)]).toEqual([1, 2, ["reference/unknown-resource"]]);
    expect(readFileSync(join(root, "a.yaml"), "utf8")).toBe(onWindows(after));
    expect([statSync(join(root, "a.yaml")).mode & 0o777, readdirSync(root)]).toEqual([0o640, ["a.yaml"]]);
  });

  test("prints the fixed text of standard input", async () => {
    expect((await cli(folder(), ["check", "-", "--fix"], { input: before })).stdout).toBe(after);
  });

  test("leaves alone a file that is not UTF-8, and says why", async () => {
    const root = folder({ "a.yaml": Buffer.from(before, "latin1") });
    const { status, stderr } = await cli(root, ["check", "--fix"]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("not UTF-8")]);
    expect(readFileSync(join(root, "a.yaml"), "latin1")).toBe(before);
  });
});

test("from a subfolder, the repository's CRDs are seen", async () => {
  const crd = example("crds/postgres.yaml");
  const root = folder({ "crds/a.yaml": crd, "rgds/a.yaml": graph(resource("db.example.com/v1", "Postgres")) });
  mkdirSync(join(root, ".git"));
  expect((await checkJson(join(root, "rgds"))).summary).toMatchObject({ resources: 2, withSchema: 2 });
});

test("explain prints a page", async () => {
  expect((await cli(folder(), ["explain", "graph/cycle"])).stdout).toMatch(/^# graph\/cycle/);
});

test("the examples show the three headline checks", async () => {
  const families = (await checkJson(ROOT, ["examples"])).findings.map(({ rule }) => rule.split("/")[0]);
  expect(families).toEqual(expect.arrayContaining(["hoisted", "structure", "ownership", "reference"]));
});
