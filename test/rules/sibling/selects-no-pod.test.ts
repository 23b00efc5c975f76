import { test } from "vitest";
import { expectClean, expectFindings } from "../../support/findings";
import { app, object } from "../runtime-support";
import { deployment, NAME, service } from "../workloads";

const RULE = "sibling/selects-no-pod";

test("a value that nearly matches", () =>
  expectFindings(app({}, [deployment(), service({ app: `«${NAME}-web»` })]), [RULE]));

test("a key that the Pods lack", () =>
  expectFindings(app({}, [deployment(), service({ app: NAME, "«tier»": "web" })]), [
    { rule: RULE, message: "no label `tier`" },
  ]));

test.each([
  [{ app: "legacy" }],
  [{ app: "${web.spec.template.metadata.labels.app}" }],
  [{ app: NAME, "pod-template-hash": "a" }],
  ["${web.spec.selector.matchLabels}"],
  [undefined],
])("the selector %j", (selector) => expectClean(app({}, [deployment(), service(selector)])));

test("an operator may make the Pods", () => {
  const database = object("db", "example.com/v1", "«Database»");
  return expectFindings(app({}, [deployment(), database, service({ app: `${NAME}-db` })]), ["capability/no-schema"]);
});

test("a spec field matches the instance's name only by chance", async () => {
  const graph = (selected, label) =>
    app({ name: "string | required=true immutable=true" }, [
      deployment({ labels: { app: label } }),
      service({ app: selected }),
    ]);
  await expectFindings(graph("«${schema.spec.name}»", NAME), [{ rule: RULE, message: "unless an instance" }]);
  await expectClean(graph("${schema.spec.name}", "${schema.spec.name}"));
});
