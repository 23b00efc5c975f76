import { expect, test } from "vitest";
import { checkJson } from "../support/cli";
import { SHARED } from "../support/files";

test("what TypeKro really rendered is explained", async () => {
  const { findings } = await checkJson(SHARED, ["corpus/typekro-rendered", "cases/typekro"]);
  const filesWith = (prefix, under) => [
    ...new Set(
      findings
        .filter(({ rule, path }) => rule.startsWith(prefix) && path.startsWith(under) && path.endsWith(".yaml"))
        .map(({ path }) => path.split("/")[2]),
    ),
  ];
  expect(filesWith("structure/enumerated-map", "corpus")).toHaveLength(4);
  expect(findings.filter(({ message }) => message.includes("`deploymentPostgresDb`"))[0].rule).toBe(
    "reference/unknown-resource",
  );
  expect(filesWith("hoisted/", "")).toEqual(["nested-composition-namespace-name"]);
  expect(filesWith("ownership/", "cases")).toEqual([
    "applyset-label-in-shared-module",
    "owned-label-set-by-hand",
    "selector-copies-live-label-map",
    "service-selects-on-node-id",
    "valkey-beside-service",
  ]);
});
