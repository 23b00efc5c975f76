import { describe, expect, test } from "vitest";
import { choose } from "../../server/src/terraform/choose";
import { readState } from "../../server/src/terraform/state";
import { configMap, fixture, stateOf } from "./support";

const recorded = readState(fixture("recorded/terraform.tfstate"));
const addresses = (instances) => instances.map(({ address }) => address);

describe("reading", () => {
  test("a state file and `show -json` give the same instances", () => {
    const shown = readState(fixture("recorded/show.json"));
    expect(shown).toEqual(recorded.map((instance) => ({ ...instance, provider: undefined })));
    expect(recorded).toHaveLength(10);
    expect(recorded.find(({ name }) => name === "secret").sensitive).toEqual([["data", "greeting"]]);
    expect(recorded.find(({ name }) => name === "config").manifest.data).toMatchObject({ type: "a", value: "b" });
  });

  test("a deposed object is no instance, and an empty state has none", () => {
    expect(stateOf({ name: "a", deposed: "00000001" })).toEqual([]);
    expect(readState('{"format_version":"1.0"}')).toEqual([]);
  });

  test.each([
    ['{"password": hunter2}', "not valid JSON"],
    ['{"version":3,"backend":{}}', "terraform state pull"],
    ['{"format_version":"1.2","planned_values":{}}', "This is a plan"],
    ['{"encrypted_data":"hunter2"}', "encrypted"],
    ['{"version":4,"resources":"hunter2"}', "at `resources`"],
    ['{"version":4,"resources":[{"mode":"managed","type":"a","name":"hunter2 {","instances":[]}]}', "resources.0.name"],
    ["null", "neither"],
  ])("%s is refused without being quoted", (text, reason) => {
    expect(() => readState(text)).toThrow(reason);
    expect(() => readState(text)).not.toThrow("hunter2");
  });
});

describe("choosing", () => {
  test("other types are skipped, and data sources are ignored", () => {
    const { chosen, skipped } = choose(recorded, {});
    expect(chosen).toHaveLength(9);
    expect(addresses(skipped)).toEqual(["kubernetes_config_map_v1.typed"]);
  });

  test.each([
    [{ only: ["kubernetes_manifest.shard"] }, ["shard", "shard"]],
    [{ only: ["module.tenant"] }, ["widget"]],
    [{ only: ['module.tenant["blue"]'] }, ["widget"]],
    [{ only: ["module.tenant.kubernetes_manifest.widget"] }, ["widget"]],
    [{ only: ['kubernetes_manifest.role["read"]', 'kubernetes_manifest.role["team.a/ops"]'] }, ["role", "role"]],
    [{ only: ["kubernetes_manifest.web", "module.tenant"], except: ["module.tenant"] }, ["web"]],
  ])("%j", (selection, names) => {
    expect(choose(recorded, selection).chosen.map(({ name }) => name)).toEqual(names);
  });

  test("an address must match whole names", () => {
    expect(() => choose(recorded, { only: ["kubernetes_manifest.we"] })).toThrow(
      "Did you mean `kubernetes_manifest.web`?",
    );
  });

  test("some instances of a block, or of a module, are refused", () => {
    expect(() => choose(recorded, { only: ["kubernetes_manifest.shard[0]"] })).toThrow(
      /kubernetes_manifest.shard\[1\] is not.*takes no instance keys/,
    );
    const modules = stateOf({ name: "a", module: 'module.m["x].y"]' }, { name: "a", module: 'module.m["z"]' });
    expect(() => choose(modules, { except: ['module.m["z"]'] })).toThrow("instances of module.m.kubernetes_manifest.a");
  });

  const crd = (description) => ({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "a.example.com" },
    spec: { description },
  });

  test.each([
    [{ sensitive: [[]] }, "sensitive"],
    [{ sensitive: [["metadata", "name"]] }, "sensitive"],
    [{ manifest: null }, "terraform apply"],
    [{ manifest: configMap("a", { size: 2 ** 60 }) }, "too large"],
    [{ manifest: crd("Use ${var}") }, "does not allow in a CRD"],
  ])("%j stays, and holds back the rest of its block", (resource, reason) => {
    const state = stateOf({ name: "a", key: 0, ...resource }, { name: "a", key: 1 }, { name: "b", manifest: crd("$") });
    const { chosen, skipped } = choose(state, {});
    expect(addresses(chosen)).toEqual(["kubernetes_manifest.b"]);
    expect(skipped.map((each) => each.reason)).toEqual([
      expect.stringContaining(reason),
      "it can only leave together with kubernetes_manifest.a[0]",
    ]);
  });
});
