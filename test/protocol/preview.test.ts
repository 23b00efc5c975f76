import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PREVIEW, PREVIEW_CHOICES } from "../../server/src/lsp/preview-protocol";
import { ROOT } from "../support/files";
import { startServer } from "./support";

const FIXTURES = join(ROOT, "test/cli/fixtures/cases-v1");
const files = Object.fromEntries(
  readdirSync(FIXTURES).map((name) => [name, readFileSync(join(FIXTURES, name), "utf8")]),
);

test("an RGD is previewed with its cases and instances, from any of their files", async () => {
  const server = await startServer({ ...files, "broken.kro-test.yaml": "[" });
  const choicesFor = (name) => server.request(PREVIEW_CHOICES, { uri: server.uriOf(name) });
  const { choices } = await choicesFor("app.yaml");
  expect(choices.map(({ file }) => file)).toEqual([...Array(3).fill("app.kro-test.yaml"), "instance.yaml"]);
  expect((await choicesFor("app.kro-test.yaml")).choices).toEqual(choices.slice(0, 3));
  expect((await choicesFor("instance.yaml")).choices).toEqual(choices.slice(3));
  expect((await choicesFor("login.yaml")).problem).toContain("Open an RGD");
  expect((await choicesFor("broken.kro-test.yaml")).problem).toContain("broken.kro-test.yaml:1:");

  const { text } = await server.request(PREVIEW, choices[0].subject);
  expect(text).toContain("password: (secret)");
  expect(text).not.toContain("hunter2");
});

test("a preview follows unsaved edits to the RGD and to a starter instance", async () => {
  const server = await startServer({ "app.yaml": files["app.yaml"] });
  await server.open("app.yaml");
  const { choices, starters } = await server.request(PREVIEW_CHOICES, { uri: server.uriOf("app.yaml") });
  expect([choices, starters.map(({ kind }) => kind)]).toEqual([[], ["App"]]);
  const source = "untitled:Untitled-1";
  const preview = () => server.request(PREVIEW, { rgd: server.uriOf("app.yaml"), source, index: 0 });
  const outcome = (rendered, text) => ({ rendered, text: expect.stringContaining(text) });

  await server.open(source, starters[0].text);
  expect(await preview()).toEqual(outcome(true, "# Skipped cache"));
  await server.change(source, starters[0].text.replace("cache: false", "cache: 1"));
  expect(await preview()).toEqual(outcome(false, "# Untitled-1:10:10: `spec.cache` must be a boolean"));
  await server.change(source, starters[0].text.replace("cache: false", "cache: true"));
  expect(await preview()).toEqual(outcome(true, "kind: ServiceAccount"));
  await server.change("app.yaml", files["app.yaml"].replace("spec.cache", "spec.cahce"));
  expect(await preview()).toEqual(outcome(false, "# app.yaml has errors"));
  expect((await preview()).text).toMatch(/^(#.{1,62}\n){3,}$/);
});
