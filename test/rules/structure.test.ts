import { expect, test } from "vitest";
import { analyse, expectClean, expectFindings } from "../support/findings";
import { configMap, graph, holding } from "./support";

const rendered = { rendered: true };
const when = (condition) => graph(configMap("", { before: `includeWhen:\n  - ${condition}` }), rendered);

test.each([
  ["«__KUBERNETES_REF___schema___spec.name__».example", "leaked-marker", "warning"],
  ["app-«__kubernetes_re»", "leaked-marker", "warning"],
  ["«X19LVUJFUk5FVEVTX1JFRl8=»", "leaked-marker", "warning"],
  ["«NaN»Mi", "not-a-number", "warning"],
  ["${schema.spec.zones.«$item».name}", "collapsed-loop", "error"],
])("%s", (value, rule, severity) =>
  expectFindings(holding(value, rendered), [{ rule: `structure/${rule}`, severity, message: "composition" }]),
);

test.each([
  ['${schema.spec.name «===» "a"}', "pasted-javascript"],
  ["${schema.spec.zones.some((z) «=>» z)}", "pasted-javascript"],
  ['${schema.spec.zones.«includes»("a")}', "pasted-javascript"],
  ["${«isProduction»(schema.spec)}", "pasted-javascript"],
  ["${schema.spec.name != «undefined»}", "pasted-javascript"],
  ["«${false}»", "frozen-condition"],
  ["${«has(schema.spec.flag)»}", "presence-test"],
])("the condition %s", (condition, rule) => expectFindings(when(condition), [`structure/${rule}`]));

test("an enumerated map is one finding, though its placeholder shows twice", () =>
  expectFindings(graph(configMap("«__typekroSchemaKey»: ${schema.spec.tags.__typekroSchemaKey}"), rendered), [
    "structure/enumerated-map",
  ]));

test.each([
  holding("NaN"),
  holding("isNaN", rendered),
  holding('${"a => b"}', rendered),
  when("${has(schema.spec.name)}"),
  graph(configMap("", { metadata: "labels: {}" })),
])("a near miss: %#", (text) => expectClean(text));

test("an expression in a key becomes a map built in CEL", () =>
  expectFindings(graph(configMap("«${schema.spec.name}».conf: it's ${web.kind}\nplain: text")), [
    {
      rule: "structure/expression-in-key",
      becomes: `'\${{schema.spec.name + ".conf": "it''s " + web.kind, "plain": "text"}}'`,
    },
  ]));

test.each([
  ["${wbe.kind}", rendered, 1],
  ["NaNMi", rendered, 1],
  ["${wbe.kind}", {}, 0],
])("a finding in %s points to the composition once, if there is one", async (value, options, times) => {
  const [{ message }] = (await analyse(holding(value, options))).analysis.findings;
  expect(message.match(/cure belongs in the composition/g) ?? []).toHaveLength(times);
});
