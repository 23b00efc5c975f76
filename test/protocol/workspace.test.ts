import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../support/files";
import { eventually, startServer } from "./support";

const definition = (field) => `apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: { name: app }
spec:
  schema: { group: example.com, apiVersion: v1, kind: App, spec: { ${field}: string } }
  resources:
    - id: map
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "\${schema.metadata.name}" }
        data: { a: "\${schema.spec.${field}}" }
`;
const instance = (name) => `apiVersion: example.com/v1\nkind: App\nmetadata: { name: ${name} }\nspec: { size: s }\n`;
const BROKEN = { "rgd/app.yaml": definition("other"), "apps/one.yaml": instance("one") };
const WRONG = expect.arrayContaining(["instance/unknown-field"]);

test("an unsaved edit of an RGD reaches its closed instance, until the edit is discarded", async () => {
  const server = await startServer({ ...BROKEN, "rgd/app.yaml": definition("size"), "plain.yaml": "a: [" });
  await server.open("rgd/app.yaml");
  await server.change("rgd/app.yaml", definition("other"));
  await eventually(() => server.rules("apps/one.yaml")).toEqual(WRONG);
  expect(server.diagnostics("apps/one.yaml").find(({ code }) => code === "instance/unknown-field").range.start).toEqual(
    { line: 3, character: 8 },
  );
  await server.close("rgd/app.yaml");
  await eventually(() => server.rules("apps/one.yaml")).toEqual([]);
  expect(server.rules("plain.yaml")).toBeUndefined();
});

test.each([true, false])(
  "findings follow the disk (the editor watches: %s)",
  async (watches) => {
    const server = await startServer(BROKEN, { watches });
    const at = (name) => join(server.root, name);
    const tell = (...names) =>
      watches &&
      server.notify("workspace/didChangeWatchedFiles", {
        changes: names.map((name) => ({ uri: server.uriOf(name), type: 2 })),
      });
    const write = (name, text) => {
      writeFiles(server.root, { [name]: text });
      return tell(name);
    };
    await eventually(() => server.rules("apps/one.yaml")).toEqual(WRONG);
    renameSync(at("apps"), at("moved"));
    await tell("apps", "moved");
    await eventually(() => [server.rules("apps/one.yaml"), server.rules("moved/one.yaml")]).toEqual([[], WRONG]);
    await write(".gitignore", "moved/");
    await eventually(() => server.rules("moved/one.yaml")).toEqual([]);
    rmSync(at(".gitignore"));
    await tell(".gitignore");
    await eventually(() => server.rules("moved/one.yaml")).toEqual(WRONG);
    await write("kro-analyzer.yaml", "exclude: [moved]");
    await eventually(() => server.rules("moved/one.yaml")).toEqual([]);
    await write("kro-analyzer.yaml", "exclud: [moved]");
    await eventually(() => [server.rules("moved/one.yaml"), server.rules("kro-analyzer.yaml")?.length]).toEqual([
      WRONG,
      1,
    ]);
    await write("rgd/app.yaml", definition("size"));
    await eventually(() => server.rules("moved/one.yaml")).toEqual([]);
  },
  60_000,
);

test("findings follow a switch of branch that changes many files", async () => {
  const names = Array.from({ length: 25 }, (_, n) => `many/${n}.yaml`);
  const server = await startServer({
    ...BROKEN,
    ...Object.fromEntries(names.map((name, n) => [name, instance(`n${n}`)])),
  });
  const wrong = () => ["apps/one.yaml", ...names].filter((name) => server.rules(name)?.length > 0);
  await eventually(() => wrong().length).toBe(26);
  rmSync(join(server.root, "apps/one.yaml"));
  for (const name of names.slice(1)) writeFiles(server.root, { [name]: "a: b" });
  const changes = ["apps/one.yaml", ...names.slice(1)].map((name) => ({ uri: server.uriOf(name), type: 2 }));
  await server.notify("workspace/didChangeWatchedFiles", { changes });
  await eventually(wrong).toEqual(["many/0.yaml"]);
});

test("a long check shows its progress, and the setting limits findings to open files", async () => {
  let openFilesOnly = false;
  const many = Object.fromEntries(Array.from({ length: 25 }, (_, n) => [`many/${n}.yaml`, instance(`n${n}`)]));
  const server = await startServer({ ...BROKEN, ...many }, { settings: () => ({ openFilesOnly }) });
  const progress = () => server.heard.filter(({ method }) => method === "$/progress").map(({ params }) => params.kind);
  await eventually(() => [...new Set(progress())]).toEqual(["begin", "report", "end"]);
  await server.open("apps/one.yaml");
  openFilesOnly = true;
  await server.notify("workspace/didChangeConfiguration", { settings: {} });
  await eventually(() => [server.rules("many/0.yaml"), server.rules("apps/one.yaml")]).toEqual([[], WRONG]);
  await server.close("apps/one.yaml");
  await eventually(() => server.rules("apps/one.yaml")).toEqual([]);
});
