import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readSnapshot } from "../../server/src/cluster/snapshot";
import { analyse, expectClean, expectFindings } from "../support/findings";
import { NAMING, nested, patch, settings, stamping, standalone } from "../support/standalone";

const error = (rule, message = "") => ({ rule, message, severity: "error" });
const warning = (rule, message = "") => ({ rule, message, severity: "warning" });

const SNAPSHOT = readFileSync(new URL("../cluster/fixtures/snapshot-v1.json", import.meta.url), "utf8");

const PER_ZONE = 'forEach: [{ zone: "${naming.zones}" }]';
const ref = (id, metadata, beside = "") =>
  `{ id: ${id}, ${beside}ref: { apiVersion: v1, kind: Service, metadata: { ${metadata} } } }`;
const containers = (name, field) => `spec: { template: { spec: { containers: [{ name: ${name}, ${field} }] } } }`;

/** Each row is what it shows, the nodes after `naming`, and the findings. */
const table = (rows) =>
  test.each(rows)("%s", (_, nodes, ...findings) => expectFindings(standalone(NAMING, ...[nodes].flat()), findings));

describe("nodes", () =>
  table([
    [
      "ids that only an RGD refuses",
      ["{ id: Upper, def: { a: 1 } }", "{ id: schema, def: { a: 1 } }", "{ id: runtime, def: { a: '${schema.a}' } }"],
    ],
    ["a reserved id", "{ id: «self», def: { a: 1 } }", error("graph/invalid-id")],
    ["a repeated id", "{ id: «naming», def: { a: 1 } }", error("graph/duplicate-id")],
    ["no body", "{ «id»: a }", error("graph/missing-key", "`def`")],
    [
      "two bodies",
      "{ «id»: a, def: { a: 1 }, graph: { nodes: [{ id: b, def: {} }] } }",
      error("graph/conflicting-keys"),
    ],
    [
      "an RGD's key",
      "{ id: a, «externalRef»: { apiVersion: v1, kind: Service, metadata: { name: a } } }",
      { ...error("graph/unknown-key", "`ref`"), becomes: "id: a, ref:" },
    ],
    [
      "a key of the kind's drafts",
      ["{ id: a, «watch»: { apiVersion: v1, kind: Service } }", settings("b", 'k: "${a.kind}"')],
      error("graph/unknown-key", "selector"),
    ],
    ["a number as a ref's name", ref("r", 'name: "${«naming.replicas»}"'), warning("cel/result-type")],
    [
      "an iterator with another node's id",
      ["{ id: zone, def: {} }", settings("a", "k: v", { name: "${zone}", beside: PER_ZONE.replace("zone", "«zone»") })],
      warning("graph/invalid-iterator"),
    ],
    [
      "an iterator in a computed kind",
      `{ id: a, ${PER_ZONE}, template: { apiVersion: a.io/v1, kind: "\${zone}", metadata: { name: a } } }`,
    ],
    [
      "a template with no name",
      "{ id: a, template: { apiVersion: v1, kind: ConfigMap, «metadata»: { labels: { a: b } } } }",
      error("template/invalid-identity"),
    ],
    [
      "a namespace on a cluster-scoped kind",
      "{ id: a, template: { apiVersion: v1, kind: Namespace, metadata: { name: a, «namespace»: b } } }",
      error("template/wrong-scope"),
    ],
    ["no schema", settings("a", 'k: "${«schema».spec.name}"'), error("reference/unknown-resource", "no instance")],
    [
      "a def's fields",
      settings("a", 'k: "${naming.«prefxi»}"'),
      { rule: "reference/unknown-field", becomes: "naming.prefix" },
    ],
    ["a def's types", settings("a", 'k: "${«naming.replicas»}"'), error("cel/result-type")],
    [
      "a def's expressions are dyn",
      [
        '{ id: d, def: { x: "${naming.zones}", yes1: "${naming.enabled}" } }',
        settings("a", "k: v", { name: "a-${z}", beside: 'forEach: [{ z: "${d.x}" }], includeWhen: ["${d.yes1}"]' }),
      ],
    ],
    [
      "a def with forEach is a list",
      [`{ id: d, ${PER_ZONE}, def: { x: "\${zone}" } }`, settings("a", 'k: "${d[0].x}", l: "${d.«x»}"')],
      error("reference/unknown-field"),
    ],
    [
      "a ref has no forEach",
      ref("r", "name: a", '«forEach»: [{ zone: "${naming.zones}" }], '),
      error("graph/conflicting-keys"),
    ],
    [
      "a selector gives a list",
      [
        ref("r", "selector: {}", 'readyWhen: ["${has(each.spec.clusterIP)}"], '),
        settings("a", 'k: "${string(size(r))}"'),
      ],
    ],
    ["a computed selector", ref("r", `selector: "\${{'matchLabels': {'app': naming.prefix}}}"`)],
    [
      "a wrong selector",
      ref("r", "selector: { matchExpressions: [{ key: a, operator: «Equals» }] }"),
      warning("runtime/invalid-selector"),
    ],
    [
      "readyWhen reads only its node",
      settings("a", "k: v", { beside: 'readyWhen: ["${«naming».enabled}"]' }),
      error("reference/out-of-scope"),
    ],
    [
      "includeWhen cannot read its node",
      settings("a", "k: v", { beside: 'includeWhen: ["${has(«a».data)}"]' }),
      error("graph/cycle"),
    ],
    [
      "an iterator is in the name",
      settings("a", "k: v", { beside: 'forEach: [{ «zone»: "${naming.zones}" }]' }),
      error("graph/iterator-not-in-name"),
    ],
    [
      "a computed kind is untyped",
      [
        '{ id: a, template: { apiVersion: "${naming.prefix}.io/v1", kind: Thing, metadata: { name: a }, any: 1 } }',
        settings("b", 'k: "${a.what.ever}"'),
      ],
    ],
    [
      "a CRD may hold expressions",
      "{ id: a, template: { apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: { name: as.shop.io }, spec: { group: \"${naming.prefix}.io\", scope: Cluster, names: { kind: A, plural: as }, versions: [{ name: v1, served: true, storage: true, schema: { openAPIV3Schema: \"${simpleschema.toOpenAPI({'spec': {'a': 'string'}})}\" } }] } } }",
    ],
    [
      "kro's prefix is only a warning",
      settings("a", "k: v", { metadata: "labels: { «kro.run/team»: a }" }),
      warning("ownership/reserved-prefix"),
    ],
    [
      "a value that the API server refuses",
      ["{ id: d, def: { name: Not_Valid } }", settings("a", "k: v").replace('"a"', '«"${d.name}"»')],
      warning("runtime/refused-object", "When this Graph runs"),
    ],
    [
      "an expression that is sure to fail",
      settings("a", 'k: "${string(«int(naming.prefix)»)}"'),
      warning("runtime/failed-resource"),
    ],
  ]));

describe("scopes", () =>
  table([
    [
      "capturing, and reading from outside",
      [nested("g", settings("a", 'k: "${naming.prefix}"')), settings("b", 'k: "${g.a.data.k}"')],
    ],
    [
      "the nearest node wins",
      nested("g", "{ id: naming, def: { own: x } }", settings("a", 'k: "${naming.own}", l: "${naming.«prefix»}"')),
      error("reference/unknown-field"),
    ],
    [
      "an inner node is read through its graph",
      [nested("g", settings("a", "k: v")), settings("b", 'k: "${«a».data.k}"')],
      { rule: "reference/unknown-resource", becomes: "g.a.data" },
    ],
    [
      "two scopes in one expression",
      nested("g", "{ id: d, def: { x: a } }", settings("a", 'k: "${d.x + «naming».prefix}"')),
      error("reference/mixed-scopes"),
    ],
    [
      "two scopes in one string",
      nested("g", "{ id: d, def: { x: a } }", settings("a", 'k: "${d.x}-${«naming».prefix}"')),
      error("reference/mixed-scopes", "one string"),
    ],
    [
      "two outer scopes",
      nested("g", "{ id: d, def: { x: a } }", nested("h", settings("a", 'k: "${d.x + «naming».prefix}"'))),
      error("reference/mixed-scopes"),
    ],
    [
      "an iterator is of no scope",
      nested(
        "g",
        "{ id: d, def: { x: a } }",
        settings("a", 'k: "${d.x + zone}"', { name: "a-${zone}", beside: PER_ZONE }),
      ),
    ],
    [
      "a cycle through a nested graph",
      [nested("g", settings("a", 'k: "${b.data.k}"')), settings("b", 'k: "${«g».a.data.k}"')],
      error("graph/cycle"),
    ],
    ["an empty nested graph", "{ id: g, graph: { «nodes»: [] } }", error("graph/invalid-value")],
    [
      "a modifier on a nested graph",
      '{ id: g, «includeWhen»: ["${naming.enabled}"], graph: { nodes: [{ id: a, def: {} }] } }',
      error("graph/conflicting-keys"),
    ],
    [
      "a captured field is misspelt",
      nested("g", settings("a", 'k: "${naming.«prefx»}"')),
      { ...warning("runtime/wrong-across-scopes"), becomes: "naming.prefix" },
    ],
    [
      "an inner id is misspelt",
      [nested("g", settings("config", "k: v")), settings("b", 'k: "${g.«confg».data.k}"')],
      warning("runtime/wrong-across-scopes", "`config`"),
    ],
    [
      "a captured number where text is needed",
      nested("g", settings("a", 'k: "«${naming.replicas}»"')),
      warning("runtime/wrong-across-scopes"),
    ],
    [
      "a deferred expression",
      stamping("child", "{ id: d, def: { x: '${naming.prefix}' } }", settings("a", `k: "\${'\${d.x}'}"`)),
    ],
    [
      "a mistake in a deferred expression",
      stamping("child", "{ id: d, def: { name: a } }", settings("a", `k: "\${'\${d.«nmae»}'}"`)),
      warning("reference/unknown-field", "stamps out"),
    ],
    [
      "an expression that was not deferred",
      stamping("child", "{ id: own, def: { x: a } }", settings("a", 'k: "${«own».x}"')),
      error("reference/unknown-resource"),
    ],
    [
      "names that the parent computes are not the same",
      stamping(
        "child",
        "{ id: d, def: { x: a } }",
        ...[0, 1].map((at) => settings(`a${at}`, "k: v", { name: `\${naming.zones[${at}]}-\${'\${d.x}'}` })),
      ),
    ],
  ]));

describe("patches", () =>
  table([
    [
      "part of an object is enough",
      [
        patch("p", "spec: { replicas: 2 }"),
        patch("q", "status: { replicas: 2 }"),
        patch("r", containers("app", "image: a")),
      ],
    ],
    ["its fields are checked", patch("p", "spec: { «replcas»: 2 }"), error("template/unknown-field")],
    [
      "it cannot be read",
      [patch("p", "spec: { replicas: 2 }"), nested("g", settings("a", 'k: "${«p».kind}"'))],
      error("reference/out-of-scope"),
    ],
    ["it sets nothing", patch("p", "").replace("patch", "«patch»"), error("graph/invalid-patch")],
    [
      "labels are not status",
      patch("p", "«status»: { replicas: 2 }", { metadata: "labels: { a: b }" }),
      error("graph/invalid-patch"),
    ],
    ["a finalizer", patch("p", "", { metadata: "«finalizers»: [a.io/b]" }), error("graph/invalid-patch")],
    [
      "readyWhen",
      patch("p", "spec: { replicas: 2 }", { beside: '«readyWhen»: ["${p.status.replicas > 0}"]' }),
      error("graph/conflicting-keys"),
    ],
    [
      "an iterator is in the name",
      patch("p", "spec: { replicas: 2 }", { beside: 'forEach: [{ «zone»: "${naming.zones}" }]' }),
      error("graph/iterator-not-in-name"),
    ],
    [
      "two patches of one field",
      [patch("p", "spec: { replicas: 2 }"), patch("q", "spec: { «replicas»: 3 }", { metadata: "namespace: shop" })],
      warning("ownership/contested-field", "`spec.replicas`"),
    ],
    [
      "a patch and a template",
      [settings("p", "«k»: a, own: b", { role: "patch", name: "${a.metadata.name}" }), settings("a", "k: v")],
      warning("ownership/contested-field"),
    ],
    [
      "one container's field",
      [patch("p", containers("app", "image: a")), patch("q", containers("app", "«image»: b"))],
      warning("ownership/contested-field"),
    ],
    ["two containers", [patch("p", containers("app", "image: a")), patch("q", containers("proxy", "image: b"))]],
    [
      "other namespaces",
      [patch("p", "spec: { replicas: 2 }"), patch("q", "spec: { replicas: 3 }", { metadata: "namespace: b" })],
    ],
    [
      "opposite conditions",
      ["", "!"].map((not, at) =>
        patch(`p${at}`, "spec: { replicas: 2 }", { beside: `includeWhen: ["\${${not}naming.enabled}"]` }),
      ),
    ],
  ]));

describe("the document", () => {
  const marked = standalone(NAMING).replace("Graph", "«Graph»");

  test("an older kro gets one finding", () =>
    expectFindings(marked, [error("graph/unsupported", "needs kro 0.10.0")], { kroVersion: "0.9.4" }));

  test("a cluster with the gate off gets one finding", async () => {
    const cluster = (gates) => {
      const view = readSnapshot(JSON.stringify({ ...JSON.parse(SNAPSHOT), kro: { version: "0.10.0", gates } }));
      return { cluster: { view: () => view, load: async () => {} } };
    };
    await expectFindings(marked, [warning("graph/unsupported", "`GraphKind` off")], cluster([]));
    await expectClean(standalone(NAMING), cluster(["GraphKind"]));
  });

  test("with no version known it is judged as 0.10", async () => {
    expect((await analyse(standalone(NAMING))).analysis.kro.version).toBe("0.10.0");
    await expectClean(standalone(NAMING), { kroVersion: "0.10.0" });
  });

  test("an RGD's list is one mistake", () =>
    expectFindings(standalone(NAMING).replace("nodes", "«resources»"), [
      { rule: "graph/unknown-key", becomes: "nodes:" },
    ]));

  test("a misspelt kind", () =>
    expectFindings(marked.replace("Graph", "graph"), [{ rule: "graph/wrong-kind", becomes: "kind: Graph" }]));

  test("two Graphs that apply one object", async () => {
    const first = standalone(settings("a", "k: v"));
    const files = { "other.yaml": first.replace("name: shop", "name: other") };
    await expectFindings(first.replace('"a"', '«"a"»'), ["ownership/contested-object"], { files });
    await expectClean(first.replace("namespace: shop", "namespace: b"), { files });
  });
});
