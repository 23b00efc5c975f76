import { join } from "node:path";
import { expect, test } from "vitest";
import { withSetting } from "../../server/src/features/configure";
import { Configuration } from "../../server/src/project/configuration";
import { holding } from "../rules/support";
import { analyse, unmark } from "../support/findings";

const at = (name) => join("/project", name);
const read = (text) => new Configuration(at("kro-analyzer.yaml"), text);

test.each([
  ["«crd»: []", "Did you mean `crds`?"],
  ["rules:\n  «graph/cylce»: off", "no rule or family `graph/cylce`. Did you mean `graph/cycle`?"],
  ["rules:\n  graph: «loud»", "`rules.graph` must be"],
  ["kroVersion: «0.10»", "such as 0.9.3"],
  ["featureGates: [«CELOmitFuncton»]", "such as CELOmitFunction"],
  ["overrides:\n  - «kroVersion»: 0.9.2", "`overrides[0].files` is missing"],
  ["overrides:\n  - files: [a]\n    «crds»: []", "no key `crds`"],
])("%j is refused", (marked, message) => {
  const { text, ranges } = unmark(marked);
  expect(read(text).problems).toMatchObject([{ range: ranges[0], message: expect.stringContaining(message) }]);
});

test.each(["", "# nothing yet\n", "rules:\n  graph: off\n", "rules:\ncrds:\n"])("%j is valid", (text) =>
  expect(read(text).problems).toEqual([]),
);

const LAYERED = `
kroVersion: 0.9.3 # production
rules: { reference/unknown-resource: warning }
overrides:
  - files: ["legacy/**/*.yaml"]
    kroVersion: 0.8.5
    rules: { reference: off }
`;

test("overrides apply by glob, and flags outrank them", async () => {
  const judge = async (name, options = {}) => {
    const { analysis } = await analyse(holding("${wbe.kind}", { spec: "a: string" }), {
      name,
      files: { "kro-analyzer.yaml": LAYERED },
      ...options,
    });
    return [analysis.kro.version, analysis.findings.map(({ severity }) => severity)];
  };
  expect(await judge("a.yaml")).toEqual(["0.9.3", ["warning"]]);
  expect(await judge("legacy/x/a.yaml")).toEqual(["0.8.5", []]);
  expect(await judge("legacy/x/a.yaml", { kroVersion: "0.9.1" })).toEqual(["0.9.1", []]);
});

test("a version is set where it takes effect, and comments stay", () => {
  const offer = { kind: "kro-version", version: "0.9.2" };
  expect(withSetting(undefined, at("a.yaml"), offer)).toBe("kroVersion: 0.9.2\n");
  expect(withSetting(read(LAYERED), at("a.yaml"), offer)).toContain("kroVersion: 0.9.2 # production");
  expect(withSetting(read(LAYERED), at("legacy/a.yaml"), offer)).toMatch(
    /0\.9\.3 # production.* {4}kroVersion: 0\.9\.2/s,
  );
});
