import { expect, test } from "vitest";
import { expectFindings } from "../support/findings";
import { expectIn, IMPORTS } from "./support";

// Each verdict here was seen in what TypeKro 0.33.7 rendered or threw.

const check = (text, expected) => expectFindings(text, [expected].flat(), { name: "app.ts" });

const secretTop = `import { secret, simple } from 'typekro';
import { token } from 'vault';
const orElse = (value) => value ?? 'none';`;
const withSecret = (value) => `secret({ id: 'login', metadata: { name: spec.name }, stringData: { key: ${value} } });`;

test.each([
  "'hunter2'",
  "''",
  `Cel.expr('"hunter2"')`,
  "spec.tag ?? 'hunter2'",
  "`user:${spec.tag ?? 'hunter2'}`",
  "spec.debug ? 'hunter2' : spec.name",
  "process.env.TOKEN ?? 'hunter2'",
  "Buffer.from('hunter2').toString('base64')",
])("a Secret's value that makes rendering throw: %s", (value) =>
  expectIn(withSecret(`«${value}»`), { rule: "structure/inline-secret", severity: "error" }, { top: secretTop }),
);

test.each([
  "spec.name",
  "spec.tag",
  "`user:${spec.name}`",
  "web.metadata.uid",
  "Cel.expr('web.metadata.uid')",
  "Cel.default(spec.tag, 'none')",
  "orElse(spec.tag)",
  "spec.debug ? spec.name : 'none'",
  "token()",
  "undefined",
])("a Secret's value that may be rendered: %s", (value) => expectIn(withSecret(value), [], { top: secretTop }));

test.each(["stringData: { key: «'a'» }", "stringData: { key: «Cel.expr(spec.name)» }", "data: { key: «'YQ=='» }"])(
  "simple.Secret with %s",
  (data) =>
    expectIn(
      `simple.Secret({ id: 'login', name: spec.name, ${data} });`,
      { rule: "structure/inline-secret" },
      { top: secretTop },
    ),
);

const withField = (field, body = "") => `${IMPORTS}
const app = kubernetesComposition({ name: 'app', kind: 'App', spec: type({ name: 'string', ${field} }), status: type({}) }, (spec) => {
  Deployment({ id: 'web', name: spec.name, image: 'nginx', ${body} });
  return {};
});`;

test.each([
  "«'string | null'»",
  "«type('string').or('null')»",
  "«['number', '|', 'null']»",
  "«'(string | null)[]'»",
  "«'Record<string, string | null>'»",
  "type({ inner: «'string | null'» }).array()",
  "«/^a/i»",
  "«/^(?!a)/»",
  "«'string.email'»",
  "«'string.semver[]'»",
])("a spec field that makes rendering throw: %s", (type) =>
  check(withField(`x: ${type}`), { rule: "schema/unsupported-type" }),
);

test.each([
  `'"null" | "a"'`,
  "/^a+$/",
  "'string.url'",
  "'string.uuid'",
  `'string.email | ""'`,
  "type({ to: 'string.email' }).array()",
])("a spec field that is rendered: %s", (type) => check(withField(`x: ${type}`), []));

test("a nullable field is made optional", () =>
  check(withField("x: «'string | null'»"), {
    rule: "schema/unsupported-type",
    fix: "Make the field optional instead",
  }));

test("but not where the code expects a null", async () => {
  const text = `${withField("x: «'string | null'»")}\nconst orNone = (x: string | null) => x ?? 'none';`;
  const [{ fixes }] = await check(text, { rule: "schema/unsupported-type" });
  expect(fixes).toEqual([]);
});

test("the spec of a nested composition is not written", () =>
  check(
    `${withField("x: 'string | null'")}
kubernetesComposition({ name: 'outer', kind: 'Outer', spec: type({ name: 'string' }), status: type({}) }, (spec) => {
  app({ name: spec.name, x: null });
  return {};
});`,
    [],
  ));

test.each([
  ["'1 | 3 | 5'", "a choice of constants as strings"],
  ["type.enumerated(1, 3)", "a choice of constants as strings"],
  ["type('number.integer').describe('How many')", "has a description"],
])("%s is no integer in the RGD", (type, message) =>
  check(withField(`x: ${type}`, "replicas: «spec.x»"), {
    rule: "cel/spec-type",
    message: message,
  }),
);

test("a union with undefined is an object in the RGD", () =>
  check(withField("x: 'string | undefined'", "env: { X: «spec.x» }"), { rule: "cel/result-type" }));

test.each([`'(string > 0)[]'`, `'Record<string, "a" | "b">'`, "type.enumerated('a', 'b').array()"])(
  "the markers of the items of %s go on the whole",
  (type) => check(withField(`x: «${type}»`), { rule: "schema/invalid-marker" }),
);

const foreignTop = `const loose = Service({ id: 'loose', name: 'loose', selector: { app: 'a' }, ports: [{ port: 80 }] });
const other = kubernetesComposition({ name: 'other', kind: 'Other', spec: type({ name: 'string' }), status: type({}) }, (spec) => {
  Service({ id: 'db', name: spec.name, selector: { app: 'db' }, ports: [{ port: 5432 }] });
  return {};
});`;

test.each([
  ["data({ k: «loose.spec.clusterIP» });", ""],
  ["data({ k: `http://${«loose.spec.selector.app»}` });", ""],
  ["data({ k: «other.db.spec.clusterIP» });", ""],
  ["web.dependsOn(«loose»);", ""],
  ["", "x: «other.db.metadata.uid»"],
  ["", "x: «loose.metadata.name»"],
])("a resource from outside the function: %s%s", (body, status) =>
  expectIn(body, { rule: "reference/foreign-resource" }, { top: foreignTop, status }),
);

test.each(["loose.metadata.name", "other.db.metadata.name", "other.name"])("%s is no reference", (value) =>
  expectIn(`data({ k: ${value} });`, [], { top: foreignTop }),
);

test.each(["«other.status».ready", "«other.resources»[0].metadata.uid"])("%s is not followed", (value) =>
  expectIn(`data({ k: ${value} });`, { rule: "structure/not-followed" }, { top: foreignTop }),
);

const LOWER = "Cel.expr(spec.name, '.lowerAscii()')";

test.each([
  [`data({ k: «\`\${${LOWER}}-a\`» });`, "structure/frozen-value", "Tag it with `cel`"],
  [`data({ k: «'a' + ${LOWER}» });`, "structure/frozen-value"],
  [
    "data({ k: Cel.expr(«`${spec.debug} ? 'a' : 'b'`») });",
    "structure/javascript-in-cel",
    "Pass each part as an argument",
  ],
  ["data({ k: Cel.template(«`${spec.name}-%s`», spec.image) });", "structure/frozen-value"],
  ["data({ k: Cel.template('%s-a', «Cel.template('%s-b', spec.name)») });", "structure/javascript-in-cel"],
  ["data({ k: Cel.template('«plain»') });", "reference/unknown-name"],
  ["web.withReadyWhen((self) => self.status«?.»readyReplicas > 0);", "structure/javascript-in-cel"],
  ["web.withReadyWhen((«{ status }») => status.readyReplicas > 0);", "structure/javascript-in-cel"],
  ["web.withReadyWhen((self) => «{ const n = self.status.replicas; return n > 0; }»);", "structure/javascript-in-cel"],
  ["web.withReadyWhen(«web.status.readyReplicas > 0»);", "structure/frozen-value"],
  [`data({ k: «JSON.stringify»({ a: ${LOWER} }) });`, "structure/frozen-value"],
  ["data({ k: «new Date()» });", "structure/frozen-value"],
  ["web.withIncludeWhen(«true»);", "structure/frozen-value"],
  ["extra(); web.dependsOn('«extr»');", "reference/unknown-name", "Change to `extra`"],
])("not the CEL that was meant: %s", (body, rule, fix) => expectIn(body, { rule, fix }));

test.each([
  "data({ k: `a-${Cel.cond(spec.debug, 'a', 'b')}` });",
  "data({ k: Cel.expr(`${spec.name}-b`) });",
  "extra().withIncludeWhen(Cel.expr(`${spec.replicas} > 1`));",
  "web.withReadyWhen((self) => { return self.status.readyReplicas > 0; });",
  "extra(); web.dependsOn('extra');",
  "data({ k: Cel.template(`http://${web.metadata.uid}`) });",
  "data({ k: JSON.stringify({ a: `${spec.name}-a` }) });",
  "data({ k: new Date().toISOString() });",
  "const always = true; if (!always) web.withIncludeWhen(false);",
  "configMap({ id: 'same', metadata: web.metadata });",
  "configMap({ id: 'nameless', data: {} });",
])("rendered as it was meant: %s", (body) => expectIn(body, []));

const SERVICE = "const http = Service({ id: 'http', name: 'a', selector: { app: spec.name }, ports: [{ port: 80 }] });";
const READS_HELD = "Cel.expr('held.metadata.uid')";
const inStatus = (value) => ({ status: `x: ${value}`, declared: "x: 'string'" });

test.each([
  ["", "«Cel.template(`http://${web.metadata.uid}`)»", "structure/frozen-value"],
  [SERVICE, "«Cel.template(`http://${http.spec.clusterIP}`)»", "structure/frozen-value"],
  ["", "«Cel.template(`http://${spec.name}`)»", "status/dropped-field"],
  ["const held = extra();", "Cel.expr('«held».metadata.uid')", "reference/unknown-name"],
  ["const held = MAKE.dependsOn(web);", "Cel.expr('«held».metadata.uid')", "reference/unknown-name"],
])("a status field that is not the CEL that was meant: %s %s", (body, value, rule) =>
  expectIn(body, { rule }, inStatus(value)),
);

test.each([
  ["", "Cel.template('http://%s', web.metadata.uid)"],
  ["const held = MAKE;", READS_HELD],
  ["const make = (config) => ConfigMap(config); const held = make({ id: 'c', name: 'c', data: {} });", READS_HELD],
  ["const make = () => ConfigMap({ id: 'mainHeld', name: 'c', data: {} }); const held = make();", READS_HELD],
])("a status field that is rendered as it was meant: %s %s", (body, value) => expectIn(body, [], inStatus(value)));

test("the markers in a nested composition's status are replaced", () =>
  expectIn("inner({ name: 'db' });", [], {
    top: `const inner = kubernetesComposition({ name: 'db', kind: 'Db', spec: type({ name: 'string' }), status: type({ url: 'string' }) }, (spec) => {
  const db = Deployment({ id: 'db', name: spec.name, image: 'x' });
  return { url: Cel.template(\`http://\${db.metadata.uid}\`) };
});`,
  }));

const scaled = (factory, most) => `${factory}({ id: 'api', name: 'api', image: 'x' });
simple.Hpa({ id: 'scaler', name: 'api', target: { kind: 'Deployment', name: 'api' }, minReplicas: 1, maxReplicas: ${most} });`;

test("a factory's default count beside an autoscaler", async () => {
  const top = "import { simple } from 'typekro';";
  const rule = "lifecycle/replicas-beside-autoscaler";
  const [{ message, fixes }] = await expectIn(scaled("«Deployment»", 5), { rule }, { top });
  expect(message).toContain("writes `replicas: 1` by default");
  expect(fixes).toEqual([]);
  await expectIn(scaled("Deployment", 1), [], { top });
});
