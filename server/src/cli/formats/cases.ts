import { sayAt } from "../../features/render/inputs";
import { differences } from "../../features/test/diff";
import type { CaseFile } from "../../features/test/file";
import type { CaseResult } from "../../features/test/run";
import { printable } from "../terminal";
import { colors } from "./pretty";

const LABELS = { passed: colors.green("pass"), updated: colors.yellow("updated"), failed: colors.red("FAIL") };

export type Verdict = keyof typeof LABELS;

interface Options {
  readonly showSecrets: boolean;
  /** The errors that earlier cases printed. All the cases of a broken RGD have the same. */
  readonly said: Set<string>;
}

export function describeCase({ path, text }: CaseFile, result: CaseResult, verdict: Verdict, options: Options): string {
  const { node, name } = result.testCase;
  const head = `${LABELS[verdict]} ${printable(sayAt(path, text, node, name))}\n`;
  const lines = result.passed ? [] : details(result, verdict, options);
  return head + lines.map((line) => `  ${painted(printable(line))}\n`).join("");
}

function details(result: CaseResult, verdict: Verdict, { showSecrets, said }: Options): string[] {
  if (!result.rendering) {
    const errors = result.errors.join("\n");
    const repeated = said.has(errors);
    said.add(errors);
    return repeated ? ["The same errors as above."] : errors.split("\n");
  }
  const { rendering, actual, testCase } = result;
  const reasons = (["failed", "waiting", "skipped"] as const).flatMap((state) => {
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

function painted(line: string): string {
  if (line.startsWith("@@")) return colors.bold(line);
  if (line.startsWith("-")) return colors.red(line);
  return line.startsWith("+") ? colors.green(line) : line;
}
