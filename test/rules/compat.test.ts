import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { History } from "../../server/src/project/history";
import { checkJson, cli } from "../support/cli";
import { folder, writeFiles } from "../support/files";
import { expectFindings } from "../support/findings";
import { testHost } from "../support/host";
import { app, configMap } from "./runtime-support";

const rule = "compat/breaking-change";

/** Checks `after` as an edit of `before`, which stood in a file that is gone. */
function expectChanges(before, after, expected, options = {}) {
  const history = new History("main", new Map([[join(folder(), "old.yaml"), before]]), testHost().files);
  return expectFindings(after, expected, { history, ...options });
}

const field = (type) => app({ size: type }, []);

test.each([
  ["string", "string | «required=true»", "becomes required"],
  ["string", "string | default=a «required=true»", "becomes required"],
  ["string | required=true default=a", "string | «required=true»", "loses its default"],
  ['string | enum="a,b,c"', 'string | «enum="a"»', "no longer allows `b` or `c`"],
  ["string", 'string | «pattern="a"»', "gains a pattern"],
  ['string | pattern="a"', 'string | «pattern="a|b"»', "changes its pattern"],
  ["integer", "integer | «minimum=0»", "gains a `minimum`"],
  ["string | maxLength=9", "string | «maxLength=8»", "from 9 to 8"],
  ["integer | minimum=1", "integer | «minimum=2»", "from 1 to 2"],
])("%s to %s", (before, after, message) =>
  expectChanges(field(before), field(after), [{ rule, message, becomes: 'allow-breaking-changes: "true"' }]),
);

test.each([
  ["string | required=true", "string"],
  ["string | default=a", "string | default=b"],
  ['string | enum="a"', 'string | enum="a,b"'],
  ["string", 'string | enum="a"'],
  ['string | pattern="a" minLength=2', "string | minLength=1"],
  ["integer | maximum=1", "integer | maximum=2"],
  ["map[string]string", "map[string]integer"],
  ["integer", 'integer | validation="self > 1"'],
])("kro takes %s to %s", (before, after) => expectChanges(field(before), field(after), []));

test("a changed type, in a list and in a custom type", async () => {
  await expectChanges(field("[]string"), app({ "«size»": "[]integer" }, []), [
    { rule, message: "`string` to `integer`" },
  ]);
  const typed = (port) => app({ a: "[]Port", b: "Port" }, [], { types: { Port: port } });
  await expectChanges(typed({ number: "integer" }), typed({ "«number»": "float" }), [
    { rule, message: "`spec.a.number`" },
  ]);
});

test("removed and added fields", async () => {
  const before = app({ db: { a: "string", b: "string", c: "string" } }, []);
  const after = app(
    { "«db»": { a: "string" }, d: "string | «required=true»", e: "string | required=true default=a" },
    [],
  );
  await expectChanges(before, after, [
    { rule, message: "`spec.db` loses `b` and `c`" },
    { rule, message: "`spec.d` is new and required" },
  ]);
});

test("status fields count too", async () => {
  const status = (fields) => app({}, [configMap("a", "x")], fields);
  const before = status({ status: { kind: "${a.kind}", more: "${a.kind}" } });
  await expectChanges(before, status({ "«status»": { "«kind»": "${size(a.kind)}" } }), [
    { rule, message: "`status` loses `more`" },
    { rule, message: "`status.kind` changes type" },
  ]);
  await expectChanges(before, status({}).replace("schema:", "«schema»:"), [
    { rule, message: "loses `kind` and `more`" },
  ]);
});

test("older versions of kro refuse less", async () => {
  await expectChanges(field("integer"), field("integer | minimum=1"), [], { kroVersion: "0.9.1" });
  await expectChanges(field("string | required=true default=a"), field("string | required=true"), [], {
    kroVersion: "0.8.5",
  });
});

test("a type that cannot be read is not called a change", () =>
  expectChanges(field("string"), field("«strnig»"), ["schema/invalid-type"]));

describe("--against", () => {
  function repository(files) {
    const root = folder(files);
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd: root });
    git("init", "-q");
    git("add", ".");
    git("commit", "-qm", "Start");
    return root;
  }
  const found = async (cwd, ...paths) =>
    (await checkJson(cwd, ["--against", "HEAD", ...paths])).findings.map(({ path, rule }) => `${path} ${rule}`);

  test("follows an RGD that moved, and leaves a copy alone", async () => {
    const other = field("string").replace("App", "Other");
    const root = repository({ "ä b/one.yaml": `\ufeff# é\n${field("string")}`, "other.yaml": other });
    rmSync(join(root, "ä b"), { recursive: true });
    writeFiles(root, { "new/two.yaml": field("integer"), "copy.yaml": other.replace("string", "integer") });
    expect(await found(root)).toEqual([`new/two.yaml ${rule}`]);
    expect(await found(join(root, "new"), "two.yaml")).toEqual([`two.yaml ${rule}`]);
  });

  test("a new kind or version is refused for the same RGD, whatever the annotation", async () => {
    const root = repository({ "a.yaml": field("string"), "b.yaml": field("string").replace("App", "Other") });
    const annotated = field("integer").replace(
      "name: app",
      'name: app\n  annotations: { kro.run/allow-breaking-changes: "true" }',
    );
    writeFiles(root, {
      "a.yaml": annotated.replace("apiVersion: v1alpha1", "apiVersion: v1"),
      "b.yaml": field("integer").replace("App", "Third").replace("name: app", "name: third"),
    });
    expect(await found(root)).toEqual(["a.yaml compat/immutable-field"]);
  });

  test("a bad ref, or no repository, is exit 2", async () => {
    const root = repository({ "a.yaml": field("string") });
    for (const ref of ["nope", "--all", "HEAD; true"]) {
      const { status, stderr } = await cli(root, ["check", `--against=${ref}`]);
      expect([status, stderr]).toEqual([2, expect.stringContaining("knows no commit")]);
    }
    const { status, stderr } = await cli(folder({ "a.yaml": field("string") }), ["check", "--against", "HEAD"]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("needs a git repository")]);
  });
});
