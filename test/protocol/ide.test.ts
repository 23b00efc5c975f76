import { expect, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { app, CRD, CURSOR, INSTANCE } from "../ide/support";
import { rgd } from "../support/findings";
import { startServer } from "./support";

const documentOf = (text) => TextDocument.create("", "yaml", 0, text);

/** Opens a text in which `‸` marks the cursor, and gives a way to ask about that place. */
async function openAt(marked, files = {}) {
  const text = marked.replace(CURSOR, "");
  const server = await startServer({ "rgd.yaml": text, ...files });
  await server.open("rgd.yaml");
  const place = {
    textDocument: { uri: server.uriOf("rgd.yaml") },
    position: documentOf(text).positionAt(marked.indexOf(CURSOR)),
  };
  return { server, text, ask: (method, rest = {}) => server.request(`textDocument/${method}`, { ...place, ...rest }) };
}

test("completion edits the right place after CRLF and emoji, and resolves to a description", async () => {
  const { server, text, ask } = await openAt(app("a: 🙂 ${web.status.rea‸}").replaceAll("\n", "\r\n"));
  const item = (await ask("completion")).find(({ label }) => label === "readyReplicas");
  expect(TextDocument.applyEdits(documentOf(text), [item.textEdit])).toContain("🙂 ${web.status.readyReplicas}\r\n");
  expect((await server.request("completionItem/resolve", item)).documentation.value).toContain("Ready Condition");
});

test("the workspace's kinds are offered at the first request", async () => {
  const { ask } = await openAt(rgd("resources:\n  - id: a\n    template:\n      kind: B‸"), { "crds/a.yaml": CRD });
  expect((await ask("completion")).items).toContainEqual(
    expect.objectContaining({ label: "Bucket", detail: "example.com/v2" }),
  );
});

test("hover, signature help, highlights, symbols, tokens and the graph answer", async () => {
  const { server, ask } = await openAt(app("a: ${json.marshal(w‸eb)}"));
  expect((await ask("hover")).contents.value).toContain("`web: Deployment`");
  const [{ label, parameters }] = (await ask("signatureHelp")).signatures;
  expect(label.slice(...parameters[0].label)).toBe("value: dyn");
  const highlights = await ask("documentHighlight");
  expect(highlights.map(({ kind }) => kind)).toEqual([3, 2, 2]);
  expect((await ask("definition")).range).toEqual(highlights[0].range);
  expect((await ask("documentSymbol"))[0].name).toBe("App");
  expect(await server.request("workspace/symbol", { query: "web" })).toMatchObject([
    { name: "web", containerName: "App", location: { range: highlights[0].range } },
  ]);
  const { legend } = server.capabilities.semanticTokensProvider;
  expect(legend.tokenTypes[(await ask("semanticTokens/full")).data.at(-7)]).toBe("class");
  const [{ nodes }] = await server.request("kro/graphs", { uri: server.uriOf("rgd.yaml") });
  expect(nodes.map(({ id, needs }) => [id, ...needs])).toEqual([["web"], ["service", 0], ["settings", 0]]);
  await expect(ask("rename", { newName: "spec" })).rejects.toThrow("kro reserves the name `spec`.");
});

test("renaming a field reaches its instances and the RGDs that use the kind", async () => {
  const files = {
    "one.yaml": `${INSTANCE}  image: a\n`,
    "pod.yaml": "apiVersion: v1\nkind: Pod # of App\nspec:\n  image: a\n",
    "outer.yaml": rgd(`
      schema:
        apiVersion: v1
        kind: Outer
        status:
          running: \${inner.spec.image}
      resources:
        - id: inner
          template: { apiVersion: kro.run/v1alpha1, kind: App, spec: { image: a } }
    `),
  };
  const { server, text, ask } = await openAt(app("a: ${schema.spec.ima‸ge}"), files);
  const { changes } = await ask("rename", { newName: "picture" });
  for (const [name, before] of Object.entries({ ...files, "rgd.yaml": text })) {
    const after = TextDocument.applyEdits(documentOf(before), changes[server.uriOf(name)] ?? []);
    expect(after).toBe(name === "pod.yaml" ? before : before.replaceAll("image", "picture"));
  }
  expect(await ask("references", { context: { includeDeclaration: false } })).toHaveLength(4);
});

test("other YAML gets nothing", async () => {
  const { ask } = await openAt("apiVersion: v1\nkind: Pod\nspec:\n  a: ${b.‸}\n");
  const methods = [
    "completion",
    "hover",
    "signatureHelp",
    "definition",
    "prepareRename",
    "documentSymbol",
    "semanticTokens/full",
  ];
  expect(await Promise.all(methods.map((method) => ask(method)))).toEqual(methods.map(() => null));
});
