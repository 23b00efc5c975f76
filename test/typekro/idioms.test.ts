import { test } from "vitest";
import { expectFindings } from "../support/findings";
import { composition, expectIn } from "./support";

// Each verdict was seen in what TypeKro 0.33.7 renders.

const IMPORTS = `import assert from 'node:assert';
import path from 'node:path';
import { format } from 'node:util';
import { kebabCase, merge } from 'lodash-es';
import semver from 'semver';
import { TIERS } from '@acme/tiers';
import { certManager } from 'typekro';`;
const withArgs = (code) => `const args = ['a', 'b']; ${code} Deployment({ id: 'd', name: 'd', image: 'x', args });`;
const check = (rule) => (body) => expectIn(body, rule, { top: IMPORTS });

test.each([
  "class Name { toString() { return `${spec.name}-a`; } } data({ k: `${new Name()}` });",
  "const url = new URL('https://a.example'); url.searchParams.set('q', 'a'); data({ k: `${url}/${spec.name}` });",
  "data({ k: [(s) => `${s}-a`, (s) => `b-${s}`].reduceRight((text, step) => step(text), spec.name) });",
  "const lines = (parts, ...values) => String.raw(parts, ...values); data({ k: lines`a ${spec.name}` });",
  "data({ k: `${spec.name}`.replace(/\\n/g, '\\n  '), first: `a-${spec.name}`[0] });",
  "const text = (v) => (typeof v === 'string' ? v.trim() : v); data({ k: text(spec.name) });",
  "assert(spec.name); data({ k: kebabCase('A b') });",
  "const made = MAKE; made.metadata.annotations = { a: spec.name };",
  withArgs("args[1] = spec.name;"),
  "const { tag = 'latest' } = spec; data({ image: `a:${tag}`, tag });",
  "const tag = spec.tag ?? 'latest'; data({ image: `a:${tag}` });",
  "const all = { count: 1, ...spec }; Deployment({ id: 'd', name: 'd', image: 'x', replicas: all.count });",
  "const all = { size: '1Gi', ...spec.cache }; data({ k: all.size });",
  "const all = { name: 'a', ...spec }; data({ k: all.name });",
  "if (spec.peers) for (const peer of spec.peers) ConfigMap({ id: 'all', name: `p-${peer}`, data: {} });",
  "const Secret = createResource; for (const name of spec.hosts) Secret({ id: 'all', apiVersion: 'v1', kind: 'Secret', metadata: { name } });",
])("right: %s", check([]));

test.each([
  "class Name { toString() { return «spec.name.toUpperCase()»; } } data({ k: `${new Name()}` });",
  "const url = new URL('https://a.example'); url.hostname = «spec.db.host»; data({ k: url.href });",
  "const query = new URLSearchParams(); query.«set»('q', spec.name); data({ k: query.toString() });",
  "data({ k: «format('%d', spec.replicas)» });",
  "data({ k: «path.basename(`${spec.image}`)» });",
  "data({ k: «new Intl.NumberFormat('en').format(spec.replicas)» });",
  "data({ k: «kebabCase(spec.name)» });",
  "data({ k: «semver.coerce(spec.image)» });",
  "data({ k: «TIERS[spec.env]» });",
  "data({ k: `n${«spec.replicas >>> 1»}` });",
  "data({ k: String.prototype.toUpperCase.«call»(`${spec.name}`) });",
  "data({ k: «`${spec.name}`[0]» });",
  "data({ k: [«...`${spec.name}`»].reverse().join('') });",
  "data({ k: `${spec.image}`.«replace»(/^https?:/, '') });",
  "const «[first]» = spec.hosts; data({ first });",
  "data({ k: «web.metadata.uid.split('-')»[0] });",
  "const made = MAKE; made.metadata.annotations = { a: «spec.name + 'a'» };",
  "MAKE.withIncludeWhen(«spec.tag !== undefined»);",
  withArgs("args[2] = «spec.name + 'a'»;"),
  withArgs("args.splice(1, 0, «spec.name + 'a'»);"),
  "data({ k: Object.entries({ v: spec.debug }).«filter»(([, on]) => on).map(([key]) => key).join() });",
  "certManager.issuer({ id: 'issuer', name: «spec.name + 'a'», spec: {} }); // kro-analyzer-ignore-file capability/no-schema",
])("frozen value: %s", check("structure/frozen-value"));

test.each([
  "const text = (v) => («typeof v === 'string'» ? v : 'none'); data({ k: text(spec.name) });",
  "data({ k: «'tag' in spec» ? 'a' : 'b' });",
  "const { «tag = 'latest'» } = spec; data({ image: `a:${tag}` });",
  "const image = (tag) => `a:${«tag ?? 'latest'»}`; data({ image: image(spec.tag) });",
  "const orName = (tag) => «tag ?? `${spec.name}-a`»; data({ k: orName(spec.tag) });",
  "const all = { tag: «'latest'», ...spec }; data({ k: all.tag });",
  "data({ k: «spec.labels.team ?? 'none'» });",
  "const made = Deployment({ id: 'd', name: 'd', image: 'x' }); if («spec.debug») made.spec.replicas = 2;",
  withArgs("if («spec.debug») args.pop();"),
  withArgs("if («spec.debug») args[0] = 'c';"),
])("frozen choice: %s", check("structure/frozen-choice"));

test.each([
  ["function (spec) {", "function compose (spec) {"],
  ["{ compose(spec) {", "Cel.expr<boolean>(web.status.readyReplicas, ' > 0')"],
])("TypeKro cannot parse the text of %s", (head, becomes) => {
  const text = composition("if («spec.debug») MAKE;")
    .replace("(spec) => {", head)
    .replace("web.status.readyReplicas > 0", "«$&»")
    .replace("}, {});", head.startsWith("{") ? "} }.compose);" : "});");
  const message = "not of a method, a bound function or one with no name";
  const expected = [
    { rule: "structure/unlowered-condition", message },
    { rule: "status/dropped-field", message, becomes },
  ];
  return expectFindings(text, expected, { name: "app.ts" });
});

test("the status knows the spec only as `spec`", () =>
  expectFindings(
    composition("", { status: "x: web.status.replicas >= «spec».replicas" }).replace(/\bspec(?=[.»)])/g, "input"),
    ["structure/javascript-in-cel"],
    { name: "app.ts" },
  ));

test("an assertion fails on a placeholder", () => check("structure/lost-check")("assert(«spec.replicas > 0»);"));

test("`readyWhen` knows only its callback's parameter", () =>
  check("structure/javascript-in-cel")("web.withReadyWhen((self) => self.status.readyReplicas >= «spec».replicas);"));

test.each([
  "data(«merge»({}, { k: spec.name }));",
  "data({ k: new «Proxy»({}, { get: (_, key) => key })[spec.name] });",
  "«TIERS».owner = spec.name; data(TIERS);",
  "data(«merge»({}, { k: spec.name + 'a' }));",
  "data({ k: «web.metadata.labels.team.toUpperCase»() });",
])("not followed: %s", check({ rule: "structure/not-followed", severity: "info" }));
