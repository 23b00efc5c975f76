import { test } from "vitest";
import { expectIn } from "./support";

const DROPPED = "status/dropped-field";
const top = `const worker = (id) => Deployment({ id, name: 'worker', image: 'x' });
const PHASES = { up: 'Up' };`;

test.each([
  ["", "[web.status.replicas]"],
  ["", "web.status.replicas === spec.replicas"],
  ["", "`${web.status.replicas}/${spec.replicas}`"],
  ["", "web.spec.replicas"],
  ["", "`db.${web.metadata.namespace}.svc`"],
  ["", "Cel.expr(web.metadata.namespace)"],
  ["", "spec.debug ? web.metadata.namespace : 'b'"],
  ["const made = configMap({ id: 'made', metadata: { name: spec.name, namespace: 'b' } });", "made.metadata.namespace"],
  ["", "spec.debug ? web.metadata.uid : 'b'"],
  ["", "Cel.expr('web.status.replicas')"],
  ["const up = web.status.readyReplicas > 0;", "up ? 'a' : 'b'"],
  ["const { readyReplicas } = web.status;", "readyReplicas"],
  ["const { status } = web;", "web.status.replicas > 0"],
  ["const count = (each) => each.status.readyReplicas;", "count(web)"],
  ["const made = MAKE;", "made.data.k"],
  ["const state = web.status;", "state.readyReplicas > 0"],
  ["const limits = { least: 2 };", "web.status.readyReplicas >= limits.least"],
  ["const api = worker('apiServer');", "api.status.readyReplicas > 0"],
  ["const other = worker('api');", "other.status.readyReplicas"],
  ["", "web.status.conditions?.find((c) => c.type === 'Available')?.status === 'True' ? 'a' : 'b'"],
])("kept: %s %s", (body, leaf) => expectIn(body, [], { top, status: `x: ${leaf}` }));

test.each([
  ["", "«'a'»"],
  ["", "{ a: web.status.replicas, b: «1» }"],
  ["", "«spec.tag ?? 'a'»"],
  ["", "«web.metadata.name»"],
  ["", "«web.metadata.namespace»"],
  ["", "«web.metadata.namespace ?? 'default'»"],
  ["", "«web.metadata.annotations.owner»"],
  ["", "«new Date().toISOString()»"],
  ["", "«process.env.REGION ?? 'none'»"],
  ["", "«Cel.expr('schema.spec.name')»"],
  ["", "«Cel.template('https://%s', spec.name)»"],
  ["", "«web.status.conditions.some((c) => c.type === 'Available')»"],
  ["", "«web.status.conditions?.some((c) => c.type === 'Available') ?? false»"],
  ["const { readyReplicas } = web.status;", "«readyReplicas > 0»"],
  ["const isUp = (each) => each.status.readyReplicas > 0;", "«isUp(web)»"],
  ["const made = data({ k: spec.name });", "«made.data.k»"],
  ["", "«web.status.conditions?.some((c) => c.type === 'Available') || false»"],
  ["", "«web.status?.readyReplicas > 0»"],
  ["", "«web.metadata.uid.toUpperCase()»"],
  ["", "«[web].every((each) => each.status.readyReplicas > 0)»"],
  ["", "«Cel.expr('web.status.replicas > 0') && web.status.readyReplicas > 0»"],
  ["const made = spec.debug ? MAKE : undefined;", "«made ? made.metadata.generation > 0 : true»"],
])("dropped: %s %s", (body, leaf) => expectIn(body, { rule: DROPPED, severity: "warning" }, { status: `x: ${leaf}` }));

test.each([
  ["const other = worker('api');", "«other».status.readyReplicas > 0"],
  ["const parts = (() => ({ api: worker('api') }))();", "«parts».api.status.readyReplicas > 0"],
  ["const { replicas } = spec;", "web.status.readyReplicas >= «replicas»"],
  ["let least = 2;", "web.status.readyReplicas >= «least»"],
  ["", "web.status.readyReplicas > 0 ? «PHASES».up : 'Down'"],
  ["", "«/^a/».test(web.metadata.uid)"],
])("copied where it means nothing: %s %s", (body, leaf) =>
  expectIn(body, { rule: "structure/javascript-in-cel", becomes: "x: Cel.expr<" }, { top, status: `x: ${leaf}` }),
);

test("a hoisted Namespace cannot be read", () =>
  expectIn("const ns = namespace({ id: 'ns', metadata: { name: spec.name } });", "hoisted/namespace-in-status", {
    status: "x: «ns.status.phase» === 'Active'",
  }));

test("`allowLiteralStatus` decides the severity", async () => {
  await expectIn("", [], { status: "x: 1", options: "{ allowLiteralStatus: true }" });
  await expectIn(
    "",
    { rule: DROPPED, severity: "error" },
    { status: "x: «1»", options: "{ allowLiteralStatus: false }" },
  );
});

const UP = "web.status.readyReplicas > 0";

test.each([`${UP} || spec.debug`, `spec.debug || ${UP}`, `${UP} ? 'a' : spec.name`, "spec.tag ?? web.metadata.uid"])(
  "dropped, because it gives a spec value while rendering: %s",
  (leaf) => expectIn("", { rule: DROPPED }, { status: `x: «${leaf}»` }),
);

test.each([
  [`«${UP}» ? 'none' : web.metadata.uid`, "structure/frozen-choice"],
  ["`${«spec.debug» ? 'http' : 'https'}://${web.metadata.uid}`", "structure/frozen-choice"],
  ["`${web.metadata.uid}-${«web.status.replicas + 1»}`", "structure/frozen-value"],
  [`${UP} ? «\`https://\${web.metadata.uid}\`» : 'none'`, "structure/javascript-in-cel"],
  ["«!(web.status.readyReplicas» > 0)", "cel/operand-type"],
])("in the RGD, but not as it was written: %s", (leaf, rule) => expectIn("", { rule }, { status: `x: ${leaf}` }));

test.each([
  `${UP} ? spec.name : 'none'`,
  "spec.debug ? spec.name : web.metadata.uid",
  "web.metadata.uid ? `a-${web.metadata.uid}` : 'pending'",
  `\`is-\${${UP} ? 'up' : 'down'}\``,
])("kept beside those: %s", (leaf) => expectIn("", [], { status: `x: ${leaf}` }));

test.each([
  [
    "const api = worker('apiServer'); named('apiProxy');",
    "«api».status.readyReplicas > 0",
    "structure/javascript-in-cel",
  ],
  ["const db = worker('postgres'); named('dbBackup');", "«db».status.readyReplicas > 0", "structure/javascript-in-cel"],
  ["worker('apiServer');", "Cel.expr('«ap».status.readyReplicas')", "reference/unknown-name"],
])("TypeKro guesses only at one id, by a whole word: %s %s", (body, leaf, rule) =>
  expectIn(
    body,
    { rule },
    { top: `${top}\nconst named = (id) => Deployment({ id, name: 'other', image: 'x' });`, status: `x: ${leaf}` },
  ),
);
