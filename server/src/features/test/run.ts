import { isDeepStrictEqual } from "node:util";
import { FileError } from "../../host/errors";
import { shownPath } from "../../host/paths";
import type { Rendering } from "../../kro/render";
import { type Data, exactValue } from "../../kro/render/data";
import { refusals } from "../../kro/render/instance";
import type { Secrecy } from "../../kro/render/output";
import { refusalText } from "../../kro/render/refusals";
import type { Workspace } from "../../project/workspace";
import { applyEdits } from "../../text/edit";
import { orMessage } from "../../text/user-error";
import { code } from "../../text/words";
import { nodeAt } from "../../yaml/tree";
import { check } from "../check/file";
import { requireValid } from "../open";
import { dataOf } from "../render/inputs";
import { renderScenario } from "../render/scenario";
import { type Mismatch, unmetAssertions } from "./assertions";
import { actualSections, matches } from "./compare";
import type { Coverage } from "./coverage";
import { type CaseFile, readCaseFile, scenarioOf, type TestCase } from "./file";
import { updateEdit } from "./update";

export type CaseResult = { readonly testCase: TestCase } & (
  | { readonly rendering: Rendering; readonly actual: Data; readonly unmet: readonly Mismatch[] }
  // With no errors, the instance was refused as expected.
  | { readonly rendering?: undefined; readonly errors: readonly string[] }
);

export interface CaseOptions {
  /** Which cases to run, by name. By default all. */
  readonly selects?: (name: string) => boolean;
  readonly showSecrets?: boolean;
  /** Gathers what the cases reach. */
  readonly coverage?: Coverage | undefined;
}

/** A result in the place of each case that is selected. */
export async function runCases(
  workspace: Workspace,
  file: CaseFile,
  { selects = () => true, showSecrets = false, coverage }: CaseOptions,
): Promise<(CaseResult | undefined)[]> {
  if (!file.cases.some(({ name }) => selects(name))) return [];
  requireValid(workspace.host, workspace.configuration(file.rgd));
  const analysis = await check(workspace, file.rgd, workspace.documents.requireText(file.rgd));
  if (analysis) coverage?.include(analysis);
  const run = (testCase: TestCase): CaseResult => {
    const scenario = scenarioOf(workspace, file, testCase);
    const { subject, rendering, errors } = renderScenario(file.rgd, analysis, scenario);
    if (!subject) return { testCase, errors };
    const { invalid } = testCase.expected;
    if (typeof invalid === "string") {
      const reasons = refusals(subject.graph, subject.instance).map(refusalText);
      if (reasons.some((reason) => reason.replaceAll("`", "").includes(invalid.replaceAll("`", ""))))
        return { testCase, errors: [] };
      const otherwise = rendering ? ["The API server would accept the instance."] : errors;
      return { testCase, errors: [`Expected a refusal that says ${code(invalid)}.`, ...otherwise] };
    }
    if (!rendering) return { testCase, errors };
    coverage?.trace(file.rgd, subject.graph, subject.instance, scenario.observed?.map(dataOf));
    const unmet = unmetAssertions(testCase, { ...subject, rendering, showSecrets });
    return { testCase, rendering, actual: actualSections(rendering, testCase), unmet };
  };
  return file.cases.map((testCase) => {
    const result = selects(testCase.name) ? orMessage(() => run(testCase)) : undefined;
    return typeof result === "string" ? { testCase, errors: [result] } : result;
  });
}

/** Changing an anchored value changes its aliases too, which a later round then writes out. */
const MOST_ROUNDS = 4;

/** The file's text with the expectations of every case that renders brought up to date. */
export function updatedText(file: CaseFile, results: readonly (CaseResult | undefined)[], secrecy: Secrecy): string {
  let current = file;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const stale = current.cases.flatMap((testCase, at) => {
      const rendering = results[at]?.rendering;
      const actual = rendering && actualSections(rendering, testCase);
      return !actual || matches(testCase.expected, actual) ? [] : { testCase, actual };
    });
    if (stale.length === 0) return current.text;
    const edits = stale.flatMap(({ testCase, actual }) => updateEdit(testCase, actual, secrecy) ?? []);
    const next = reread(file.path, applyEdits(current.text, edits));
    if (!next || !isDeepStrictEqual(inputsOf(next), inputsOf(file))) break;
    current = next;
  }
  throw new FileError(
    `${shownPath(file.path)} cannot be updated safely. Write each case as a block, and keep anchors out of \`expect\`.`,
  );
}

function reread(path: string, text: string): CaseFile | undefined {
  try {
    return readCaseFile(path, text);
  } catch (error) {
    if (error instanceof FileError) return undefined;
    throw error;
  }
}

const inputsOf = ({ cases }: CaseFile) =>
  cases.map(({ node }) => ["name", "instance", "graph", "observed"].map((key) => exactValue(nodeAt(node, key))));
