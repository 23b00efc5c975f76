import { expect, test } from "vitest";
import { expectIn } from "./support";

test.each([
  ["if («spec.debug») extra();", "unlowered-condition", "  extra().withIncludeWhen(spec.debug);"],
  [
    "if («spec.hosts.length > 1») MAKE;",
    "empty-branch",
    ".withIncludeWhen(Cel.expr<boolean>('size(', spec.hosts, ') > 1'))",
  ],
  ["if («spec.tls») MAKE;", "optional-flag", "if (spec.tls === true)"],
  ["data({ k: «spec.name + '-a'» });", "frozen-value", "k: `${spec.name}-a`"],
  ["data({ k: «spec.hosts.join(',')» });", "frozen-value", "Cel.expr<string>(spec.hosts, '.join(\",\")')"],
  ["data({ k: «Cel.join(spec.hosts, ',')» });", "frozen-value", "Cel.expr<string>(spec.hosts, '.join(\",\")')"],
  ["data({ k: «spec.debug» ? 'a' : 'b' });", "frozen-choice", '(spec.debug, \' ? "a" : "b"\')'],
  [
    "ConfigMap({ id: 'c', name: 'c', data: { a: 'b', «...spec.labels» } });",
    "spread-map",
    "Cel.expr<Record<string, string>>('{\"a\": \"b\"}.merge(', spec.labels, ')')",
  ],
  [
    "ConfigMap({ id: 'c', name: 'c', data: { «[spec.name]»: 'v' } });",
    "computed-key",
    "Cel.expr<Record<string, string>>('{', spec.name, ': \"v\"}')",
  ],
  ["MAKE.withIncludeWhen(«Cel.not(spec.debug)»);", "frozen-value", "Cel.expr<boolean>('!', spec.debug)"],
])("%s", (body, name, becomes) => expectIn(body, { rule: `structure/${name}`, becomes }));

test.each([
  ["replicas: «spec.ratio»", "ratio: 'number.integer'"],
  ["env: { N: «spec.replicas» }", "Cel.expr<string>('string(', spec.replicas, ')')"],
])("a spec value of the wrong type: %s", (field, becomes) =>
  expectIn(`Deployment({ id: 'd', name: 'd', image: 'x', ${field} });`, { rule: "cel/spec-type", becomes }),
);

test.each([
  ["if («spec['debug']») MAKE;", "javascript-in-cel"],
  [
    "Deployment({ id: 'd', name: 'd', image: 'x', args: ['a', «spec.debug» && '-v'].filter(Boolean) });",
    "frozen-choice",
  ],
  ["data({ k: «spec.debug» ? /* why */ 'a' : 'b' });", "frozen-choice"],
])("no fix is offered where CEL would mean something else, or a comment be lost: %s", async (body, name) => {
  const [finding] = await expectIn(body, `structure/${name}`);
  expect(finding.fixes).toEqual([]);
});

test.each([
  ["{ app: 'a', «'kro.run/owned'»: 'true' }", "labels: { app: 'a' }"],
  ["{ «'kro.run/owned'»: 'true', app: 'a' }", "labels: { app: 'a' }"],
])("removing a label from %s leaves no stray comma", (labels, becomes) =>
  expectIn(`configMap({ id: 'c', metadata: { name: 'c', labels: ${labels} } });`, {
    rule: "ownership/reserved-prefix",
    becomes,
  }),
);
