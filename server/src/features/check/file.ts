import { isScript } from "../../host/paths";
import type { ManifestFile } from "../../kro/read/file";
import type { Gvk } from "../../kube/gvk";
import { type FileAnalysis, failedAnalysis, kindsIn, kindsInRgds, kindsUsedIn } from "../../project/analysis";
import type { Attempt, Workspace } from "../../project/workspace";
import { analyzeManifests } from "../../rules/engine/analyze";
import { doubtingCatalogs } from "../../rules/engine/catalogued";
import { UserError } from "../../text/user-error";
import { yamlComments } from "../../yaml/comments";

/** Never waits: `pending` settles when it is worth calling again. A file that does not concern kro has no result. */
export function analyze(
  workspace: Workspace,
  path: string,
  { errorsOnly = false } = {},
): Attempt<FileAnalysis | undefined> {
  const text = workspace.documents.text(path);
  try {
    const loading = isScript(path) ? undefined : workspace.attempt(() => kindsUsedBy(workspace, path, text)).pending;
    const { result, pending, download } = workspace.attempt(() => analysisOf(workspace, path, text, errorsOnly));
    return { result, pending: pending ?? loading, download };
  } catch (error) {
    return { result: failedAnalysis(path, text ?? "", workspace.inputs(path), error) };
  }
}

/** The file's findings once all its schemas, and the cluster's answers, are in. */
export async function check(workspace: Workspace, path: string, text = workspace.documents.text(path)) {
  try {
    // With its kinds loaded first, a file is usually analysed only once.
    await loadKinds(workspace, [path], { textOf: () => text });
    return await workspace.settle(() => analysisOf(workspace, path, text));
  } catch (error) {
    if (error instanceof UserError) throw error;
    return failedAnalysis(path, text ?? "", workspace.inputs(path), error);
  }
}

/** Loads the schemas that files use, and gives the kinds of those that have catalogues, which are asked last and all at once. */
export async function loadKinds(
  workspace: Workspace,
  paths: readonly string[],
  {
    textOf = (path: string) => workspace.documents.text(path),
    catalogsFor = (path: string) => workspace.catalogsFor(path),
  } = {},
): Promise<Map<string, Gvk[]>> {
  const used = new Map<string, Gvk[]>();
  for (const path of paths) {
    const kinds = await workspace.settle(() => kindsUsedBy(workspace, path, textOf(path)), { downloads: false });
    await workspace.askCluster(path, kinds);
    if (catalogsFor(path).length > 0) used.set(path, kinds);
  }
  await workspace.settle(() => {
    for (const [path, kinds] of used) {
      const { catalog } = workspace.inputs(path, catalogsFor(path));
      for (const gvk of kinds) catalog.lookup(gvk);
    }
  });
  return used;
}

function kindsUsedBy(workspace: Workspace, path: string, text: string | undefined): Gvk[] {
  if (isScript(path)) {
    const analysis =
      (workspace.optionsFor(path).cluster || workspace.catalogsFor(path).length > 0) &&
      analysisOf(workspace, path, text);
    return analysis ? kindsIn(analysis) : [];
  }
  const sources = manifestsIn(workspace, path, text)?.sources ?? [];
  const catalog = sources.length > 0 ? workspace.inputs(path).catalog : undefined;
  for (const gvk of sources.flatMap(kindsUsedIn)) catalog?.lookup(gvk);
  return kindsInRgds(sources);
}

function analysisOf(
  workspace: Workspace,
  path: string,
  text: string | undefined,
  errorsOnly = false,
): FileAnalysis | undefined {
  const analysis = isScript(path)
    ? scriptAnalysis(workspace, path)
    : manifestAnalysis(workspace, path, text, errorsOnly);
  return analysis && (workspace.baseline(path)?.hide(analysis) ?? analysis);
}

function scriptAnalysis(workspace: Workspace, path: string): FileAnalysis | undefined {
  if (workspace.configuration(path)?.excludes(path)) return undefined;
  return workspace.compositions.analyze(path, workspace.folderOf(path), () => workspace.inputs(path));
}

function manifestAnalysis(
  workspace: Workspace,
  path: string,
  given: string | undefined,
  errorsOnly: boolean,
): FileAnalysis | undefined {
  const file = manifestsIn(workspace, path, given);
  if (!file) return undefined;
  const inputs = { ...workspace.inputs(path), errorsOnly };
  const manifests = doubtingCatalogs(inputs, (each) =>
    analyzeManifests(file, each, workspace.documents.cleanParts(path)),
  );
  if (!manifests.relevant) return undefined;
  const { text } = file.yaml;
  const comments = path.endsWith(".json") ? undefined : yamlComments(text);
  // A Graph implies a version that has it.
  const kro = (manifests.rgds.length === 0 && manifests.models[0]?.kro) || inputs.kro;
  return { path, text, kro, findings: manifests.findings, graphs: manifests.graphs, comments, manifests };
}

/** Parses only a file that may concern kro. */
function manifestsIn(workspace: Workspace, path: string, text: string | undefined): ManifestFile | undefined {
  if (text === undefined || workspace.configuration(path)?.excludes(path)) return undefined;
  return workspace.mayConcernKro(path, text) ? workspace.documents.manifests(path, text) : undefined;
}
