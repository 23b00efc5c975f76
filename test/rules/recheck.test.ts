import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { check } from "../../server/src/api";
import { Workspace } from "../../server/src/project/workspace";
import { wrongType } from "../../server/src/rules/template/wrong-type";
import { widgetCrd } from "../project/support";
import { expectSameAsFresh } from "../support/edits";
import { example, folder } from "../support/files";
import { analyse, rgd } from "../support/findings";
import { testHost } from "../support/host";
import { seeded } from "../support/random";

const configMap = (id, value) => `
    - id: ${id}
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: \${schema.metadata.name}-${id}
        data:
          key: ${value}`;

const APP = rgd(`
  schema:
    spec:
      open: boolean | default=true
      note: string
    status:
      first: \${a.data.key}
  resources:${configMap("a", "one")}${configMap("b", "${a.data.key}-two")}${configMap("c", "three")}
    - id: widget
      template:
        apiVersion: example.com/v1
        kind: Widget
        metadata:
          name: \${schema.metadata.name}
        spec:
          size: big
`);

const ANCHORED = APP.replace("key: one", "key: &value one")
  .replace("size: big", "size: *value")
  .replace("data:\n          key: ${a", "data: &data\n          key: ${a")
  .replace("key: three", "<<: *data");

/** Opens the RGD, and gives a function that edits it and tells what is then found. */
async function opened(text = APP) {
  const { workspace, path, root } = await analyse(text, { files: { "crd.json": JSON.stringify(widgetCrd()) } });
  let current = text;
  const edit = async (from, to) => {
    expect(current).toContain(from);
    current = current.replace(from, () => to);
    workspace.setText(path, current);
    const { findings } = await check(workspace, path);
    return { rules: findings.map(({ rule }) => rule), findings };
  };
  await edit("", "");
  return { edit, workspace, root };
}

/** Gives a function that tells which parts a `resource` rule has been shown since it was last called. */
function watchParts() {
  const spy = vi.spyOn(wrongType.check, "resource");
  onTestFinished(() => spy.mockRestore());
  return () => {
    const parts = spy.mock.calls.map(([{ source }]) => source.parts.map((part) => part.id ?? part).join("+"));
    spy.mockClear();
    return [...new Set(parts)];
  };
}

test("a first check shows a rule one part at a time", async () => {
  const examined = watchParts();
  await opened();
  expect(examined()).toEqual(["status", "a", "b", "c", "widget"]);
});

test.each([
  ["a value", "key: three", "key: third", ["c"]],
  ["what others read", "key: one", "key: first", ["status", "a", "b"]],
  ["an id", "id: b", "id: z", ["z"]],
  ["the kind", "kind: App", "kind: Apps", []],
  ["a comment", "  resources:", "  # note\n  resources:", []],
  ["a spec field that nothing reads", "note: string", "note: integer", []],
  ["a spec field that one reads", "default=true", "default=false", ["b"]],
  ["the status", "first:", "second:", ["status"]],
])("an edit of %s examines only what it can affect", async (_, from, to, parts) => {
  const { edit } = await opened(APP.replace("-two", "-${string(schema.spec.open)}"));
  const examined = watchParts();
  expect(await edit(from, to)).toMatchObject({ rules: [] });
  expect(examined()).toEqual(parts);
});

test("a part with a finding, or beside a syntax error, is examined every time", async () => {
  const { edit } = await opened(APP.replace("key: three", "key: 3"));
  await edit("size: big", "size: big\n          ha");
  const examined = watchParts();
  await edit(" ha", " half");
  expect(examined()).toEqual(["c", "widget"]);
});

test("what has long been out of the text is forgotten", async () => {
  const { edit } = await opened();
  await edit("key: three", "key: n0");
  for (let n = 0; n < 48; n++) await edit(`key: n${n}`, `key: n${n + 1}`);
  const examined = watchParts();
  await edit("key: n48", "key: three");
  expect(examined()).toEqual(["c"]);
});

test("a finding stays through other edits, until it is mended", async () => {
  const { edit } = await opened();
  expect(await edit("key: three", "key: 3")).toMatchObject({ rules: ["template/wrong-type"] });
  expect(await edit("key: one", "key: first")).toMatchObject({ rules: ["template/wrong-type"] });
  expect(await edit("key: 3", "key: third")).toMatchObject({ rules: [] });
  expect(await edit("-two", "-second")).toMatchObject({ rules: [] });
});

test("an edit of a spec field reaches the resources that read it", async () => {
  const { edit } = await opened(
    APP.replace("three", "${schema.spec.note}").replace("note: string", "note: string | default=a"),
  );
  await edit("note: string", "note: boolean");
  expect(await edit("note: boolean | default=a", "notes: string")).toMatchObject({
    rules: ["reference/unknown-field"],
  });
  expect(await edit("notes: string", "note: string")).toMatchObject({
    rules: ["runtime/optional-field"],
  });
});

test("an edit of the status, the name or a comment gives its own findings", async () => {
  const { edit } = await opened();
  expect(await edit("  resources:", "  # note\n  resources:")).toMatchObject({ rules: [] });
  expect(await edit("first: ${a.data", "first: ${a.dat")).toMatchObject({
    rules: ["reference/unknown-field"],
  });
  expect(await edit("${a.dat.key}", "constant")).toMatchObject({ rules: ["schema/constant-status"] });
  expect((await edit("name: app", "name: App")).rules).toContain("graph/invalid-value");
});

test("a condition that gains its field can uncover a finding in a resource that inherits it", async () => {
  const text = APP.replace("id: a", "id: a\n      includeWhen: ['${schema.spec.on}']").replace(
    "-two",
    "${schema.spec.note}",
  );
  const { edit } = await opened(text);
  expect(await edit("open:", '"on":')).toMatchObject({ rules: ["runtime/optional-field"] });
});

test("removing a CRD from the same file leaves its kind unserved", async () => {
  const crd = `---\n${JSON.stringify(widgetCrd("size", "v2"))}\n`;
  const { edit } = await opened(APP.replace("example.com/v1", "example.com/v2") + crd);
  expect(await edit(crd, "")).toMatchObject({ rules: ["capability/unserved-kind"] });
});

test("a finding that gathers places keeps them all", async () => {
  const { edit } = await opened(APP.replace("one", "${schema.spec.note}").replace("three", "${schema.spec.note}"));
  const { findings } = await edit("-two", "-${schema.spec.note}");
  expect(findings.map(({ related }) => related.length)).toEqual([3]);
});

test.each([
  ["an id", "id: a", "id: z", "reference/unknown-resource"],
  ["a kind", "kind: ConfigMap", "kind: Service", "reference/unknown-field"],
  ["what a resource waits for", "key: one", "key: ${b.data.key}", "graph/cycle"],
  [
    "a condition",
    "id: a",
    "id: a\n      includeWhen: ['${schema.spec.open && !schema.spec.open}']",
    "runtime/constant-condition",
  ],
  ["the schema", "kind: App", "kind: App\n    scope: Cluster", "template/wrong-scope"],
])("an edit of %s reaches other resources", async (_, from, to, rule) => {
  const { edit } = await opened();
  expect((await edit(from, to)).rules).toContain(rule);
});

test("an anchor carries an edit into the resources that use it", async () => {
  const { edit } = await opened(APP.replace("key: one", "key: &value one").replace("size: big", "size: *value"));
  expect((await edit("&value one", "&value 1")).rules).toContain("template/wrong-type");
});

test("a new name, a new reference and a syntax error each show at once", async () => {
  const { edit } = await opened();
  expect(await edit("name}-c", "name}-a")).toMatchObject({ rules: ["ownership/same-object"] });
  await edit("key: three", "key: ${b.data.key}");
  expect(await edit("key: one", "key: 'one")).toMatchObject({
    rules: ["yaml/syntax", "ownership/same-object"],
  });
});

test("a default that breaks a trial shows at once, in the resource that reads it through another", async () => {
  const text = APP.replace("note: string", "note: string | default=fine")
    .replace("key: one", "key: ${schema.spec.note}")
    .replace("name: ${schema.metadata.name}-b", "name: ${a.data.key}");
  const { edit } = await opened(text);
  expect(await edit("default=fine", "default=Not_Fine")).toMatchObject({ rules: ["runtime/refused-object"] });
  const { findings } = await edit("open: boolean | default=true", "open: boolean | required=true");
  expect(findings[0].offers[0].instance().spec).toEqual({ open: true });
});

test("two clean resources that come to render one object are tried together", async () => {
  const text = APP.replace("note: string", "note: string | default=fine\n      twin: string | default=same")
    .replace("${schema.metadata.name}-a", "${schema.spec.note}-a\n          namespace: fixed")
    .replace("${schema.metadata.name}-c", "${schema.spec.twin}-a\n          namespace: fixed");
  const { edit } = await opened(text);
  const { findings } = await edit("default=fine", "default=same");
  expect(findings).toMatchObject([{ rule: "runtime/failed-resource", message: expect.stringContaining("are both") }]);
});

test("what a syntax error hid shows once it is mended", async () => {
  const { edit } = await opened(APP.replace("${a.data.key}-two", "${a.absent}"));
  expect((await edit("id: a\n", "id: a\n      half\n")).rules).toEqual(["yaml/syntax"]);
  expect((await edit("      half\n", "")).rules).toEqual(["reference/unknown-field"]);
});

test("a reference to a conditional resource brings its condition", async () => {
  const text = APP.replace("id: c", "id: c\n      includeWhen: ['${schema.spec.open}']");
  const { edit } = await opened(text.replace("id: b", "id: b\n      includeWhen: ['${!schema.spec.open}']"));
  expect(await edit("key: one", "key: ${c.data.key}")).toMatchObject({
    rules: ["runtime/never-included"],
  });
});

test("a change in another file shows at the next edit", async () => {
  const { edit, workspace, root } = await opened();
  workspace.setText(join(root, "crd.json"), JSON.stringify(widgetCrd("colour")));
  expect(await edit("key: one", "key: first")).toMatchObject({ rules: ["template/unknown-field"] });
});

test.each([
  ["several resources", APP],
  ["anchors and merges", ANCHORED],
  ["a database", example("database.yaml")],
  ["what TypeKro rendered", example("team.rendered.yaml")],
])("after any edit of %s, the findings are those of a first check", async (name, text) => {
  const root = folder({ "crd.yaml": example("crds/postgres.yaml") });
  const workspaces = [0, 1].map(() => new Workspace(testHost(), () => ({ root })));
  const { editing, fresh } = await expectSameAsFresh(workspaces, join(root, "a.yaml"), text, 60, seeded(name.length));
  // Every part of the rendered example has a finding, and so is examined every time.
  if (!name.includes("TypeKro")) expect(editing).toBeLessThan(0.8 * fresh);
});
