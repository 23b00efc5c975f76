import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { check } from "../../server/src/api";
import { complete, completeNewDocument } from "../../server/src/ide/completion";
import { hover } from "../../server/src/ide/hover";
import { definitionAt } from "../../server/src/ide/navigation";
import { namesOf, occurrenceAt } from "../../server/src/ide/occurrences";
import { outlineOf, searchOutline } from "../../server/src/ide/outline";
import { rename } from "../../server/src/ide/rename";
import { applyEdits } from "../../server/src/text/edit";
import { reword } from "../support/edits";
import { expectClean } from "../support/findings";
import { seeded } from "../support/random";
import { NAMING, nested, patch, settings, stamping, standalone } from "../support/standalone";
import { at, CURSOR, labels, offered } from "./support";

const OWN = "{ id: own, def: { suffix: api } }";
const reading = (expression) => settings("reader", `k: "\${${expression}}"`);
const backend = (...more) => nested("backend", OWN, settings("config", "port: http"), ...more);

/** A nested graph in block style, whose last node ends with these lines. */
const block = (...lines) =>
  `${standalone(NAMING)}    - id: backend\n      graph:\n        nodes:\n          - id: last\n${lines.map((line) => `            ${line}\n`).join("")}`;

describe("completion", () => {
  test("an inner node sees its siblings and the outer nodes, but no patch and no schema", async () => {
    const names = await labels(standalone(NAMING, patch("scale", "spec: { replicas: 1 }"), backend(reading("‸"))));
    expect(names.slice(0, 3)).toEqual(["own", "config", "naming"]);
    expect(names.filter((name) => ["scale", "schema", "reader"].includes(name))).toEqual([]);
  });

  test.each([
    ["a def's fields", [reading("naming.‸")], "prefix"],
    ["a captured def's fields", [backend(reading("naming.‸"))], "prefix"],
    ["a nested graph's nodes", [backend(), reading("backend.‸")], "config"],
    ["the keys that an inner template writes", [backend(), reading("backend.config.data.‸")], "port"],
    ["a deferred expression", [stamping("child", OWN, reading("'${own.‸}'"))], "suffix"],
    ["the parent's expression in a stamped Graph", [stamping("child", OWN, reading("naming.‸"))], "prefix"],
    ["the keys of a stamped node", [stamping("child", "{ id: a, ‸ }")], "def"],
  ])("%s", async (_, nodes, label) => expect(await labels(standalone(NAMING, ...nodes))).toContain(label));

  test("a node is offered only the keys that it may still have", async () => {
    expect((await labels(block("‸"))).slice(0, 5)).toEqual(["template", "ref", "def", "patch", "graph"]);
    expect(await labels(block("patch: {}", "‸"))).toEqual(["includeWhen", "forEach"]);
  });

  test("a patch has its kind's keys, with `status`", async () => {
    const keys = (role) => labels(block(`${role}:`, "  apiVersion: apps/v1", "  kind: Deployment", "  ‸"));
    expect(await keys("patch")).toEqual(expect.arrayContaining(["spec", "status"]));
    expect(await keys("template")).not.toContain("status");
    expect(await labels(block("ref:", "  apiVersion: apps/v1", "  kind: ‸"))).toContain("Deployment");
  });

  test("every snippet is clean as it stands", async () => {
    const filled = (snippet) =>
      snippet
        .replace(/(?<!\\)\$\{\d:([^}]*)\}/g, "$1")
        .replace("$0", "")
        .replaceAll("\\$", "$");
    const snippets = (await offered(`${standalone(NAMING)}    - ‸\n`)).items.filter(({ kind }) => kind === "snippet");
    expect(snippets).toHaveLength(6);
    for (const { snippet } of snippets)
      await expectClean(`${standalone(NAMING)}    - ${filled(snippet).replaceAll("\n", "\n    ")}\n`);
    await expectClean(filled(completeNewDocument("gr", 2).items[0].snippet));
  });
});

describe("hover", () => {
  test.each([
    [[reading("naming.repl‸icas")], /replicas: integer.*Always present.*Defined in `naming`/s],
    [[backend(), reading("backend.con‸fig.kind")], /config: ConfigMap/],
    [[backend(), reading("backend.config.metadata.u‸id")], /Always present.*`v1 ConfigMap`/s],
    [[backend(reading("nam‸ing.prefix"))], /naming: def.*Needed by `backend`/s],
    [[patch("sc‸ale", "spec: { replicas: 1 }")], /A patch/],
    [[patch("scale", "spec: { repl‸icas: 1 }")], /replicas: integer/],
    [[stamping("child", OWN, reading("'${own.suf‸fix}'"))], /suffix: string/],
  ])("%j", async (nodes, expected) => {
    const { file, offset } = await at(standalone(NAMING, ...nodes));
    expect(hover(file, offset).markdown).toMatch(expected);
  });
});

test("a def's field leads to its key", async () => {
  const { file, text, offset } = await at(standalone(backend(), reading("backend.own.suf‸fix")));
  expect(definitionAt(file, offset, () => "").range.start).toBe(text.indexOf("suffix"));
});

test("the outline nests, and a search reaches inner nodes", async () => {
  const outline = outlineOf((await at(standalone(NAMING, backend()))).file.manifests.models[0].source);
  expect(outline.children[0].children.map(({ name, children }) => [name, children.length])).toEqual([
    ["naming", 0],
    ["backend", 2],
  ]);
  expect(searchOutline(outline, "cfg").map(({ name }) => name)).toEqual(["config"]);
});

test("an edited Graph is checked and answered anywhere, whatever is wrong with it", async () => {
  const random = seeded(23);
  const original = stringify(
    parse(
      standalone(
        NAMING,
        backend(nested("deep", reading("own.suffix"))),
        patch("scale", 'spec: { replicas: "${naming.replicas}" }'),
        stamping("child", OWN, reading("'${own.suffix}'")),
        reading("backend.deep.reader.data.k"),
      ),
    ),
  );
  const { workspace, path } = await at(original);
  for (let round = 0; round < 60; round++) {
    const text = reword(reword(original, random), random);
    workspace.setText(path, text);
    const file = await check(workspace, path);
    expect(file?.findings.filter(({ rule }) => rule === "internal/error") ?? [], text).toEqual([]);
    for (let asked = 0; file?.manifests && asked < 20; asked++) {
      const offset = random.below(text.length);
      for (const ask of [complete, hover]) ask(file, offset);
      const found = occurrenceAt(namesOf(file), offset);
      if (found) rename(file, [], found.declared, "other");
    }
  }
});

describe("rename", () => {
  async function renamed(nodes, name) {
    const { file, text, offset } = await at(standalone(...nodes).replace(/[«»]/g, ""));
    const result = rename(file, [], occurrenceAt(namesOf(file), offset).declared, name);
    return result.refusal ?? applyEdits(text, result.edits.get(file.path));
  }

  test.each([
    [
      "an outer node, where it is not shadowed",
      "{ id: «o‸wn», def: { suffix: a } }",
      backend(reading("own.suffix")),
      nested("other", settings("b", 'k: "${«own».suffix}"')),
    ],
    [
      "an inner node, from inside and outside",
      nested("g", nested("h", "{ id: «own», def: { x: a } }", settings("b", 'k: "${«own».x}"'))),
      reading("g.h.«o‸wn».x + g.?h.?«own».x.orValue('')"),
    ],
    [
      "a node of a stamped Graph",
      OWN,
      stamping("child", "{ id: «o‸wn», def: { x: '${own.suffix}' } }", reading("'${«own».x}'")),
    ],
  ])("%s", async (_, ...nodes) => {
    const expected = standalone(...nodes).replace(/«.*?»/g, "Mine");
    expect(await renamed(nodes, "Mine")).toBe(expected);
  });

  test.each([
    ["naming", [NAMING, nested("g", OWN.replace("own", `${CURSOR}own`))], "already a node `naming`"],
    ["own", [NAMING.replace("naming", `${CURSOR}naming`), backend()], "already a node `backend.own`"],
    ["graphengine", [OWN.replace("own", `${CURSOR}own`)], "reserves"],
    ["mine", [backend(), reading("backend.‸own.suffix + backend['own'].suffix")], "takes `backend` whole"],
    ["mine", [stamping("child", "{ id: ‸own, def: {} }", reading("'${' + 'own.x}'"))], "put together"],
  ])("to %s is refused", async (name, nodes, reason) => expect(await renamed(nodes, name)).toContain(reason));
});
