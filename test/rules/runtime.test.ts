import { describe, test } from "vitest";
import { expectClean, expectFindings } from "../support/findings";
import { app, configMap, object, pod, when } from "./runtime-support";

const SPEC = {
  text: "string | default=a",
  count: "integer | default=1",
  flag: "boolean | default=false",
  tags: "map[string]string | default={}",
};
const having = (...resources) => app(SPEC, resources);
const withStatus = (status) => app(SPEC, [configMap("settings", "x")], { status });

const WIDGET = JSON.stringify({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  spec: {
    group: "example.com",
    names: { kind: "Widget" },
    versions: [
      {
        name: "v1",
        schema: {
          openAPIV3Schema: {
            type: "object",
            properties: {
              spec: {
                type: "object",
                required: ["size", "colour"],
                properties: {
                  size: { type: "integer", maximum: 9 },
                  colour: { type: "string", default: "" },
                  zones: { type: "array", items: { type: "string" }, "x-kubernetes-list-type": "set" },
                  free: { "x-kubernetes-preserve-unknown-fields": true },
                },
              },
            },
          },
        },
      },
    ],
  },
});
const CRD = { files: { "crd.json": WIDGET } };
const widget = (spec) => having(object("widget", "example.com/v1", "Widget", { spec: { size: 1, ...spec } }));

describe("runtime/missing-field", () => {
  const rule = "runtime/missing-field";

  test("a name, which generateName does not replace", () =>
    expectFindings(
      having({ id: "a", template: { apiVersion: "v1", kind: "Secret", "«metadata»": { generateName: "a-" } } }),
      [{ rule, message: "ignores `generateName`", becomes: "name: ${schema.metadata.name}" }],
    ));

  test("a built-in field, though its schema gives Go's zero value as a default", () =>
    expectFindings(having(object("web", "apps/v1", "Deployment", { "«spec»": { replicas: 1 } })), [
      { rule, message: "lacks `selector` and `template`" },
    ]));

  test("not one that the API server fills in or does without", async () => {
    const binding = { roleRef: { kind: "Role", name: "a" } };
    await expectClean(having(object("a", "rbac.authorization.k8s.io/v1", "RoleBinding", binding)));
    await expectClean(widget({}), CRD);
  });

  test("a misspelt field is reported only as that", () =>
    expectFindings(having(pod({ ports: [{ "«containerPrt»": 80 }] })), ["template/unknown-field"]));
});

describe("runtime/invalid-value", () => {
  const rule = "runtime/invalid-value";
  const withMetadata = (metadata, kind = "ConfigMap") => having(object("a", "v1", kind, { metadata }));

  test("an enum, written out or in a branch", async () => {
    await expectFindings(having(pod({ imagePullPolicy: "«always»" })), [{ rule, becomes: "Policy: Always" }]);
    await expectFindings(having(pod({ imagePullPolicy: '${schema.spec.flag ? «"Allways"» : "Never"}' })), [
      { rule, becomes: '? "Always"' },
    ]);
    await expectClean(having(pod({ imagePullPolicy: "", terminationMessagePolicy: "${schema.metadata.name}" })));
  });

  test("a bound", () =>
    expectFindings(widget({ size: 10 }).replace("10", "«10»"), [{ rule, message: "at most 9" }], CRD));

  test("the text of a name", async () => {
    await expectFindings(withMetadata({ name: "«${schema.metadata.name}_db»" }), [rule]);
    await expectFindings(withMetadata({ name: "«${schema.metadata.name}.db»" }, "Namespace"), [rule]);
    await expectClean(withMetadata({ name: "${schema.metadata.name}.db" }));
    const role = { metadata: { name: "system:${schema.metadata.name}" } };
    await expectClean(having(object("a", "rbac.authorization.k8s.io/v1", "Role", role)));
  });

  test("labels", () =>
    expectFindings(
      withMetadata({ name: "a", labels: { "«a b»": "c", team: "«Pay Ments»", fine: "${schema.spec.text}-a" } }),
      [rule, rule],
    ));
});

test("runtime/repeated-item: a key, with its default, and an item of a set", async () => {
  const rule = "runtime/repeated-item";
  await expectFindings(having(pod({ env: [{ name: "A" }, { name: "«A»" }] })), [rule]);
  const ports = (protocol) => having(pod({ ports: [{ containerPort: 53 }, { containerPort: 53, protocol }] }));
  await expectFindings(ports("TCP").replace(/53(?=\s+protocol)/, "«53»"), [rule]);
  await expectClean(ports("UDP"));
  await expectFindings(widget({ zones: ["a", "b", "«a»"] }), [rule], CRD);
});

test("runtime/unknown-key: in a map literal, at any depth of a result", async () => {
  const env = (key) => `\${[1].map(n, {"name": dyn("A"), ${key}: "b"})}`;
  await expectFindings(having(pod({ env: env('«"vaule"»') })), [{ rule: "runtime/unknown-key", becomes: '"value"' }]);
  await expectClean(having(pod({ env: env('"value"') })));
  await expectClean(widget({ free: '${{"anything": 1}}' }), CRD);
});

test("runtime/wrong-shape: what slips through kro's type check", async () => {
  const rule = "runtime/wrong-shape";
  await expectFindings(having(pod({ args: "«${schema.spec.tags}»" })), [{ rule, message: "takes a list" }]);
  await expectFindings(having(pod({ resources: "«${schema.spec.text}»" })), [{ rule, message: "takes an object" }]);
  await expectFindings(having(pod({ env: "«${[schema.spec.text]}»" })), [rule]);
  await expectClean(
    having(
      pod({
        args: "${[schema.spec.text]}",
        resources: '${json.unmarshal(schema.metadata.?annotations.a.orValue("{}"))}',
      }),
    ),
  );
});

test("runtime/unwritable-result: bytes where no bytes belong, and library types", async () => {
  const rule = "runtime/unwritable-result";
  await expectFindings(withStatus({ sum: "«${hash.md5(settings.kind)}»" }), [{ rule, becomes: "string(hash" }]);
  await expectFindings(widget({ free: "«${base64.decode(schema.spec.text)}»" }), [{ rule, message: "base64" }], CRD);
  await expectFindings(widget({ free: '«${quantity("1Gi")}»' }), [rule], CRD);
  await expectFindings(having(object("a", "v1", "ConfigMap", { data: '«${quantity("1Gi")}»' })), [rule]);
  await expectFindings(having(object("a", "v1", "ConfigMap", { data: '${«ip("10.0.0.1")»}' })), ["cel/result-type"]);
  await expectClean(having(object("a", "v1", "Secret", { data: { key: "${bytes(schema.spec.text)}" } })));
});

describe("runtime/unordered-list", () => {
  const rule = "runtime/unordered-list";

  test.each([
    ["args", "schema.spec.tags.«map»(k, k + schema.spec.tags[k])", "tags.map(k, k).sort().map(k, k +"],
    ["args", '["run"] + schema.spec.tags.«transformList»(k, v, k + v)', "k + v).sort()"],
    ["image", "schema.spec.tags.«filter»(k, k != 'a').join()", "tags.map(k, k).sort().filter"],
    [
      "env",
      'schema.spec.tags.«transformList»(k, v, {"name": k, "value": dyn(v)})',
      "sortBy(entry, string(entry.name))",
    ],
  ])("reports %s: %s", (key, text, becomes) =>
    expectFindings(having(pod({ [key]: `\${${text}}` })), [{ rule, becomes }]),
  );

  test.each([
    "schema.spec.tags.map(k, k).sort()",
    "[string(size(schema.spec.tags.map(k, k)))]",
    "schema.spec.tags.filter(k, k == schema.spec.text)",
    '["a", "b"].map(k, schema.spec.tags[?k].orValue(""))',
  ])("accepts %s", (text) => expectClean(having(pod({ args: `\${${text}}` }))));
});

test("runtime/unclosed-expression", async () => {
  const rule = "runtime/unclosed-expression";
  await expectFindings(having(configMap("a", "«${»schema.spec.text")), [
    { rule, becomes: "value: ${schema.spec.text}" },
  ]);
  await expectFindings(having(configMap("a", "http://«${»schema.spec.text:80")), [{ rule, becomes: "text}:80" }]);
  await expectFindings(having(object("a", "v1", "ConfigMap", { immutable: "«${schema.spec.flag»" })), [
    "template/wrong-type",
  ]);
});

test("runtime/go-template: only what names this RGD's own spec", async () => {
  const rule = "runtime/go-template";
  await expectFindings(having(configMap("a", "n=«{{ .spec.count }}»")), [
    { rule, becomes: "n=${string(schema.spec.count)}" },
  ]);
  await expectFindings(having(configMap("a", "a «{{schema.metadata.name}}»")), [
    { rule, becomes: "a ${schema.metadata.name}" },
  ]);
  await expectClean(having(configMap("a", "x {{workflow.name}} {{ .spec.other }} {{ .metadata.name }}")));
  await expectClean(having(configMap("a", "kubectl get app -o go-template={{.spec.count}}")));
});

test("runtime/status-state", async () => {
  await expectFindings(withStatus({ "«state»": "${settings.kind}" }), [
    { rule: "runtime/status-state", becomes: "phase:" },
  ]);
  await expectClean(withStatus({ db: { state: "${settings.kind}" } }));
});

test("runtime/selector-ready-when", () => {
  const externalRef = { apiVersion: "v1", kind: "ConfigMap", metadata: { selector: { matchLabels: { a: "b" } } } };
  return expectFindings(having({ id: "found", readyWhen: ["${«found».size() > 0}"], externalRef }), [
    { rule: "runtime/selector-ready-when", becomes: "id: found\n      externalRef" },
  ]);
});

test("runtime/invalid-pattern", async () => {
  await expectFindings(having(configMap("a", "x", when('schema.spec.text.matches(«"(?=a)"»)'))), [
    "runtime/invalid-pattern",
  ]);
  await expectClean(having(configMap("a", "x", when('matches(schema.spec.text, "^a+$")'))));
});

test("runtime/hidden-dependency", async () => {
  const reader = (text) => having(pod({}), configMap("a", text));
  await expectFindings(reader("${cel.bind(«pod», pod.kind, pod + pod)}"), [
    { rule: "runtime/hidden-dependency", becomes: "cel.bind(podItem, pod.kind, podItem + podItem)" },
  ]);
  await expectClean(reader("${cel.bind(pod, pod.kind, pod)}${pod.kind}"));
});

test("runtime/invalid-collection", async () => {
  const rule = "runtime/invalid-collection";
  const over = (list) =>
    having(object("a", "v1", "ConfigMap", { metadata: { name: "a${string(one)}" } }, { forEach: [{ one: list }] }));
  await expectFindings(over(`\${["a", "b", «'a'»]}`), [rule]);
  await expectFindings(over("«${lists.range(1001)}»"), [rule]);
  await expectClean(over("${lists.range(1000)}"));
});

describe("runtime/shared-name", () => {
  const rule = "runtime/shared-name";
  const own = configMap("own", "x");
  const fixed = (kind, metadata, rest = {}) => object("fixed", "v1", kind, { metadata }, rest);

  test("a fixed name that is cluster-wide, or in a fixed namespace", async () => {
    await expectFindings(having(own, fixed("Namespace", { name: "«shop»" })), [{ rule, becomes: "name}-shop" }]);
    await expectFindings(having(own, fixed("Secret", { name: "«shop»", namespace: "default" })), [rule]);
  });

  test("not in the instance's namespace, behind a condition, or in an RGD made for one instance", async () => {
    await expectClean(having(own, fixed("Secret", { name: "shop" })));
    await expectClean(having(own, fixed("Namespace", { name: "shop" }, when("schema.spec.flag"))));
    await expectClean(having(fixed("Namespace", { name: "shop" })));
  });
});
