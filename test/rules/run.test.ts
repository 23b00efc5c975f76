import { describe, expect, test } from "vitest";
import { runRules, toFindings } from "../../server/src/rules/engine/run";
import { applyEdits } from "../../server/src/text/edit";
import { suppressionEdit } from "../../server/src/text/suppression";
import { analyse, expectClean, expectFindings } from "../support/findings";
import { configMap, graph, holding } from "./support";

test("a rule that throws is reported, and the others still run", () => {
  const range = { start: 0, end: 1 };
  const rule = (id, file) => ({ id, severity: "error", summary: "", check: { file } });
  const rules = [rule("a/broken", () => JSON.parse("{")), rule("a/sound", () => [{ range, message: "found" }])];
  const inputs = { severities: {} };
  const findings = toFindings(runRules(rules, "file", {}, inputs, range), inputs);
  expect(findings.map((finding) => finding.rule)).toEqual(["internal/error", "a/sound"]);
  expect(findings[0].message).toContain("a/broken");
});

describe("suppression", () => {
  test.each([
    "a: ${wbe.kind} # kro-analyzer-ignore reference/unknown-resource: added later",
    "# kro-analyzer-ignore cel, reference: added later\n# another comment\na: ${wbe.kind}",
    "# kro-analyzer-ignore reference: added later\na: |\n  text\n  ${wbe.kind}",
    "a: ${wbe.kind}\n# kro-analyzer-ignore-file reference: added later",
  ])("%j", (data) => expectClean(graph(configMap(data))));

  test.each([
    "# kro-analyzer-ignore cel: another family\na: ${«wbe».kind}",
    "# kro-analyzer-ignore ref: part of a name\na: ${«wbe».kind}",
    "b: c # kro-analyzer-ignore reference: its own line only\na: ${«wbe».kind}",
    "a: |\n  # kro-analyzer-ignore-file reference: text, not a comment\n  ${«wbe».kind}",
  ])("%j suppresses nothing", (data) => expectFindings(graph(configMap(data)), ["reference/unknown-resource"]));

  test.each(["${wbe.kind}", "| # note\n  text\n  ${wbe.kind}", '"text\n  ${wbe.kind}"'])(
    "the comment for %j goes outside the value",
    async (value) => {
      const { analysis, findings } = await analyse(holding(value));
      for (const scope of ["line", "file"]) {
        await expectClean(
          applyEdits(analysis.text, [suppressionEdit(findings[0], analysis.text, analysis.comments, scope)]),
        );
      }
    },
  );
});
