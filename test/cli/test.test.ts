import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkJson, cli } from "../support/cli";
import { folder, ROOT } from "../support/files";

const VERSION_1 = join(ROOT, "test/cli/fixtures/cases-v1");
const fixture = (name) => readFileSync(join(VERSION_1, name), "utf8");

const HEAD = "version: 1\nrgd: app.yaml\ncases:\n";
const CASE = "  - name: one\n    instance: instance.yaml\n    observed: [login.yaml]\n";

/** The fixture's RGD and inputs, with another case file. */
function project(cases, files = {}) {
  const inputs = Object.fromEntries(["app.yaml", "instance.yaml", "login.yaml"].map((name) => [name, fixture(name)]));
  const root = folder({ ...inputs, "app.kro-test.yaml": cases, ...files });
  return {
    run: (...flags) => cli(root, ["test", ...flags]),
    text: () => readFileSync(join(root, "app.kro-test.yaml"), "utf8"),
  };
}

test.each([
  [VERSION_1, "3 cases in 1 file: 3 passed."],
  [join(ROOT, "examples"), "4 cases in 1 file: 4 passed."],
])("the cases in %s pass", async (root, summary) => {
  expect(await cli(root, ["test"])).toEqual({ status: 0, stderr: "", stdout: expect.stringContaining(summary) });
});

test("check takes a case file for neither an instance nor an RGD", async () => {
  expect(await checkJson(VERSION_1, ["app.kro-test.yaml"])).toMatchObject({ files: 0, findings: [] });
});

test("a run that finds no case says so", async () => {
  const result = await cli(folder({ "app.yaml": fixture("app.yaml") }), ["test"]);
  expect(result).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining("no *.kro-test.yaml in .") });
});

test("a difference is shown as a diff, with the reason and without the secret", async () => {
  const cases = fixture("app.kro-test.yaml").replace('"100"', '"50"').replace("skipped: [cache]", "skipped: []");
  const { status, stdout } = await project(cases.replace("(secret)", "older")).run();
  expect(status).toBe(1);
  expect(stdout).toContain(
    "FAIL app.kro-test.yaml:5:5: inputs from files, and every section\n  @@ ConfigMap retail/shop",
  );
  expect(stdout).toMatch(/- {2}share: "50"\n.*\(another secret\)\n {2}\+ {2}share: "100"\n.*\(secret\)/);
  expect(stdout).toContain("cache skipped: `includeWhen` is false");
  expect(stdout).toContain("1 failed, 2 passed.");
  expect(stdout).not.toMatch(/hunter2|older/);
});

test.each([
  ["expects nothing", CASE, {}, "It expects nothing yet"],
  [
    "has a failure that it does not list",
    `${CASE}    expect: { skipped: [cache] }`,
    { "instance.yaml": `${fixture("instance.yaml")}spec: { shares: 0 }` },
    "settings failed: ",
  ],
  ["has a broken RGD", CASE, { "app.yaml": fixture("app.yaml").replace("spec.cache", "spec.cahce") }, "app.yaml:28:"],
  ["names a missing file", CASE.replace("login", "gone"), {}, "Cannot read gone.yaml"],
])("a case that %s fails", async (_, cases, files, message) => {
  expect(await project(HEAD + cases, files).run()).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(message),
  });
});

test.each([
  [`${HEAD + CASE}    expect: { skiped: [] }`, "7:15: There is no key `skiped`. Did you mean `skipped`?"],
  [`${HEAD + CASE}    expect: { waiting: login }`, "`cases[0].expect.waiting` must be a list of ids."],
  [HEAD.replace("version: 1\n", "") + CASE, "`version` is missing."],
  ["version: 2\nsuites: []", "1:10: This kro-analyzer reads case files up to version 1."],
  [`${HEAD}  []`, "`cases` must hold at least one case."],
  [HEAD + CASE + CASE, "Another case is named `one`."],
])("a malformed file is named: %#", async (cases, message) => {
  expect(await project(cases).run()).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

describe("--update", () => {
  test("fills an empty case, and writes a secret only when asked", async () => {
    const [hidden, shown] = [project(HEAD + CASE), project(`${HEAD + CASE}    expect: # to do\n`)];
    await Promise.all([hidden.run("--update"), shown.run("--update", "--show-secrets")]);
    expect(hidden.text()).toContain("password: (secret)");
    expect(shown.text()).toMatch(/# to do.*password: hunter2/s);
    expect([(await hidden.run()).status, (await shown.run()).status]).toEqual([0, 0]);
  });

  test.each(["\n", "\r\n"])("changes only what differs, and keeps every comment (%j)", async (lineBreak) => {
    const cases = (orphan, share, stale, skipped) =>
      `\ufeff# Über alles.
${HEAD + CASE}    ${orphan}expect:
      # What is applied.
      objects:
        - kind: ConfigMap # first
          apiVersion: 'v1'
          metadata: { name: shop, namespace: retail }
          data:
            # Of a hundred.
            share: ${share} # exact
            password: (secret)
${stale}
      skipped: [ ${skipped} ] # last

  # The next case.
  - {name: two,   instance: instance.yaml, expect: {skipped: [cache]}}
`.replaceAll("\n", lineBreak);
    const { run, text } = project(cases("", '"50"', "            stale: x # on its way out\n", "other"));
    expect(await run("--update")).toMatchObject({ status: 0, stdout: expect.stringContaining("1 updated, 1 passed") });
    expect(text()).toBe(cases("# on its way out\n    ", '"100"', "", "cache"));
  });

  test("writes out an alias whose anchor changes", async () => {
    const second = "  - name: two\n    instance: instance.yaml\n    expect:\n      waiting: *both\n";
    const { run } = project(`${HEAD + CASE}    expect:\n      waiting: &both [login, settings]\n${second}`);
    expect((await run("--update")).status).toBe(0);
    expect((await run()).stdout).toContain("2 passed");
  });

  test("leaves a file alone when it cannot be rewritten safely", async () => {
    const cases = `${HEAD}  - { name: one, instance: instance.yaml, expect: { skipped: [] } }\n`;
    const { run, text } = project(cases);
    expect(await run("--update")).toMatchObject({ status: 2, stderr: expect.stringContaining("as a block") });
    expect(text()).toBe(cases);
  });
});
