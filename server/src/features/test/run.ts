import { isDeepStrictEqual } from "node:util";
import { FileError } from "../../host/errors";
import { shownPath } from "../../host/paths";
import type { Rendering } from "../../kro/render";
import { type Data, exactValue } from "../../kro/render/data";
import type { Secrecy } from "../../kro/render/output";
import type { Workspace } from "../../project/workspace";
import { applyEdits } from "../../text/edit";
import { UserError } from "../../text/user-error";
import { nodeAt } from "../../yaml/tree";
import { check } from "../check/file";
import { renderScenario } from "../render/scenario";
import { actualSections, matches } from "./compare";
import { type CaseFile, readCaseFile, scenarioOf, type TestCase } from "./file";
import { updateEdit } from "./update";

export type CaseResult = { readonly testCase: TestCase } & (
  | { readonly rendering: Rendering; readonly actual: Data; readonly passed: boolean }
  | { readonly rendering?: undefined; readonly errors: readonly string[]; readonly passed: false }
);

export async function runCases(workspace: Workspace, file: CaseFile): Promise<CaseResult[]> {
  const analysis = await check(workspace, file.rgd, workspace.documents.requireText(file.rgd));
  return file.cases.map((testCase) => {
    try {
      const { rendering, errors } = renderScenario(file.rgd, analysis, scenarioOf(workspace, file, testCase));
      if (!rendering) return { testCase, errors, passed: false };
      const actual = actualSections(rendering, testCase.expected);
      return { testCase, rendering, actual, passed: matches(testCase.expected, actual) };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { testCase, errors: [error.message], passed: false };
    }
  });
}

/** Changing an anchored value changes its aliases too, which a later round then writes out. */
const MOST_ROUNDS = 4;

/** The file's text with the expectations of every case that renders brought up to date. */
export function updatedText(file: CaseFile, results: readonly CaseResult[], secrecy: Secrecy): string {
  let current = file;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const stale = current.cases.flatMap((testCase, at) => {
      const rendering = results[at]?.rendering;
      const actual = rendering && actualSections(rendering, testCase.expected);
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
  cases.map(({ node }) => ["name", "instance", "observed"].map((key) => exactValue(nodeAt(node, key))));
