import { describe, test } from "vitest";
import { expectClean, expectFindings } from "../support/findings";
import { configMap, graph, resource, service } from "./support";

const labelled = (labels) => graph(configMap("", { metadata: labels }));
const job = (labels, id = "it") =>
  resource(
    "batch/v1",
    "Job",
    `spec:\n  template:\n    metadata:\n      labels: ${labels}\n    spec: { restartPolicy: Never, containers: [{ name: a, image: a }] }`,
    { id },
  );

test.each([
  ["labels: { «kro.run/owned»: a }", "reserved-prefix", "error", "refuses"],
  ["annotations: { «kro.run/note»: a }", "reserved-prefix", "warning", "from 0.9.4 on it refuses"],
  ["labels:\n  «applyset.kubernetes.io/part-of»: a # why", "hand-set-label", "warning", "prune"],
  ["labels: { «applyset.kubernetes.io/id»: a }", "hand-set-label", "warning", "parent"],
  [
    'labels: \'${schema.spec.tags.merge({"a": "b", «"kro.run/node-id"»: "c"})}\'',
    "hand-set-label",
    "warning",
    "overwritten",
  ],
  ["labels: ${«schema.metadata.labels»}", "copied-labels", "warning", "the instance's live labels"],
])("%j", (labels, rule, severity, message) =>
  expectFindings(labelled(labels), [{ rule: `ownership/${rule}`, severity, message }]),
);

test("a pod template is not kro's to stamp", () =>
  expectFindings(graph(job("{ «kro.run/kro-version»: a }")), [
    { rule: "ownership/hand-set-label", message: "upgrade" },
  ]));

test.each([
  service("clusterIP: None\nselector: { app: a, «kro.run/kro-version»: a }"),
  resource("policy/v1", "PodDisruptionBudget", "spec: { selector: { matchLabels: { «kro.run/owned»: a } } }"),
  resource(
    "policy/v1",
    "PodDisruptionBudget",
    "spec: { selector: { matchExpressions: [{ key: «kro.run/node-id», operator: Exists }] } }",
  ),
])("a selector: %#", (text) => expectFindings(graph(text), ["ownership/selected-label"]));

test("a copied map gives way to the labels of the Pods", () =>
  expectFindings(
    graph(job("{ app: shop }", "work") + service("clusterIP: None\nselector: ${«work.metadata.labels»}")),
    [{ rule: "ownership/copied-labels", becomes: 'selector: {"app":"shop"}' }],
  ));

test.each([
  labelled("labels: { app.kubernetes.io/managed-by: kro }"),
  labelled("labels: { app: '${web.metadata.labels.app}' }"),
  graph(configMap("key: kro.run/owned")),
  graph(job("{ app: shop }", "work") + service("clusterIP: None\nselector: ${work.spec.template.metadata.labels}")),
  graph(
    "- id: all\n  externalRef: { apiVersion: v1, kind: Pod, metadata: { selector: { matchLabels: { kro.run/owned: a } } } }",
  ),
])("a near miss: %#", (text) => expectClean(text));

describe("an operator that copies labels", () => {
  const quiet = 'rules: { capability: "off" }\n';

  test("is known from the table", () =>
    expectFindings(
      graph(resource("hyperspike.io/v1", "«Valkey»")),
      [{ rule: "ownership/label-copying-operator", message: "Service" }],
      {
        files: { "kro-analyzer.yaml": quiet },
      },
    ));

  test("or from the configuration, and matters only beside a kind that it creates", async () => {
    const files = (kind) => ({
      "kro-analyzer.yaml": `${quiet}labelCopyingOperators: [{ group: a.example, kind: Queue, creates: [${kind}] }]`,
    });
    await expectFindings(graph(resource("a.example/v1", "«Queue»")), ["ownership/label-copying-operator"], {
      files: files("Service"),
    });
    await expectClean(graph(resource("a.example/v1", "Queue")), { files: files("Secret") });
  });
});
