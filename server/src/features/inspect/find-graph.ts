import { join } from "node:path";
import { isWithin, shownPath } from "../../host/paths";
import { textOf } from "../../kro/diagnosis/status";
import { GRAPH_GVK, StandaloneGraph } from "../../kro/read/standalone";
import { yamlText } from "../../kro/render/yaml-text";
import type { Workspace } from "../../project/workspace";
import { UserError } from "../../text/user-error";
import { code, series } from "../../text/words";
import { type FoundRgd, isCalled } from "./find-rgd";
import { unread } from "./inspect";
import type { Source } from "./source";

/** kro's own kind, unless an RGD in the workspace defines one of that name. */
export async function meansGraph(workspace: Workspace, target: string, kind: string): Promise<boolean> {
  if (!isCalled(GRAPH_GVK, kind)) return false;
  const index = workspace.folderOf(target);
  await index.scan();
  const rgds = [...index.candidates({ kind: GRAPH_GVK.kind })].flatMap(
    ({ path }) => workspace.documents.manifests(path).rgds,
  );
  return !rgds.some(({ gvk }) => gvk && isCalled(gvk, kind));
}

/** The Graph of a name: in `target`, or else the cluster's own, unless `target` is a file. */
export async function findGraph(
  workspace: Workspace,
  source: Source,
  target: string,
  name: string,
  namespace: string | undefined,
): Promise<FoundRgd & { readonly namespace: string | undefined }> {
  const index = workspace.folderOf(target);
  await index.scan();
  const isFile = workspace.host.files.typeOf(target) === "file";
  const paths = isFile
    ? [target]
    : [...index.graphFiles].filter((path) => isWithin(target, path) && !source.files?.includes(path));
  const matching = paths.flatMap((path) =>
    workspace.documents
      .manifests(path)
      .sources.flatMap((graph) =>
        graph instanceof StandaloneGraph && graph.isNamed(name, namespace) ? { path, graph } : [],
      ),
  );
  const [first, second] = matching;
  if (second) {
    const files = series([...new Set(matching.map(({ path }) => shownPath(path)))]);
    throw new UserError(`Several Graphs are named ${code(name)}, in ${files}. Name the file after it, or give -n.`);
  }
  if (first)
    return { path: first.path, gvk: GRAPH_GVK, fromCluster: false, namespace: namespace ?? first.graph.namespace };
  if (isFile) throw new UserError(`${shownPath(target)} has no Graph named ${code(name)}.`);

  const result = await source.get(GRAPH_GVK, namespace, name);
  if (result.state !== "found") throw unread(source, `Graph ${name}`, GRAPH_GVK, result);
  const { apiVersion, kind, metadata, spec } = result.object;
  const path = join(target, `<graph ${name.replace(/[/\\]/g, "-")}>`);
  workspace.setText(path, yamlText({ apiVersion, kind, metadata: { name, namespace: metadata.namespace }, spec }));
  return { path, gvk: GRAPH_GVK, fromCluster: true, namespace: textOf(metadata.namespace) || namespace };
}
