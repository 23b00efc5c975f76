import { isScript, shownPath } from "../../host/paths";
import { definerOf } from "../../kro/model/instance-kind";
import type { Rgd } from "../../kro/read/rgd";
import { gvkName } from "../../kube/gvk";
import { scriptsAt } from "../../project/git-history";
import type { Workspace } from "../../project/workspace";
import { graphsIn, setSources } from "./inventory";

/** What each script that has changed since `ref` held then, unless neither side has a composition. */
export async function earlierScripts(
  workspace: Workspace,
  root: string,
  ref: string,
  directory: string,
): Promise<Map<string, string>> {
  const { host, documents, compositions } = workspace;
  const index = workspace.folderOf(root);
  const hasAny =
    (await compositions.composersIn(index)).size > 0 ||
    (await scriptsAt(host, ref, directory, "kubernetesComposition|toResourceGraph")).size > 0;
  if (!hasAny) return new Map();
  const added = [...index.scripts].map((path) => [path, ""] as const);
  const texts = new Map([...added, ...(await scriptsAt(host, ref, directory, "."))]);
  return new Map([...texts].filter(([path, text]) => documents.text(path) !== text));
}

/**
 * YAML defines a kind before a composition does. Where TypeKro rendered it and only the composition was edited, it is
 * out of date, and is taken out. Gives the compositions that other YAML still stands in for.
 */
export async function preferCompositions(
  workspace: Workspace,
  composed: ReadonlyMap<string, readonly Rgd[]>,
  edited: readonly string[],
): Promise<string[]> {
  const unplanned: string[] = [];
  for (const [script, rgds] of composed) {
    for (const gvk of rgds.flatMap((rgd) => rgd.gvk ?? [])) {
      const definer = await workspace.settle(() => definerOf(workspace.inputs(script).catalog.instanceKind(gvk)));
      if (!definer || isScript(definer.path) || edited.includes(definer.path)) continue;
      const { path, rgd } = definer;
      const others = workspace.rgdsIn(path).filter((each) => !each.gvk || gvkName(each.gvk) !== gvkName(gvk));
      if (rgd.source.rendered) setSources(workspace, path, [...others, ...graphsIn(workspace, path)]);
      else unplanned.push(`${shownPath(script)}: ${shownPath(path)} defines ${gvk.kind} too, and counts in its place.`);
    }
  }
  return unplanned;
}
