import { isScript } from "../../host/paths";
import type { ManifestFile } from "../../kro/read/file";
import type { Gvk } from "../../kube/gvk";
import type { FileAnalysis } from "../../project/analysis";
import { failedAnalysis, kindsIn, kindsInRgds } from "../../project/analysis";
import type { Workspace } from "../../project/workspace";
import { analyzeManifests } from "../../rules/engine/analyze";
import { UserError } from "../../text/user-error";
import { yamlComments } from "../../yaml/comments";

/** Never waits: `pending` settles when it is worth calling again. A file that does not concern kro has no result. */
export function analyze(workspace: Workspace, path: string): { result?: FileAnalysis; pending?: Promise<unknown> } {
  const text = workspace.documents.text(path);
  try {
    const loading = isScript(path) ? undefined : workspace.attempt(() => kindsUsedBy(workspace, path, text)).pending;
    const { result, pending } = workspace.attempt(() => analysisOf(workspace, path, text));
    return { result, pending: pending ?? loading };
  } catch (error) {
    return { result: failedAnalysis(path, text ?? "", workspace.inputs(path), error) };
  }
}

/** The file's findings once all its schemas, and the cluster's answers, are in. */
export async function check(workspace: Workspace, path: string, text = workspace.documents.text(path)) {
  try {
    // With its kinds loaded first, a file is usually analysed only once.
    const kinds = await workspace.settle(() => kindsUsedBy(workspace, path, text));
    await workspace.askCluster(path, kinds);
    return await workspace.settle(() => analysisOf(workspace, path, text));
  } catch (error) {
    if (error instanceof UserError) throw error;
    return failedAnalysis(path, text ?? "", workspace.inputs(path), error);
  }
}

function kindsUsedBy(workspace: Workspace, path: string, text: string | undefined): Gvk[] {
  if (isScript(path)) {
    const analysis = workspace.optionsFor(path).cluster && analysisOf(workspace, path, text);
    return analysis ? kindsIn(analysis) : [];
  }
  const rgds = manifestsIn(workspace, path, text)?.rgds ?? [];
  const catalog = rgds.length > 0 ? workspace.inputs(path).catalog : undefined;
  for (const { gvk } of rgds.flatMap(({ resources }) => resources)) if (gvk) catalog?.lookup(gvk);
  return kindsInRgds(rgds);
}

function analysisOf(workspace: Workspace, path: string, text: string | undefined): FileAnalysis | undefined {
  const analysis = isScript(path) ? scriptAnalysis(workspace, path) : manifestAnalysis(workspace, path, text);
  return analysis && (workspace.baseline(path)?.hide(analysis) ?? analysis);
}

function scriptAnalysis(workspace: Workspace, path: string): FileAnalysis | undefined {
  if (workspace.configuration(path)?.excludes(path)) return undefined;
  return workspace.compositions.analyze(path, workspace.folderOf(path), () => workspace.inputs(path));
}

function manifestAnalysis(workspace: Workspace, path: string, given: string | undefined): FileAnalysis | undefined {
  const file = manifestsIn(workspace, path, given);
  if (!file) return undefined;
  const inputs = workspace.inputs(path);
  const manifests = analyzeManifests(file, inputs, workspace.documents.cleanParts(path));
  if (!manifests.relevant) return undefined;
  const { text } = file.yaml;
  const comments = path.endsWith(".json") ? undefined : yamlComments(text);
  return { path, text, kro: inputs.kro, findings: manifests.findings, graphs: manifests.graphs, comments, manifests };
}

/** Parses only a file that may concern kro. */
function manifestsIn(workspace: Workspace, path: string, text: string | undefined): ManifestFile | undefined {
  if (text === undefined || workspace.configuration(path)?.excludes(path)) return undefined;
  return workspace.mayConcernKro(path, text) ? workspace.documents.manifests(path, text) : undefined;
}
