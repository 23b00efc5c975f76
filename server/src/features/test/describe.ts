import { sayAt } from "../render/inputs";
import { differences } from "./diff";
import type { CaseFile } from "./file";
import type { CaseResult } from "./run";

export type Verdict = "passed" | "updated" | "failed";

interface Options {
  readonly showSecrets: boolean;
  /** The errors that earlier cases printed. All the cases of a broken RGD have the same. */
  readonly said: Set<string>;
}

export interface CaseOutcome {
  readonly verdict: Verdict;
  /** The case's place and name. */
  readonly title: string;
  readonly details: readonly string[];
}

export function describeCase(
  { path, text }: CaseFile,
  result: CaseResult,
  verdict: Verdict,
  options: Options,
): CaseOutcome {
  const { node, name } = result.testCase;
  return {
    verdict,
    title: sayAt(path, text, node, name),
    details: result.passed ? [] : details(result, verdict, options),
  };
}

function details(result: CaseResult, verdict: Verdict, { showSecrets, said }: Options): string[] {
  if (!result.rendering) {
    const errors = result.errors.join("\n");
    const repeated = said.has(errors);
    said.add(errors);
    return repeated ? ["The same errors as above."] : errors.split("\n");
  }
  const { rendering, actual, testCase } = result;
  const reasons = (["failed", "refused", "waiting", "skipped"] as const).flatMap((state) => {
    const foreseen = [testCase.expected[state]].flat();
    return rendering[state]
      .filter(({ id }) => !foreseen.includes(id))
      .map(({ id, reason }) => `${id} ${state}: ${reason}`);
  });
  const blank = Object.keys(testCase.expected).length === 0;
  if (blank) return verdict === "failed" ? ["It expects nothing yet. `--update` writes what is rendered."] : reasons;
  const notes = rendering.notes.map((note) => `Note: ${note}`);
  return [...differences(testCase.expected, actual, showSecrets), ...reasons, ...notes];
}
