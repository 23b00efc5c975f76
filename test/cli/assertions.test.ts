import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hasPart } from "../../server/src/features/test/partial";
import { cli } from "../support/cli";
import { example, folder, ROOT } from "../support/files";

const fixture = (name) => readFileSync(join(ROOT, "test/cli/fixtures/cases-v1", name), "utf8");
const database = (spec) =>
  `{ apiVersion: platform.example.com/v1alpha1, kind: Database, metadata: { name: a, namespace: b }, spec: ${spec} }`;
const caseOf = (name, expected, instance = database("{}")) =>
  `  - name: ${name}\n    instance: ${instance}\n    expect: ${expected}\n`;

function project(cases, files = { "rgd.yaml": example("database.yaml"), "crd.yaml": example("crds/postgres.yaml") }) {
  const root = folder({ ...files, "a.kro-test.yaml": `version: 1\nrgd: rgd.yaml\ncases:\n${cases}` });
  return {
    run: (...flags) => cli(root, ["test", ...flags]),
    text: () => readFileSync(join(root, "a.kro-test.yaml"), "utf8"),
  };
}

test.each([
  [{ a: 1, b: 2 }, { a: 1 }, true],
  [{ a: 1 }, { a: "1" }, false],
  [{ a: [{ n: 1, m: 2 }, { n: 3 }] }, { a: [{ n: 3 }, { m: 2 }] }, true],
  [{ a: [1] }, { a: [] }, false],
  [{ a: { b: 1 } }, { a: {} }, false],
  [{}, { a: { b: null }, constructor: null }, true],
  [{ a: 0 }, { a: null }, false],
])("%j has the part %j: %s", (actual, part, result) => {
  expect(hasPart(actual, part)).toBe(result);
});

test("each assertion that does not hold says why", async () => {
  const failures = [
    ["{ contains: [{ kind: Postgres, spec: { instances: 2 } }] }", "-  instances: 2\n  +  instances: 1"],
    ["{ contains: [{ kind: Pod }] }", "a.kro-test.yaml:9:26: No Pod is rendered."],
    ["{ absent: [{ kind: Postgres }] }", "kro applies `Postgres b/a`"],
    ["{ absent: [{ kind: Secret }] }", "`credentials` is waiting", "{ readers: [x] }"],
    ["{ assert: [postgres.spec.instances == 2] }", "`postgres.spec.instances` is 1"],
    ["{ assert: [postgress.kind == 1] }", "Did you mean `postgres`?"],
    ["{ assert: [postgres.kind] }", "type string, not a bool"],
    ["{ assert: [postgres.spek == 1] }", "There is no `spek`"],
    ["{ assert: [1 +] }", "not valid CEL"],
    ["{ invalid: spec.size }", "would accept the instance"],
    ["{ invalid: spec.readers }", "would refuse the instance", "{ size: huge }"],
  ];
  const cases = failures.map(([expected, , spec = "{}"], at) => caseOf(`c${at}`, expected, database(spec)));
  const { status, stdout } = await project(cases.join("")).run();
  const reports = stdout.split("FAIL ").slice(1);
  expect([status, reports]).toEqual([1, failures.map(([, message]) => expect.stringContaining(message))]);
});

test("`invalid` stands alone, and a broken RGD does not meet it", async () => {
  expect(await project(caseOf("a", "{ invalid: x, skipped: [] }")).run()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("nothing beside `invalid`"),
  });
  const files = { "rgd.yaml": example("database.yaml").replace("spec.size", "spec.sise") };
  expect((await project(caseOf("a", "{ invalid: sise }"), files).run()).status).toBe(1);
});

test("a failure shows no secret, and coverage follows includeWhen", async () => {
  const files = {
    "rgd.yaml": fixture("app.yaml"),
    "i.yaml": fixture("instance.yaml"),
    "login.yaml": fixture("login.yaml"),
  };
  const expected =
    "{ assert: [settings.data == 1], contains: [{ kind: ConfigMap, data: {} }] }\n    observed: [login.yaml]";
  const { stdout } = await project(caseOf("a", expected, "i.yaml"), files).run("--coverage");
  expect(stdout).toMatch(/\(secret\).*may quote a Secret/s);
  expect(stdout).not.toMatch(/hunter2|aHVudGVyMg/);
  expect(stdout).toMatch(/`cache` is never rendered.\n.*`schema.spec.cache` is never true/);
  expect(stdout).not.toContain("`schema.spec.cache` is never false");
});

test("coverage counts the selected cases", async () => {
  const run = (...flags) => cli(join(ROOT, "examples"), ["test", "--coverage", ...flags]);
  expect((await run()).stdout).toMatch(/2 of 2 resources and 2 of 2 branches are reached.\n$/);
  const [, documented] = /```text\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/testing.md"), "utf8"));
  expect((await run("--filter", "WAIT")).stdout).toContain(`1 case in 1 file: 1 passed.\n${documented}`);
  expect(await run("--filter", "nothing such")).toMatchObject({ status: 2, stdout: "" });
});

test("--update leaves assertions and other cases alone, and an unmet assertion still fails", async () => {
  const expected = `
      # why
      assert:
      - >-
        postgres.spec.instances
        == 2
      -   'true'   # always
      skipped: [gone] # stale
      contains: [ {kind: Postgres} ] # kept`;
  const { run, text } = project(
    caseOf("other", "{ skipped: [gone] }") + caseOf("mine", expected).replace(": \n", ":\n"),
  );
  const before = text();
  expect((await run("--update", "--filter", "mine")).status).toBe(1);
  expect(text()).toBe(before.replace("[gone] # stale", "[] # stale"));
});

test("JUnit keeps text as text, and reports a file that cannot be run", async () => {
  const cases = caseOf('"<a & \\"b\\">\\x01]]>"', "{ assert: ['1 < 0'] }") + caseOf('"true"', "{ skipped: [] }");
  const files = { "rgd.yaml": example("database.yaml"), "b.kro-test.yaml": "version: 1" };
  const { status, stdout } = await project(cases, files).run("--format", "junit");
  expect(status).toBe(2);
  expect(stdout).toMatch(/^<\?xml .*<\/testsuites>\n$/s);
  expect(stdout).toContain('<testsuite name="a.kro-test.yaml" tests="2" failures="1" errors="0">');
  expect(stdout).toContain('name="&lt;a &amp; &quot;b&quot;&gt;\ufffd]]&gt;"');
  expect(stdout).toContain('<failure message="`1 &lt; 0` is false.">`1 &lt; 0` is false.');
  expect(stdout).toContain('<testcase name="true"');
  expect(stdout).toContain('<error message="b.kro-test.yaml:1:');
});
