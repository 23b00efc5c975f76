import { describe, expect, test } from "vitest";
import { expectClean, expectFindings, rgd } from "../support/findings";
import { configMap, graph, holding, PER_ZONE } from "./support";

describe("ids", () => {
  test.each([
    ["app-settings", "appSettings"],
    ["AppSettings", "appSettings"],
    ["DB_main", "dbMain"],
    ["namespace", "myNamespace"],
    ["instance", "myInstance"],
  ])("%s is one finding, and is renamed to %s wherever it is used", (id, renamed) =>
    expectFindings(
      graph(configMap("", { id: `«${id}»`, name: "a" }) + configMap(`a: \${${id}.metadata.name + "${id}"}`)),
      [{ rule: "graph/invalid-id", becomes: `\${${renamed}.metadata.name + "${id}"}` }],
    ),
  );

  test("a repeated id points at the first, and its uses are not judged", async () => {
    const [{ related }] = await expectFindings(graph(configMap("a: ${web.data.a}", { id: "«web»", name: "a" })), [
      "graph/duplicate-id",
    ]);
    expect(related).toHaveLength(1);
  });
});

describe("cycles", () => {
  const link = (id, target) => configMap(`peer: \${${target}.metadata.name}`, { id });

  test("each edge is spelled out", async () => {
    const [{ related }] = await expectFindings(
      graph(link("a", "b") + link("b", "c") + link("c", "«a»") + link("d", "a")),
      [{ rule: "graph/cycle", message: "`a` → `b` → `c` → `a`" }],
    );
    expect(related.map(({ message }) => message)).toEqual([
      "`a` reads `b` here.",
      "`b` reads `c` here.",
      "`c` reads `a` here.",
    ]);
  });

  test("separate cycles are all found", () =>
    expectFindings(graph(link("a", "b") + link("b", "«a»") + link("c", "«c»")), ["graph/cycle", "graph/cycle"]));

  test("readyWhen and a diamond make none", () =>
    expectClean(
      graph(
        link("a", "web") +
          link("b", "web") +
          configMap("c: ${a.kind}${b.kind}", { before: 'readyWhen: ["${has(it.data)}"]' }),
      ),
    ));
});

describe("the RGD's own keys", () => {
  test.each([
    ["forEach", "forEch"],
    ["template:\n", "tempalte:\n"],
    ["resources", "resorces"],
    ["    spec:", "    spce:"],
  ])("misspelling %j is one finding", (key, slip) => {
    const text = graph(configMap("a: ${zone}", PER_ZONE), { schema: "status:\n  all: ${it.size()}" });
    return expectFindings(text.replace(key, slip.replace(/\w+/, "«$&»")), [
      { rule: "graph/unknown-key", becomes: key },
    ]);
  });

  test.each([
    ["«schema»:\n  kind: App", "graph/missing-key", {}],
    ["resources:\n  - «id»: a", "graph/missing-key", {}],
    ["schema:\n  apiVersion: v1\n  kind: «webApp»", "graph/invalid-value", { becomes: "WebApp" }],
    ["schema:\n  apiVersion: «kro.run/v1»\n  kind: App", "graph/invalid-value", { becomes: "apiVersion: v1\n" }],
    ["schema:\n  group: «shop»", "graph/invalid-value", { message: "dot" }],
    ["schema:\n  scope: «cluster»", "graph/invalid-value", { becomes: "Cluster" }],
    ["schema:\n  additionalPrinterColumns: [{ name: A, type: «text», jsonPath: .a }]", "graph/invalid-value", {}],
    ["schema:\n  metadata:\n    annotations: { «a b»: c, Shop.Example/Team: d }", "graph/invalid-value", {}],
    ["schema:\n  metadata:\n    labels: { «Shop.Example/Team»: d }", "graph/invalid-value", {}],
    ["schema:\n  «shortNames»: [app]", "graph/unknown-key", { message: "accepted by 0.9.4" }],
  ])("%j", (spec, rule, expected) => expectFindings(rgd(spec), [{ rule, ...expected }]));

  test("a null counts as absent", () => expectClean(rgd("schema:\n  types: null\n  status:\nresources:")));

  test("a condition written without its list gets one", () =>
    expectFindings(graph(configMap("", { before: "includeWhen: «${schema.spec.flag}»" })), [
      { rule: "graph/invalid-value", becomes: '["${schema.spec.flag}"]' },
    ]));
});

describe("iterators", () => {
  const iterating = (entries, name) => graph(configMap("", { before: `forEach:\n${entries}`, name }));

  test.each([
    ["  - «item»: ${schema.spec.zones}", "${item}", "graph/invalid-iterator", "${myItem}"],
    ["  - «web»: ${schema.spec.zones}", "${web}", "graph/invalid-iterator", undefined],
    ["  - a: ${[1]}\n  - «a»: ${[2]}", "${string(a)}", "graph/invalid-iterator", undefined],
    ["  - «zone»: ${schema.spec.zones}", "it", "graph/iterator-not-in-name", "it-${zone}"],
    ["  - «i»: ${[1]}", "it", "graph/iterator-not-in-name", "it-${string(i)}"],
    ["  - zone: ${schema.spec.zones}", "${«zoen»}", "reference/unknown-resource", "${zone}"],
  ])("%j named %s", (entries, name, rule, becomes) => expectFindings(iterating(entries, name), [{ rule, becomes }]));

  test("the namespace of a namespaced kind is identity too", () =>
    expectClean(graph(configMap("", { before: PER_ZONE.before, metadata: "namespace: ${zone}" }))));
});

test.each([
  ["«schema.spec.flag»", "- ${schema.spec.flag}"],
  ["«${schema.spec.flag} && ${schema.spec.port > 1}»", "${(schema.spec.flag) && (schema.spec.port > 1)}"],
  ["«>»\n    ${schema.spec.flag}", "- >-"],
])("the condition %j becomes one expression", (entry, becomes) =>
  expectFindings(graph(configMap("", { before: `includeWhen:\n  - ${entry}` })), [
    { rule: "graph/not-one-expression", becomes },
  ]),
);

describe("YAML", () => {
  test("an unquoted ternary is quoted, and is checked meanwhile", () =>
    expectFindings(holding("«${schema.spec.flag ? 'a' : 'b'}»"), [
      { rule: "yaml/unquoted-expression", becomes: "'${schema.spec.flag ? ''a'' : ''b''}'" },
    ]));

  test("a half-typed line hides no other mistake, and makes none", () =>
    expectFindings(graph(configMap("«half»\nb: ${«wbe».kind}") + configMap("c: ${it.kind}", { id: "other" })), [
      "yaml/syntax",
      "reference/unknown-resource",
    ]));

  test.each([
    ["port: integer", "«port integer | default=80»", "port: integer | default=80"],
    ["id: web", "«id web»", "id: web"],
    ["forEach", "«forEach»", "forEach:"],
  ])("what a broken %j declared is not called unknown", (_, broken, whole) =>
    expectFindings(graph(configMap("a: ${web.kind}${string(schema.spec.port)}", PER_ZONE)).replace(whole, broken), [
      "yaml/syntax",
    ]),
  );
});
