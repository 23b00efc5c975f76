import { describe, test } from "vitest";
import { expectClean, expectFindings } from "../support/findings";
import { configMap, graph, holding, PER_ZONE, resource, service } from "./support";

test.each([
  [
    "${«schema.spec.port»}",
    "cel/result-type",
    { message: "takes `string`, but this is `integer`", becomes: "${string(schema.spec.port)}" },
  ],
  ["${«schema.spec.zones»}", "cel/result-type", { message: "`[]string`" }],
  ['${«hash.md5("a")»}', "cel/result-type", { becomes: "base64.encode(" }],
  ["a:${«schema.spec.flag»}", "cel/non-string-part", { becomes: "a:${string(schema.spec.flag)}" }],
  ["a${«schema.spec.?name»}", "cel/non-string-part", { becomes: '.?name.orValue("")' }],
  ["a${«schema.spec.?port»}", "cel/non-string-part", { becomes: "string(schema.spec.?port.orValue(0))" }],
  ["${schema.spec.name «+» schema.spec.port}", "cel/operand-type", { becomes: "+ string(schema.spec.port)" }],
  ["${string(schema.spec.port «>» 1.5)}", "cel/operand-type", { becomes: "double(schema.spec.port)" }],
  ['\'${«schema.spec.?flag» ? "a" : "b"}\'', "cel/operand-type", { becomes: "orValue(false)" }],
  ["${schema.spec.name.«split»(1)[0]}", "cel/operand-type", { message: "`string.split(string)`" }],
  ["${schema.spec.name.«toUpper»()}", "cel/unknown-function", { becomes: "upperAscii" }],
  ["${«json.marshall»(1)}", "cel/unknown-function", { becomes: "json.marshal(" }],
  ["${schema.spec.name «+»}", "cel/syntax", {}],
  ["«${}»", "cel/syntax", {}],
  ["${schema.spec.name + «'}'»}", "cel/syntax", { becomes: '+ "}"}' }],
  ["${«'${HOME}'»}", "cel/syntax", { becomes: '${"${HOME}"}' }],
  ["${string(«${»schema.spec.port})}", "cel/syntax", {}],
  ["${«omit()»}", "cel/misplaced-omit", { message: "CELOmitFunction" }],
])("%s is %s", (value, rule, expected) => expectFindings(holding(value), [{ rule, ...expected }]));

test.each([
  "${schema.spec.?name}",
  "${schema.spec.extra.any}",
  "a-${schema.spec.extra.any}",
  "${schema.spec.name}${web.kind}",
])("%s fits a string", (value) => expectClean(holding(value)));

describe("results that must be a boolean or a list", () => {
  test.each([
    ['includeWhen: ["${«schema.spec.extra.wanted»}"]', "bool(schema.spec.extra.wanted)"],
    ['readyWhen: ["${«it.data.ready»}"]', undefined],
  ])("%s", (before, becomes) =>
    expectFindings(graph(configMap("", { before })), [{ rule: "cel/result-type", becomes }]),
  );

  test("an optional list is unwrapped", () =>
    expectFindings(graph(configMap("", { ...PER_ZONE, before: "forEach:\n  - zone: ${«schema.spec.?zones»}" })), [
      { rule: "cel/result-type", becomes: "orValue([])" },
    ]));
});

describe("objects as results", () => {
  const ports = "ports: '${«[{\"port\": 80}]»}'";

  test("a map must fit every field of the object", () =>
    expectFindings(graph(service(ports)), [{ rule: "cel/result-type", message: "every field", becomes: "dyn(" }]));

  test("kro does not compare objects in a collection", () =>
    expectClean(graph(service(ports.replace(/[«»]/g, ""), PER_ZONE))));

  test("an object may have no field that the target lacks", () =>
    expectFindings(
      graph(service("ports: ${«schema.spec.ports»}"), {
        spec: 'ports: "[]Port | default=[]"',
        schema: "types:\n  Port: { port: integer, note: string }",
      }),
      [{ rule: "cel/result-type", message: "`note`" }],
    ));
});

describe("literals", () => {
  test.each([
    ["«clusterIp»: None", "template/unknown-field", { becomes: "clusterIP: None" }],
    ["«port»: 80", "template/unknown-field", {}],
    ["externalName: «8080»", "template/wrong-type", { becomes: '"8080"' }],
    ["externalName: «no»", "template/wrong-type", { message: "kubectl reads `no` as a boolean", becomes: '"no"' }],
    ['healthCheckNodePort: «"80"»', "template/wrong-type", { becomes: "NodePort: 80" }],
    ["ports:\n  - port: «>»\n      ${schema.spec.port}", "template/wrong-type", { becomes: ">-" }],
    ["ports:\n  - port: «1${schema.spec.port}»", "template/wrong-type", {}],
    ["«ports»:\n  port: 80", "template/wrong-type", { message: "takes a list" }],
  ])("%j", (spec, rule, expected) =>
    expectFindings(graph(service(`clusterIPs: [None]\n${spec}`)), [{ rule, ...expected }]),
  );

  test("int-or-string takes both, and null fits anything", () =>
    expectClean(
      graph(
        service(
          "ports:\n  - { port: 80, name: a, targetPort: http }\n  - { port: 81.0, name: b, targetPort: 81 }\nselector: null",
        ),
      ),
    ));

  test("a cluster-scoped kind has no namespace", () =>
    expectFindings(graph(resource("v1", "Namespace", "", { metadata: "«namespace»: a" })), ["template/wrong-scope"]));

  test("under a cluster-scoped instance, a namespaced kind needs one", () =>
    expectFindings(
      graph("", { schema: "scope: Cluster" }).replace("metadata: { name: web", "«metadata»: { name: web"),
      ["template/wrong-scope"],
    ));

  test("a misspelt metadata is one finding", () =>
    expectFindings(graph(configMap("").replace("metadata", "«metdata»")), [
      { rule: "template/unknown-field", becomes: "metadata:\n" },
    ]));
});
