import type { FileAnalysis } from "../project/analysis";
import type { Workspace } from "../project/workspace";
import { applyEdits } from "../text/edit";
import type { Finding } from "../text/finding";
import { safeEdits } from "../text/safe-edits";
import { analyze } from "./check/file";

// One fix can uncover another, or stand in its way.
const MOST_PASSES = 10;

interface Outcome {
  readonly analysis: FileAnalysis;
  readonly fixed: number;
}

/** Applies fixes until none is left that brings no new error. The file and the workspace stay as they were. */
export function fixAll(workspace: Workspace, original: FileAnalysis, unsafe = false): { text: string; fixed: number } {
  const { path } = original;
  const unsaved = workspace.documents.isOpen(path) ? original.text : undefined;
  const fixable = ({ analysis }: Outcome) => analysis.findings.filter((each) => safeEdits([each], unsafe).fixed > 0);

  function apply(from: Outcome, findings: readonly Finding[]): Outcome | undefined {
    const { edits, fixed } = safeEdits(findings, unsafe);
    if (fixed === 0) return undefined;
    workspace.setText(path, applyEdits(from.analysis.text, edits));
    const analysis = analyze(workspace, path).result;
    return analysis && { analysis, fixed: from.fixed + fixed };
  }

  /** The most of these fixes that go together. A group that does harm is tried again in halves. */
  function harmless(from: Outcome, taken: readonly Finding[], tried: readonly Finding[]): readonly Finding[] {
    const after = tried.length > 0 ? apply(from, [...taken, ...tried]) : undefined;
    if (after && !isWorse(after.analysis, from.analysis)) return [...taken, ...tried];
    if (tried.length <= 1) return taken;
    const half = tried.length >> 1;
    return harmless(from, harmless(from, taken, tried.slice(0, half)), tried.slice(half));
  }

  function repeat(choose: (from: Outcome) => readonly Finding[]): Outcome {
    let current: Outcome = { analysis: original, fixed: 0 };
    for (let pass = 0; pass < MOST_PASSES; pass++) {
      const next = apply(current, choose(current));
      if (!next) break;
      current = next;
    }
    return current;
  }

  if (safeEdits(original.findings, unsafe).fixed === 0) return { text: original.text, fixed: 0 };
  let outcome = repeat(fixable);
  if (isWorse(outcome.analysis, original)) outcome = repeat((from) => harmless(from, [], fixable(from)));
  workspace.setText(path, unsaved);
  return { text: outcome.analysis.text, fixed: outcome.fixed };
}

/** It counts what the parser found too, since a rule can be turned off and a repeated key loses a value. */
function isWorse(after: FileAnalysis, before: FileAnalysis): boolean {
  const faultsOf = ({ findings, manifests }: FileAnalysis) => [
    ...findings.filter(({ severity }) => severity === "error").map(({ rule }) => rule),
    ...(manifests?.file.yaml.problems ?? []).map(() => "syntax"),
    ...(manifests?.file.yaml.repeatedKeys ?? []).map(() => "repeated key"),
  ];
  const allowed = new Map<string, number>();
  for (const fault of faultsOf(before)) allowed.set(fault, (allowed.get(fault) ?? 0) + 1);
  for (const fault of faultsOf(after)) allowed.set(fault, (allowed.get(fault) ?? 0) - 1);
  return [...allowed.values()].some((left) => left < 0);
}
