import { describe, expect, test } from "vitest";
import { analyse, expectClean, expectFindings, strict } from "../support/findings";
import { app, configMap, pod, when } from "./runtime-support";

describe("runtime/constant-condition", () => {
  const rule = "runtime/constant-condition";
  const spec = {
    env: "string | default=dev enum=dev,prod",
    name: "string | required=true",
    size: "integer | default=1 minimum=1",
  };
  const including = (...tests) => app(spec, [configMap("it", "x", when(...tests))]);
  const awaiting = (apiVersion, kind, test) =>
    app({}, [{ id: "it", readyWhen: [`\${${test}}`], externalRef: { apiVersion, kind, metadata: { name: "it" } } }]);

  test.each([
    ['schema.spec.env == «"production"»', "kro never creates `it`", '== "prod"'],
    ['schema.spec.env in [«"Prod"»]', "Did you mean `prod`?", '"prod"]'],
    ['«schema.spec.name != "a" || schema.spec.name != "b"»', "never false", '"a" && '],
    ['«schema.spec.name == "a" && schema.spec.name == "b"»', "never true", '"a" || '],
    ["«schema.spec.size > 0»", "at least 1", undefined],
    ["«size(schema.spec.name) >= 0»", "at least 0", ") > 0"],
  ])("%s", (test, message, becomes) => expectFindings(including(test), [{ rule, message, becomes }]));

  test("entries that exclude each other", () =>
    expectFindings(including("schema.spec.size > 5", "«schema.spec.size < 3»"), [rule]));

  test.each(["true", "schema.spec.size > 1 && schema.spec.size < 3", 'schema.spec.env != "" && schema.spec.size > 1'])(
    "%s may be meant",
    (test) => expectClean(including(test)),
  );

  test.each([
    ["v1", "Pod", 'it.status.phase == «"Ready"»'],
    ["apps/v1", "Deployment", 'it.status.conditions.exists(c, c.status == «"true"»)'],
    ["batch/v1", "Job", '«"Completed"» in it.status.conditions.map(c, c.type)'],
    ["apps/v1", "Deployment", "«it.status.?readyReplicas.orValue(0) >= 0»"],
  ])("%s %s: %s", (...args) => expectFindings(awaiting(...args), [rule]));

  test("a nested RGD's state", () => {
    const files = { "child.yaml": app({}, [configMap("a", "x")], { apiVersion: "v1", kind: "Child" }) };
    const text = awaiting("kro.run/v1", "Child", 'it.status.state == «"Active"»');
    return expectFindings(text, [{ rule, becomes: '"ACTIVE"' }], { files });
  });
});

test("runtime/ungrouped-ternary needs text that makes the meaning plain", async () => {
  const holding = (value) => app({ tls: "boolean | default=true" }, [configMap("it", `\${${value}}`)]);
  await expectFindings(holding('«schema.spec.tls ? "a-" : "b-" + schema.metadata.name»'), [
    { rule: "runtime/ungrouped-ternary", becomes: '"b-") + ' },
  ]);
  await expectClean(holding('schema.spec.tls ? "shared" : "own-" + schema.metadata.name'));
});

describe("structure/unused-field", () => {
  const text = "string | default=x";
  const unread = async (value, schema = {}, size = text) => {
    const { findings } = await analyse(strict(app({ db: { name: text, size } }, [configMap("it", value)], schema)));
    return findings.filter(({ rule }) => rule === "structure/unused-field").map(({ message }) => message.split("`")[1]);
  };

  test("the outermost unread field is named", async () => {
    expect(await unread("x")).toEqual(["db"]);
    expect(await unread("${schema.spec.db.name}")).toEqual(["db.size"]);
  });

  test("a field may be used in other ways", async () => {
    const additionalPrinterColumns = [{ name: "Size", type: "string", jsonPath: ".spec.db.size" }];
    expect(await unread("${schema.spec.db.name}", { additionalPrinterColumns })).toEqual([]);
    expect(await unread("${schema.spec.db.name}", {}, `string | validation="self != ''"`)).toEqual([]);
    expect(await unread("${json.marshal(schema.spec)}")).toEqual([]);
    expect(await unread("${1 +}")).toEqual([]);
  });
});

test("spaces round a marker's `=` are removed", () =>
  expectFindings(app({ a: 'string | default = «"x"»' }, [configMap("it", "x")]), [
    { rule: "schema/invalid-marker", becomes: 'default="x"' },
  ]));

test("an RGD with only metadata is a test's assertion", () =>
  expectFindings("apiVersion: kro.run/v1alpha1\nkind: «ResourceGraphDefinition»\nmetadata: { name: a }\n", [
    "yaml/fragment",
  ]));

test("a map literal for a struct is loosened, not turned into text", () => {
  const text = app({}, [pod({ securityContext: '${«{"runAsUser": 1}»}' })]);
  return expectFindings(text, [{ rule: "cel/result-type", becomes: "dyn(" }]);
});
