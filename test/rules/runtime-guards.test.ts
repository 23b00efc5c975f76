import { describe, expect, test } from "vitest";
import { applyEdits } from "../../server/src/text/edit";
import { analyse, expectClean, expectFindings } from "../support/findings";
import { seeded } from "../support/random";
import { app, configMap, object, when } from "./runtime-support";

const SPEC = {
  note: "string",
  flag: "boolean | default=false",
  mode: "string | default=a",
  host: "string | required=true",
  db: { user: "string | required=true", port: "integer" },
  tuned: { level: "integer | default=1" },
  routes: "[]Route | default=[]",
};
const TYPES = { types: { Route: { path: "string | required=true", owner: "string" } } };
const withResources = (...resources) => app(SPEC, resources, TYPES);
const reading = (text, rest = {}) => withResources(configMap("settings", `\${${text}}`, rest));

describe("runtime/optional-field", () => {
  const RULE = "runtime/optional-field";

  test.each([
    "schema.spec.host + schema.spec.mode + string(schema.spec.tuned.level)",
    'has(schema.spec.note) ? schema.spec.note : ""',
    '!has(schema.spec.note) ? "" : schema.spec.note',
    'schema.spec.?note.orValue("")',
    'schema.spec.?db.user.orValue("")',
    'schema.spec.?note.hasValue() ? schema.spec.note : ""',
    'schema.spec.?note.orValue("") != "" ? schema.spec.note : ""',
    'string(has(schema.spec.note) && schema.spec.note == "a")',
    'string(schema.spec.note == "a" && has(schema.spec.note))',
    'string(!has(schema.spec.note) || schema.spec.note == "a")',
    'has(schema.spec.db) && has(schema.spec.db.port) ? string(schema.spec.db.port) : ""',
    'schema.spec.flag || has(schema.spec.note) ? (schema.spec.flag ? "" : schema.spec.note) : ""',
    'cel.bind(set, has(schema.spec.note), set ? schema.spec.note : "")',
    "schema.spec.routes.filter(r, has(r.owner)).map(s, s.owner).join()",
    "schema.spec.routes.map(r, has(r.owner), r.owner).join()",
  ])("accepts %s", (text) => expectClean(reading(text)));

  test.each([
    "schema.spec.«note»",
    'has(schema.spec.note) ? "" : schema.spec.«note»',
    'schema.spec.flag ? schema.spec.«note» : ""',
    'schema.spec.flag || has(schema.spec.note) ? schema.spec.«note» : ""',
    'schema.spec.flag && has(schema.spec.note) ? "" : schema.spec.«note»',
    "schema.spec.«db».user",
    "string(schema.spec.db.«port»)",
    "string(has(schema.spec.«db».port))",
    "schema.spec.routes.map(r, r.«owner»).join()",
  ])("reports %s", (text) => expectFindings(reading(text), [RULE]));

  test("is reported once a field, with the other reads as related", async () => {
    const text = withResources(configMap("a", "${schema.spec.«note»}"), configMap("b", "x${schema.spec.note}"));
    const [finding] = await expectFindings(text, [{ rule: RULE, becomes: 'note: string | default=""' }]);
    expect(finding.related.map(({ message }) => message)).toEqual(["`note` is declared here.", "Also read here."]);
  });

  test("a fallback covers the optional holder too", async () => {
    const text = app({ db: { user: "string" } }, [configMap("a", "${schema.spec.db.user}")]);
    const [{ fixes }] = (await analyse(text)).findings;
    expect(applyEdits(text, fixes.at(-1).edits)).toContain('${schema.spec.?db.user.orValue("")}');
  });

  test("follows includeWhen: its own, an earlier entry, and an inherited one", async () => {
    await expectClean(reading("schema.spec.note", when("has(schema.spec.note)", 'schema.spec.note != ""')));
    const gate = configMap("gate", "x", when("has(schema.spec.note)"));
    const middle = configMap("middle", "${gate.metadata.name}");
    await expectClean(withResources(gate, middle, configMap("last", "${middle.metadata.name}${schema.spec.note}")));
    await expectFindings(withResources(gate, configMap("other", "${schema.spec.«note»}")), [RULE]);
  });

  test("a later includeWhen entry does not guard an earlier one", () =>
    expectFindings(reading('"x"', when('schema.spec.«note» != ""', "has(schema.spec.note)")), [
      { rule: RULE, message: "fails at the `includeWhen`" },
    ]));

  test("follows a filter in forEach to the iterator", async () => {
    const each = (list, read) => {
      const body = { metadata: { name: "${route.path}" }, data: { owner: read } };
      return withResources(object("each1", "v1", "ConfigMap", body, { forEach: [{ route: `\${${list}}` }] }));
    };
    await expectClean(each("schema.spec.routes.filter(r, has(r.owner))", "${route.owner}"));
    await expectFindings(each("schema.spec.routes", "${route.«owner»}"), [RULE]);
  });

  test("leaves alone a status field, a field that a rule asks for, and what TypeKro rendered", async () => {
    await expectClean(app(SPEC, [], { ...TYPES, status: { note: "${schema.spec.note}" } }));
    const reader = [configMap("a", "${schema.spec.pair.left}")];
    const types = { Pair: { left: "string" } };
    await expectClean(app({ pair: 'Pair | required=true validation="has(self.left)"' }, reader, { types }));
    await expectClean(app({ pair: "Pair", typekroArtifactBindings: "object" }, reader, { types }));
  });

  test("a field whose default is wrong gets only that error", async () => {
    const { findings } = await analyse(
      app({ size: "integer | default=big" }, [configMap("a", "${string(schema.spec.size)}")]),
    );
    expect(findings.map(({ rule }) => rule)).toEqual(["schema/invalid-marker"]);
  });

  test("agrees with the truth table of a random guard", async () => {
    const { below, pick } = seeded(8);
    const guard = (names) => {
      if (names.length === 1) return `${pick(["", "!"])}${names[0]}`;
      const split = 1 + below(names.length - 1);
      return `${pick(["", "!"])}(${guard(names.slice(0, split))} ${pick(["&&", "||"])} ${guard(names.slice(split))})`;
    };
    const guards = Array.from({ length: 60 }, () => guard(["P", "Q"].toSpliced(below(3), 0, "H")));
    const spec = { p: "boolean | default=false", q: "boolean | default=false" };
    const resources = guards.map((each, index) => {
      spec[`f${index}`] = "string";
      const test = each.replace("P", "schema.spec.p").replace("Q", "schema.spec.q");
      return configMap(
        `r${index}`,
        `\${${test.replace("H", `has(schema.spec.f${index})`)} ? schema.spec.f${index} : ""}`,
      );
    });
    const passesWithout = (each) =>
      [0, 1, 2, 3].some((bits) => new Function("P", "Q", "H", `return ${each}`)(bits & 1, bits & 2, false));
    const { findings } = await analyse(app(spec, resources));
    const told = findings.flatMap((finding) => [finding, ...finding.related]);
    expect(told.map(({ message }) => /f\d+/.exec(message)[0])).toEqual(
      guards.flatMap((each, index) => (passesWithout(each) ? `f${index}` : [])),
    );
  });
});

describe("runtime/dead-fallback", () => {
  const RULE = "runtime/dead-fallback";
  const cache = configMap("cache", "x", when("schema.spec.flag"));

  test.each([
    'schema.spec.flag ? «cache».metadata.name : "none"',
    '!schema.spec.flag ? "none" : «cache».metadata.name',
    'has(«cache».metadata) ? cache.metadata.name : "none"',
    '«cache».?metadata.name.orValue("none")',
  ])("reports %s", (text) => expectFindings(withResources(cache, configMap("web", `\${${text}}`)), [RULE]));

  test.each([
    "cache.metadata.name",
    'cache.?data.value.orValue("")',
    'schema.spec.mode == "a" ? cache.metadata.name : "none"',
    "schema.spec.flag ? cache.metadata.name : cache.data.value",
  ])("accepts %s", (text) => expectClean(withResources(cache, configMap("web", `\${${text}}`))));

  test("follows an inherited condition, and spares a reader that has it too", async () => {
    const middle = configMap("middle", "${cache.metadata.name}");
    await expectFindings(withResources(cache, middle, configMap("web", '${schema.spec.flag ? «middle».kind : ""}')), [
      RULE,
    ]);
    await expectClean(
      withResources(cache, configMap("web", '${schema.spec.flag ? cache.kind : ""}', when("schema.spec.flag"))),
    );
  });

  const status = (text) =>
    app(SPEC, [cache, configMap("plain", "x", when("!schema.spec.flag"))], {
      ...TYPES,
      status: { value: `\${${text}}` },
    });

  test("in a status, a choice by the condition works, and one by presence does not", async () => {
    await expectClean(status("schema.spec.flag ? cache.data.value : plain.data.value"));
    await expectClean(status("has(cache.data) || has(plain.data)"));
    await expectFindings(status("has(cache.data) ? cache.data.value : «plain».data.value"), [RULE]);
    await expectFindings(status("cache.?data.value.orValue(«plain».data.value)"), [RULE]);
  });
});

describe("runtime/never-included", () => {
  const both = (first, second, id) => [
    configMap("a", "x", when(first)),
    configMap("b", "x", when(second)),
    { ...configMap("reader", "${a.kind}${b.kind}"), id },
    configMap("follower", "${reader.kind}"),
  ];

  test.each([
    ["schema.spec.flag", "!schema.spec.flag"],
    ["schema.spec.flag == true", "schema.spec.flag == false"],
    ['schema.spec.mode == "a"', "'b' == schema.spec.mode"],
    ['schema.spec.flag && schema.spec.mode == "a"', '(schema.spec.mode != "a")'],
  ])("%s excludes %s", (first, second) =>
    expectFindings(withResources(...both(first, second, "«reader»")), ["runtime/never-included"]),
  );

  test.each([
    ['schema.spec.mode != "a"', 'schema.spec.mode != "b"'],
    ['schema.spec.flag || schema.spec.mode == "a"', "!schema.spec.flag"],
  ])("%s goes with %s", (first, second) => expectClean(withResources(...both(first, second, "reader"))));
});

describe("ownership/same-object", () => {
  const named = (id, metadata, rest = {}, kind = "ConfigMap") => object(id, "v1", kind, { metadata }, rest);
  const name = "${schema.metadata.name}";
  const pair = (first, second, marked) =>
    withResources(named("a", { name }, first), named("b", { name: marked ? `«${name}»` : name }, second));

  test.each([
    [{}, {}],
    [{}, when("schema.spec.flag")],
    [when("schema.spec.flag"), when('schema.spec.mode == "a" && schema.spec.flag')],
  ])("reports %j with %j", (first, second) =>
    expectFindings(pair(first, second, true), [{ rule: "ownership/same-object", becomes: `${name}-b` }]),
  );

  test.each([
    [when("schema.spec.flag"), when("!schema.spec.flag")],
    [when("schema.spec.flag"), when('schema.spec.mode == "a"')],
    [{}, when("false")],
  ])("accepts %j with %j", (first, second) => expectClean(pair(first, second, false)));

  test("the instance's namespace is the default one, and spacing makes no difference", () =>
    expectFindings(
      withResources(
        named("a", { name }),
        named("b", { name: "«${ schema.metadata.name }»", namespace: "${schema.metadata.namespace}" }),
      ),
      ["ownership/same-object"],
    ));

  test("another kind, another namespace or an external reference is another matter", () =>
    expectClean(
      withResources(
        named("a", { name }),
        named("b", { name }, {}, "Secret"),
        named("c", { name, namespace: "other" }),
        {
          id: "d",
          externalRef: { apiVersion: "v1", kind: "ConfigMap", metadata: { name } },
        },
      ),
    ));
});
