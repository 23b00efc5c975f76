import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { editor } from "../../server/src/api";
import { applyEdits } from "../../server/src/text/edit";
import { at } from "../ide/support";
import { analyse } from "../support/findings";
import { composition } from "./support";

const cursorIn = (body, parts = {}, options = {}) => at(composition(body, parts), { name: "app.ts", ...options });
const inData = (value) => `data({ k: ${value} });`;

async function offered(body, parts, trigger) {
  const { file, text, offset, workspace, path } = await cursorIn(body, parts);
  const found = await editor.completions(workspace, { path, text, offset, trigger, script: file });
  return found && { labels: found.items.map(({ label }) => label), replaces: found.replaces };
}

describe("completion", () => {
  test.each([
    ["a resource's field", inData("Cel.expr('web.status.‸')"), "", "readyReplicas", 0],
    ["a half-typed field", inData("Cel.expr('schema.spec.db.ho‸')"), "", "host", 2],
    ["a method of a reference", inData("Cel.expr(spec.name, '.‸')"), "", "lowerAscii", 0],
    ["after escapes", inData(`Cel.expr('\\'\\u00e9é\\' + web.‸')`), "", "metadata", 0],
    ["a macro's variable", inData("Cel.expr(web.status.conditions, '.map(c, c.‸')"), "", "reason", 0],
    ["a plain string", inData("'a-${web.meta‸'"), "", "metadata", 4],
    ["a template literal", inData("Cel.expr(`web.‸`)"), "", "status", 0],
    ["a condition", "extra().withIncludeWhen(Cel.expr('schema.spec.‸'));", "", "debug", 0],
    ["an empty status field", "", "up: Cel.expr('‸')", "web", 0],
    ["a status field that names no resource yet", "", "a: { b: Cel.expr('schema.spec.‸') }", "image", 0],
    ["a name that TypeKro would guess", "", "up: Cel.expr('sche‸')", "schema", 4],
    ["a variable that holds a resource", "const held = MAKE;", "up: Cel.expr('held.‸')", "data", 0],
  ])("in %s", async (_, body, status, label, replaces) => {
    expect(await offered(body, { status })).toEqual({ labels: expect.arrayContaining([label]), replaces });
  });

  test.each([inData("'web.‸'"), inData("web.‸status"), inData(`Cel.expr('"web.‸"')`), "console.log('web.‸');"])(
    "offers nothing in %s",
    async (body) => expect(await offered(body)).toBeUndefined(),
  );

  test("opens by itself after a dot, and not after a space", async () => {
    expect(await offered(inData("Cel.expr('web.‸')"), {}, ".")).toBeDefined();
    expect(await offered(inData("Cel.expr('1 + ‸')"), {}, " ")).toBeUndefined();
  });
});

describe("hover, definition and signatures", () => {
  async function hovered(body, parts) {
    const { file, text, offset } = await cursorIn(body, parts);
    const found = editor.hoverInScript(file, offset);
    return found && [text.slice(found.range.start, found.range.end), found.markdown];
  }

  test.each([
    [inData("Cel.expr('string(web.status.ready‸Replicas)')"), "", "readyReplicas", "integer"],
    [inData("Cel.expr(spec.name, '.lower‸Ascii()')"), "", "lowerAscii", "lowerAscii()"],
    ["const held = MAKE;", "up: Cel.expr('he‸ld.metadata.uid')", "held", "ConfigMap"],
  ])("on %s%s", async (body, status, word, said) => {
    expect(await hovered(body, { status })).toEqual([word, expect.stringContaining(said)]);
  });

  test("code and plain text are left to TypeScript", async () => {
    expect(await hovered(inData("web.metadata.u‸id"))).toBeUndefined();
    expect(await hovered(inData("'we‸b.status'"))).toBeUndefined();
  });

  test.each([
    ["w‸eb.metadata.uid", "web', name: spec.name"],
    ["schema.spec.db.ho‸st", "host: 'string', port"],
  ])("%s leads to its declaration", async (cel, there) => {
    const { file, text, offset, workspace, path } = await cursorIn(inData(`Cel.expr('${cel}')`));
    expect(editor.definition(workspace, file, offset)).toMatchObject({ path, range: { start: text.indexOf(there) } });
  });

  test("a field of an instance leads to the composition, and is not renamed from there", async () => {
    const app = composition("");
    const instance = "apiVersion: kro.run/v1alpha1\nkind: App\nmetadata: { name: a }\nspec:\n  ima‸ge: a\n";
    const { file, offset, workspace, root } = await at(instance, { files: { "app.ts": app } });
    const declared = editor.definition(workspace, file, offset);
    expect(declared).toMatchObject({ path: join(root, "app.ts"), range: { start: app.indexOf("image: 'string'") } });
    expect((await editor.renameTo(workspace, declared, "picture")).refusal).toContain("Rename it in the code");
  });

  test("a call shows its signature", async () => {
    const { file, offset } = await cursorIn(inData(`Cel.expr(spec.name, '.replace("a", ‸')`));
    expect(editor.signatures(file, offset)).toMatchObject({ argument: 1 });
  });
});

describe("rename", () => {
  async function renamed(body, parts, { to = "site", files = {} } = {}) {
    const { file, text, offset, workspace, path, root } = await cursorIn(body, parts, { files });
    const result = await editor.renameInScript(workspace, editor.nameInScript(file, offset), to);
    if (result.refusal) return result;
    const after = (each) => applyEdits(workspace.documents.text(each), result.edits.get(each) ?? []);
    const [app, helper] = [after(path), files["helper.ts"] && after(join(root, "helper.ts"))];
    const doubts = result.doubts.map(({ range }) => text.slice(range.start, range.end + ".status".length));
    return {
      app,
      helper,
      doubts,
      findings: async () => (await analyse(app, { name: "app.ts" })).findings,
    };
  }

  test("an id changes in its factory and in every string, and the variable stays", async () => {
    const body = (id) =>
      `data({ a: Cel.expr('${id}.metadata.uid'), b: 'web.example.com', c: web.metadata.uid }).dependsOn('${id.replace("‸", "")}');`;
    const status = (id) => `up: Cel.expr('${id}.status.replicas > 0')`;
    const { app, doubts, findings } = await renamed(body("w‸eb"), { status: status("web") });
    expect(app).toBe(composition(body("site"), { status: status("site") }).replace("id: 'web'", "id: 'site'"));
    expect(doubts).toEqual([]);
    expect((await findings()).filter(({ severity }) => severity === "error")).toEqual([]);
  });

  test("a macro's variable changes within its macro", async () => {
    const status = (name) =>
      `a: Cel.expr(web.status.conditions, '.all(${name}, ${name.replace("‸", "")}.type != "c")'), b: Cel.expr(web.status.conditions, '.all(c, c.type != "")')`;
    expect((await renamed("", { status: status("‸c") })).app).toBe(composition("", { status: status("site") }));
  });

  const HELPER = "import { Cel } from 'typekro';\nexport const uid = () => Cel.expr('web.metadata.uid');\n";
  const top = "import { uid } from './helper';";
  const USES = "data({ a: uid(), b: Cel.expr('‸web.metadata.uid') });";

  test("a helper's string changes too", async () => {
    expect((await renamed(USES, { top }, { files: { "helper.ts": HELPER } })).helper).toBe(
      HELPER.replace("web", "site"),
    );
  });

  test("it is refused if another composition has that helper read an id of its own", async () => {
    const files = { "helper.ts": HELPER, "other.ts": composition("data({ a: uid() });", { top }) };
    expect((await renamed(USES, { top }, { files })).refusal).toContain("means something else");
  });

  test("a string that could not be followed is listed", async () => {
    const body = "data({ a: Cel.expr('‸web.metadata.uid'), b: Cel.expr('web.status.' + process.env.FIELD) });";
    expect((await renamed(body)).doubts).toEqual(["web.status"]);
  });

  test.each([
    [inData("Cel.expr('‸web.metadata.uid')"), "settings", "already a resource"],
    [inData("Cel.expr('‸web.metadata.uid')"), "my-site", "lowerCamelCase"],
    [inData("Cel.expr('schema.spec.‸image')"), "picture", "Rename it in the code"],
    [
      `ConfigMap({ name: 'cc' }); ${inData("Cel.expr('‸configmapCc.metadata.uid')")}`,
      "site",
      "not written as a string",
    ],
  ])("%s to %s is refused", async (body, to, reason) => {
    expect((await renamed(body, {}, { to })).refusal).toContain(reason);
  });
});
