import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { widgetCrd } from "../project/support";
import { configMap, graph, holding, resource } from "../rules/support";
import { writeFiles } from "../support/files";
import { rgd } from "../support/findings";
import { eventually, startServer } from "./support";

const documentOf = (text) => TextDocument.create("", "yaml", 0, text);

test("a squiggle lies on the token, and its fix clears it", async () => {
  const text = holding("😀 größe ${wbe.kind}").replaceAll("\n", "\r\n");
  const server = await startServer({ "a b#.yaml": text });
  const name = "a b#.yaml";
  await server.open(name);
  await eventually(() => server.rules(name)).toEqual(["reference/unknown-resource"]);
  const [{ range }] = server.diagnostics(name);
  expect(documentOf(text).getText(range)).toBe("wbe");

  const uri = server.uriOf(name);
  const actions = await server.request("textDocument/codeAction", {
    textDocument: { uri },
    range,
    context: { diagnostics: [] },
  });
  expect(actions.map(({ title }) => title)).toEqual([
    "Change to `web`",
    "Ignore reference/unknown-resource on this line",
    "Ignore reference/unknown-resource in this file",
  ]);
  for (const { edit } of actions) {
    await server.change(name, TextDocument.applyEdits(documentOf(text), edit.changes[uri]));
    await eventually(() => server.rules(name)).toEqual([]);
  }
});

test("fix-all applies fixes that uncover others, in an untitled buffer too", async () => {
  const text = graph(configMap("a: ${schema.spec.flag ? 1 : 2}"));
  const server = await startServer();
  await server.open("untitled:Untitled-1", text);
  await eventually(() => server.rules("untitled:Untitled-1")).toHaveLength(2);
  const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };
  const context = { diagnostics: [], only: ["source.fixAll"] };
  const [{ edit }] = await server.request("textDocument/codeAction", {
    textDocument: { uri: "untitled:Untitled-1" },
    range,
    context,
  });
  expect(TextDocument.applyEdits(documentOf(text), edit.changes["untitled:Untitled-1"])).toContain(
    "a: '${string(schema.spec.flag ? 1 : 2)}'\n",
  );
});

test("a document is checked again when what it reads changes, saved or not", async () => {
  const sibling = (field) => rgd(`schema:\n  apiVersion: v1\n  kind: Sibling\n  spec: { ${field}: string }`);
  const text = graph(
    resource("kro.run/v1", "Sibling", "spec: { size: a }") + resource("example.com/v1", "Widget", "", { id: "widget" }),
  );
  const server = await startServer({ "a.yaml": text, "b.yaml": sibling("size") });
  await server.open("a.yaml");
  await eventually(() => server.rules("a.yaml")).toEqual(["capability/no-schema"]);

  writeFiles(server.root, { "crd.json": JSON.stringify(widgetCrd()) });
  await server.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: server.uriOf("crd.json"), type: 1 }] });
  await eventually(() => server.rules("a.yaml")).toEqual([]);
  await server.open("b.yaml", sibling("other"));
  await eventually(() => server.rules("a.yaml")).toEqual(["template/unknown-field"]);
  await server.notify("textDocument/didClose", { textDocument: { uri: server.uriOf("b.yaml") } });
  await eventually(() => server.rules("a.yaml")).toEqual([]);
});

test("each folder has its own settings, and they apply at once", async () => {
  const text = holding("${json.marshal(1)}", { spec: "a: string" });
  let old = "one";
  const settings = (uri) => (uri?.endsWith(old) ? { kroVersion: "0.8.5" } : {});
  const server = await startServer({ "one/a.yaml": text, "two/a.yaml": text }, { folders: ["one", "two"], settings });
  const both = () => [server.rules("one/a.yaml"), server.rules("two/a.yaml")];
  await Promise.all([server.open("one/a.yaml"), server.open("two/a.yaml")]);
  await eventually(both).toEqual([["cel/unknown-function"], []]);
  old = "two";
  await server.notify("workspace/didChangeConfiguration", { settings: null });
  await eventually(both).toEqual([[], ["cel/unknown-function"]]);
});

test("a broken configuration is said once, and is marked when it is opened", async () => {
  const server = await startServer({ "a.yaml": holding("a"), "b.yaml": holding("b"), "kro-analyzer.yaml": "rule: {}" });
  await Promise.all([server.open("a.yaml"), server.open("b.yaml")]);
  await eventually(() => server.rules("b.yaml")).toEqual([]);
  await server.open("kro-analyzer.yaml");
  await eventually(() => server.diagnostics("kro-analyzer.yaml")?.[0].message).toContain("Did you mean `rules`?");
  const notices = server.heard.filter(({ method }) => method === "window/showMessage");
  expect(notices.map(({ params }) => params.message)).toEqual([
    expect.stringContaining(join(server.root, "kro-analyzer.yaml")),
  ]);
});

test("a Windows URI is answered as it was sent", async () => {
  const server = await startServer();
  const uri = "file:///C%3A/Users/Some%20One/rgd.yaml";
  await server.open(uri, holding("${wbe.kind}"));
  await eventually(() => server.rules(uri)).toEqual(["reference/unknown-resource"]);
});

test("a CRD that is deleted is forgotten", async () => {
  const text = graph(resource("example.com/v1", "Widget", "spec: { colour: red }"));
  const server = await startServer({ "a.yaml": text, "crds/widget.json": JSON.stringify(widgetCrd()) });
  await server.open("a.yaml");
  await eventually(() => server.rules("a.yaml")).toEqual(["template/unknown-field"]);
  rmSync(join(server.root, "crds"), { recursive: true });
  await server.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: server.uriOf("crds"), type: 3 }] });
  await eventually(() => server.rules("a.yaml")).toEqual(["capability/no-schema"]);
});

test("a warning typed in a burst of edits follows with its fix", async () => {
  const spec = "title: string\n";
  const holdingTitle = (value) => graph(configMap(`key: ${value}`), { spec });
  const server = await startServer({ "a.yaml": holdingTitle("a") });
  await server.open("a.yaml");
  for (const value of ["a", "b", "c", "${schema.spec.title}"]) {
    await server.change("a.yaml", holdingTitle(value));
    await eventually(() => server.diagnostics("a.yaml")).toBeDefined();
  }
  await eventually(() => server.rules("a.yaml")).toEqual(["runtime/optional-field"]);
  await server.change("a.yaml", `# a\n${holdingTitle("${schema.spec.title}")}`);
  await eventually(() => server.diagnostics("a.yaml")).toBeDefined();
  await server.change("a.yaml", `# ab\n${holdingTitle("${schema.spec.title}")}`);
  const actions = await server.request("textDocument/codeAction", {
    textDocument: { uri: server.uriOf("a.yaml") },
    range: { start: { line: 0, character: 0 }, end: { line: 99, character: 0 } },
    context: { diagnostics: [] },
  });
  expect(actions[0].title).toBe('Add `default=""`');
});
