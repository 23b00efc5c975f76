import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { catalogServer, MISSPELT_WIDGET, WIDGET_SCHEMA } from "../support/catalog";
import { eventually, startServer } from "./support";

test("the quick fix opts in, and the note stands until the schema arrives", async () => {
  const held = [];
  const catalog = await catalogServer((_, reply) => held.push(reply));
  const server = await startServer(
    { "a.yaml": MISSPELT_WIDGET },
    { env: { KRO_ANALYZER_DEFAULT_CATALOG: catalog.url } },
  );
  await server.open("a.yaml");
  await eventually(() => server.rules("a.yaml")).toEqual(["capability/no-schema"]);
  const [{ edit }] = await server.request("textDocument/codeAction", {
    textDocument: { uri: server.uriOf("a.yaml") },
    range: server.diagnostics("a.yaml")[0].range,
    context: { diagnostics: [] },
  });
  await server.open("kro-analyzer.yaml", edit.documentChanges[1].edits[0].newText);
  await eventually(() => held).toHaveLength(1);
  expect(server.diagnostics("a.yaml")).toMatchObject([{ message: expect.stringContaining("being looked for") }]);
  held[0].end(WIDGET_SCHEMA);
  await eventually(() => server.rules("a.yaml")).toEqual(["template/unknown-field"]);
});

test("an untrusted workspace downloads nothing until it is trusted", async () => {
  const catalog = await catalogServer();
  const settings = () => ({ catalogs: [catalog.url] });
  const server = await startServer({ "a.yaml": MISSPELT_WIDGET }, { settings, trusted: false });
  await server.open("a.yaml");
  await eventually(() => server.diagnostics("a.yaml")?.[0]?.message).toContain("downloads are off");
  await server.request("kro/pullSchemas", {});
  await sleep(600);
  expect(catalog.asked).toEqual([]);
  await server.notify("kro/trustGranted", {});
  await eventually(() => server.rules("a.yaml")).toEqual(["template/unknown-field"]);
});
