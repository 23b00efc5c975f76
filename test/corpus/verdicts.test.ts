import { expect, test } from "vitest";
import { checkJson } from "../support/cli";
import { expectScore, SHARED, sample } from "./support";

test.each([["rgd"], ["reported"]])("we give kro's verdict on %s", (set) => expectScore(set));

test("we give kro's verdict on real RGDs", () => expectScore("corpus", ...sample(/\/|^(apisix|caddy|cnpg)/)));

test("we give kro's verdict on mutants", () => expectScore("mutants", ...sample(/\.yaml:\d*[01] /)));

test("we give each version's verdict", () =>
  expectScore("versions", ...sample(/^(accepted|cel|graph|schema|template|valid)-/)));

test("every fault in the compositions is found, and nothing in the clean ones", () => expectScore("typekro"));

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
