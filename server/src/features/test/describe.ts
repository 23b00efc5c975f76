import type { Data } from "../../kro/render/data";
import type { Range } from "../../text/range";
import { entryAt, headOf } from "../../yaml/tree";
import { sayAt } from "../render/inputs";
import type { Mismatch } from "./assertions";
import { matches } from "./compare";
import { differences } from "./diff";
import type { CaseFile, TestCase } from "./file";
import { SECTIONS } from "./format";
import type { CaseResult } from "./run";

export type Verdict = "passed" | "updated" | "failed";

interface Options {
  readonly update: boolean;
  readonly showSecrets: boolean;
  /** The errors that earlier cases printed. All the cases of a broken RGD have the same. */
  readonly said: Set<string>;
}

export interface CaseOutcome {
  readonly verdict: Verdict;
  readonly name: string;
  /** The case's place and name. */
  readonly title: string;
  /** Each thing that does not hold, where the case file expects it. */
  readonly mismatches: readonly Mismatch[];
  /** What may explain them. */
  readonly remarks: readonly string[];
  /** Both, as lines of a report. */
  readonly details: readonly string[];
}

export function describeCase({ path, text }: CaseFile, result: CaseResult, options: Options): CaseOutcome {
  const { testCase } = result;
  const { node, name, expected } = testCase;
  const outcome = (verdict: Verdict, mismatches: Mismatch[], remarks: string[], details: string[]) => ({
    verdict,
    name,
    title: sayAt(path, text, node, name),
    mismatches,
    remarks,
    details,
  });
  const passed = outcome("passed", [], [], []);
  if (!result.rendering) {
    if (result.errors.length === 0) return passed;
    const errors = result.errors.join("\n");
    const lines = errors.split("\n");
    const details = options.said.has(errors) ? ["The same errors as above."] : lines;
    options.said.add(errors);
    return outcome("failed", [{ range: placeOf(testCase, "invalid"), lines }], [], details);
  }
  const { rendering, actual, unmet } = result;
  if (unmet.length === 0 && matches(expected, actual)) return passed;
  const reasons = (["failed", "refused", "waiting", "skipped"] as const).flatMap((state) => {
    const foreseen = [expected[state]].flat();
    return rendering[state]
      .filter(({ id }) => !foreseen.includes(id))
      .map(({ id, reason }) => `${id} ${state}: ${reason}`);
  });
  if (Object.keys(expected).length === 0) {
    if (options.update) return outcome("updated", [], reasons, reasons);
    const lines = ["It expects nothing yet. `--update` writes what is rendered."];
    return outcome("failed", [{ range: placeOf(testCase), lines }], [], lines);
  }
  const stale = SECTIONS.flatMap((section) => {
    const only = (sections: Data) => (section in sections ? { [section]: sections[section] } : {});
    const lines = differences(only(expected), only(actual), options.showSecrets);
    return lines.length > 0 ? { range: placeOf(testCase, section), lines } : [];
  });
  const remarks = [...reasons, ...rendering.notes.map((note) => `Note: ${note}`)];
  const details = [
    ...stale.flatMap(({ lines }) => lines),
    ...unmet.flatMap(({ range, lines: [first = "", ...rest] }) => [sayAt(path, text, range, first), ...rest]),
    ...remarks,
  ];
  return outcome(options.update && unmet.length === 0 ? "updated" : "failed", [...stale, ...unmet], remarks, details);
}

/** A key of `expect`, or the case's name if that key is not written. */
const placeOf = ({ node }: TestCase, key = ""): Range =>
  (entryAt(node, "expect", key) ?? entryAt(node, "name"))?.key ?? headOf(node);
