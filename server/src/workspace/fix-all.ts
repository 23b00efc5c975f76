import { applyEdits } from "../text/edit";
import { safeEdits } from "../text/safe-edits";
import type { FileAnalysis } from "./analysis";
import type { Workspace } from "./workspace";

// One fix can uncover another, or stand in its way.
const MOST_PASSES = 10;

/** Applies safe fixes until none is left. The file and the workspace stay as they were. */
export function fixAll(workspace: Workspace, original: FileAnalysis): { text: string; fixed: number } {
  const { path } = original;
  const unsaved = workspace.documents.isOpen(path) ? original.text : undefined;
  let current = original;
  let fixed = 0;
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const next = safeEdits(current.findings);
    if (next.fixed === 0) break;
    workspace.setText(path, applyEdits(current.text, next.edits));
    const after = workspace.analyze(path).result;
    if (!after || syntaxErrors(after) > syntaxErrors(current)) break;
    current = after;
    fixed += next.fixed;
  }
  if (safeEdits(original.findings).fixed > 0) workspace.setText(path, unsaved);
  return { text: current.text, fixed };
}

const syntaxErrors = ({ manifests }: FileAnalysis): number => manifests?.file.yaml.problems.length ?? 0;
