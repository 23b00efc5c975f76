import { Values } from "../../ide/values";
import { refusals } from "../../kro/render/instance";
import { refusalText } from "../../kro/render/refusals";
import type { FileAnalysis } from "../../project/analysis";
import type { Workspace } from "../../project/workspace";
import type { Range } from "../../text/range";
import { orMessage } from "../../text/user-error";
import { dataOf } from "../render/inputs";
import { findSources, type Source, scenarioAt } from "../render/preview";
import { subjectsOf } from "../render/scenario";

export interface Choice extends Source {
  readonly name: string;
}

/** The values for a chosen instance or case, or why there are none. */
export interface Chosen {
  readonly name: string;
  readonly values?: Values;
  readonly problem?: string;
}

/** Unlike a preview, it goes on past the RGD's errors: the expressions that have none still have values. */
export function valuesFor(workspace: Workspace, analysis: FileAnalysis, choice: Choice): Chosen {
  const sources = findSources(workspace, analysis, [choice.path]);
  // It is followed by its name when others are added around it, and by its place when it is renamed.
  const namesakes = sources.filter(({ name }) => name === choice.name);
  const source =
    namesakes.find(({ index }) => index === choice.index) ?? namesakes[0] ?? sources[choice.index] ?? choice;
  const { name } = source;
  const scenario = orMessage(() => scenarioAt(workspace, analysis, source));
  if (typeof scenario === "string") return { name, problem: scenario };
  const [subject] = subjectsOf(analysis, scenario);
  if (!subject) return { name, problem: "It is not an instance of this RGD." };
  const [refusal] = refusals(subject.graph, subject.instance);
  if (refusal) return { name, problem: refusalText(refusal) };
  return { name, values: new Values(subject.graph, subject.instance, scenario.observed?.map(dataOf)) };
}

export const skippedRanges = (values: Values): Range[] =>
  values.graph.source.resources.filter((each) => values.stateOf(each)?.state === "skipped").map(({ node }) => node);
