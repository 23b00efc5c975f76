import { expect, test } from "vitest";
import { Baseline } from "../../server/src/project/baseline";
import { analyse, expectClean, expectFindings } from "../support/findings";
import { app, configMap, object, when } from "./runtime-support";

const reading = (text, spec, rest = {}) =>
  app({ x: spec }, [configMap("a", `\${${text}}`.replaceAll("X", "schema.spec.x"), rest)]);
const [LIST, MAP] = ["[]string | default=[]", "map[string]string | default={}"];

test.each([
  ["X«[0]»", LIST, "missing-item"],
  ["X«[size(X) - 1]»", LIST, "missing-item"],
  ['has(X) && size(X) >= 0 ? X«[0]» : ""', LIST, "missing-item"],
  ["X«.zone»", MAP, "missing-item"],
  ['X.split(":")«[1]»', "string | required=true", "missing-item"],
  ['X.filter(s, s != "")«[0]»', LIST, "missing-item"],
  ['has(«X») ? X : "b"', "string | default=a", "idle-guard"],
  ['«schema.spec.?x != null» ? "a" : "b"', "string", "idle-guard"],
])("reports %s", (text, spec, rule) => expectFindings(reading(text, spec), [`runtime/${rule}`]));

test.each([
  ['size(X) > 0 ? X[0] : ""', LIST],
  ['X == [] ? "" : X[0]', LIST],
  ['"a" in X ? X["a"] : ""', MAP],
  ['has(X.a) ? X.a : ""', MAP],
  ["X[0]", "[]string | required=true minItems=1"],
  ['X.contains(":") ? X.split(":")[1] : X.split(":")[0]', "string | required=true"],
  ['X.exists(s, s != "") ? X.filter(s, s != "")[0] : ""', LIST],
  ['schema.spec.?x.orValue("a")', "string | default=a"],
])("accepts %s", (text, spec) => expectClean(reading(text, spec)));

test("includeWhen guards an index", () => expectClean(reading("X[0]", LIST, when("size(schema.spec.x) > 0"))));

test("a guard must start at the first step that may be absent, unless readyWhen waits", async () => {
  const graph = (name, rest = {}) =>
    app({}, [
      object("web", "v1", "Service", { spec: { type: "LoadBalancer", ports: [{ port: 80 }] } }, rest),
      configMap("a", `\${web.status.loadBalancer.${name}[0].?ip.orValue("")}`),
    ]);
  await expectFindings(graph("«ingress»"), [{ rule: "runtime/late-guard", becomes: ".?ingress" }]);
  await expectClean(graph("ingress", { readyWhen: ["${size(web.status.loadBalancer.ingress) > 0}"] }));
});

test("many optional fields make one finding, which comments and baselines hide field by field", async () => {
  const names = ["a", "b", "c", "d"];
  const many = (count) =>
    app(
      Object.fromEntries(names.slice(0, count).map((name) => [name, "string"])),
      names.slice(0, count).map((name) => configMap(`${name}1`, `\${schema.spec.${name}}`)),
    );
  const messages = ({ findings }) => findings.map(({ message }) => message.split(" optional")[0]);
  await expectFindings(many(4).replace("spec.a", "spec.«a»"), [
    { rule: "runtime/optional-field", becomes: 'd: string | default=""' },
  ]);
  const ignored = many(4).replace("spec.a}", "$& # kro-analyzer-ignore runtime/optional-field");
  expect(messages(await analyse(ignored))).toEqual(["`b`, `c` and `d` are"]);
  const baseline = new Baseline("/baseline.json");
  const [before, after] = [(await analyse(many(2))).analysis, (await analyse(many(4))).analysis];
  baseline.record(before);
  expect(messages(baseline.hide({ ...after, path: before.path }))).toEqual(["`c` is", "`d` is"]);
});

test("a table that is written out must have each member of the enum that indexes it", async () => {
  const spec = 'string | default=s enum="s,l"';
  await expectFindings(reading('«{"s": "1"}[X]»', spec), ["runtime/failed-resource"]);
  await expectClean(reading('{"s": "1", "l": "2"}[X]', spec));
  await expectClean(reading('X == "l" ? "2" : {"s": "1"}[X]', spec));
});

const exposed = (type, rest) => object("web", "v1", "Service", { spec: { type, ports: [{ port: 80 }] } }, rest);
const INGRESS = "web.status.loadBalancer.ingress";

test.each([
  [exposed("ClusterIP"), "string(web.spec.ports[0].«nodePort»)"],
  [object("web", "v1", "Secret", { stringData: { a: "b" } }), "web.«stringData».a"],
])("a field that is never there: %#", (source, text) =>
  expectFindings(app({}, [source, configMap("a", `\${${text}}`)]), ["runtime/never-present"]),
);

test("only a load balancer is worth waiting for", async () => {
  const waiting = (type, text) => app({}, [exposed(type, { readyWhen: [`\${${text}}`] })]);
  const wait = `has(web.status.loadBalancer.«ingress») && size(${INGRESS}) > 0`;
  await expectFindings(waiting(undefined, wait), ["runtime/never-present"]);
  await expectClean(waiting("LoadBalancer", `has(${INGRESS})`));
  await expectClean(waiting("${schema.metadata.name}", `has(${INGRESS})`));
  await expectClean(waiting("ClusterIP", `web.spec.type != "LoadBalancer" || has(${INGRESS})`));
});

test("a struct with a default in it cannot switch a resource on", async () => {
  const graph = (test, host) => app({ x: { host } }, [configMap("a", "${schema.spec.x.host}", when(test))]);
  await expectFindings(graph("has(«schema.spec.x»)", "string | default=a"), ["runtime/idle-guard"]);
  await expectClean(graph("has(schema.spec.x)", "string | required=true"));
});

test("an instance's text may have too few parts", async () => {
  const rgd = reading('X.split(":")[1]', 'string | required=true pattern="^.+$"');
  const given = (x) =>
    `${rgd}\n---\napiVersion: kro.run/v1alpha1\nkind: App\nmetadata: { name: a }\nspec: { x: ${x} }\n`;
  await expectFindings(given("«a»"), ["runtime/failed-resource"]);
  await expectClean(given("a:b"));
});
