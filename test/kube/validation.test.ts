import { expect, test } from "vitest";
import { Computed, PartialText, surelyDiffer, UNKNOWN_VALUE } from "../../server/src/kube/validation/unknown";
import { pathText } from "../../server/src/yaml/tree";
import { seeded } from "../support/random";
import { mutationsOf, refusalsFor, SAMPLES } from "./samples";

const sampleOf = (kind) => structuredClone(SAMPLES.find((each) => each.kind === kind));

function edited(kind, path, value) {
  const object = sampleOf(kind);
  const steps = path.split(".");
  steps.slice(0, -1).reduce((holder, step) => holder[step], object)[steps.at(-1)] = value;
  return refusalsFor(object).map((refusal) => `${refusal.cause} ${pathText(refusal.path)}`);
}

const partly = (text) => new PartialText(text.split("$"), Array(text.split("$").length - 1).fill("x"));

test.each([
  ["Gadget", "spec.size", 3n, "value spec.size"],
  ["Gadget", "spec.size", 6, "rule spec"],
  ["Gadget", "spec.source", null, "type spec.source"],
  ["Gadget", "spec.source.oci", "a", "conflict spec.source"],
  ["Gadget", "spec.source.oci", UNKNOWN_VALUE, undefined],
  ["Gadget", "spec.code", partly("$abcdefghi"), "value spec.code"],
  ["Gadget", "spec.tier", partly("$all"), undefined],
  ["Gadget", "spec.tags", [new Computed("x"), new Computed("x")], "repeated spec.tags[1]"],
  ["Namespace", "metadata.name", partly("$_Bad"), "value metadata.name"],
  ["Namespace", "metadata.name", partly(`$${"a".repeat(63)}`), undefined],
  ["Namespace", "metadata.name", partly(`$${"a".repeat(64)}`), "value metadata.name"],
  ["Ingress", "spec.ingressClassName", "", "value spec.ingressClassName"],
  ["PersistentVolumeClaim", "spec.storageClassName", "", undefined],
  ["ConfigMap", "data.timeZone", "", undefined],
  ["CronJob", "spec.schedule", "0 24 * * *", "value spec.schedule"],
  ["PersistentVolumeClaim", "spec.resources.requests.storage", partly("$GB"), "value spec.resources.requests.storage"],
  ["PersistentVolumeClaim", "spec.resources.requests.storage", partly("$Gi"), undefined],
  ["ReplicaSet", "spec.selector.matchLabels.app", partly("$-db"), "conflict spec.template.metadata.labels.app"],
  ["ReplicaSet", "spec.selector.matchLabels.app", new Computed("x"), undefined],
  ["ReplicaSet", "spec.template.metadata.labels.app", "a b", "value spec.template.metadata.labels.app"],
])("%s with another %s: %#", (kind, path, value, expected) =>
  expect(edited(kind, path, value)).toEqual(expected ? [expected] : []),
);

test("a CEL rule is run unless it reads what is unknown", () => {
  const gadget = sampleOf("Gadget");
  const causes = (spec) => refusalsFor({ ...gadget, spec: { ...gadget.spec, ...spec } }).map(({ cause }) => cause);
  expect(causes({ size: 6, code: UNKNOWN_VALUE })).toEqual(["rule"]);
  expect(causes({ size: 6, most: UNKNOWN_VALUE })).toEqual([]);
});

test("a valid object stays valid whichever parts of it are unknown", () => {
  const random = seeded(1);
  const blurred = (value) => {
    if (random.below(8) === 0) return UNKNOWN_VALUE;
    if (typeof value === "string" && random.below(4) === 0) {
      const cut = random.below(value.length + 1);
      return new PartialText([value.slice(0, cut), value.slice(cut + random.below(4))]);
    }
    if (typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map(blurred);
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, blurred(member)]));
  };
  for (const { apiVersion, kind, ...rest } of SAMPLES) {
    expect(refusalsFor({ apiVersion, kind, ...rest })).toEqual([]);
    for (let round = 0; round < 40; round++) {
      const parts = Object.entries(rest).map(([key, part]) => [key, blurred(part)]);
      expect(refusalsFor({ apiVersion, kind, ...Object.fromEntries(parts) })).toEqual([]);
    }
  }
});

test("the same expression with other text after it gives another string", () => {
  expect(surelyDiffer(new Computed("x"), partly("$-db"))).toBe(true);
  expect(surelyDiffer(new Computed("y"), partly("$-db"))).toBe(false);
});

test("no message quotes a Secret's value", () => {
  const said = mutationsOf(sampleOf("Secret")).flatMap(({ value }) => refusalsFor(value).map(({ message }) => message));
  expect(said).toContain("must be base64");
  expect(said.join()).not.toMatch(/Bad_Name|YQ==/);
});
