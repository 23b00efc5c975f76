import { isScript } from "../../host/paths";
import { definerOf } from "../../kro/model/instance-kind";
import type { TypedGraph } from "../../kro/model/typed-graph";
import { kroForGraphs, TypedStandaloneGraph } from "../../kro/model/typed-standalone";
import type { SourceGraph } from "../../kro/read/graph";
import { wellFormedGvk } from "../../kro/read/node";
import type { Rgd } from "../../kro/read/rgd";
import { StandaloneGraph } from "../../kro/read/standalone";
import type { Data } from "../../kro/render/data";
import { asData, exactValue, metadataOf } from "../../kro/render/data";
import { DEFAULT_NAMESPACE, ownInstance } from "../../kro/render/instance";
import { yamlText } from "../../kro/render/yaml-text";
import { gvkOf } from "../../kube/gvk";
import { Baseline } from "../../project/baseline";
import type { History } from "../../project/history";
import { Workspace } from "../../project/workspace";
import { pendingOrExact } from "../../rules/shared/render-faults";
import { isCaseFile } from "../test/format";

export interface FoundInstance {
  readonly path: string;
  /** Its group, kind, namespace and name. */
  readonly identity: string;
  readonly instance: Data;
  /** Nothing if no RGD defines its kind. A Graph defines itself. */
  readonly definer: { readonly graph: TypedGraph; readonly path: string } | undefined;
}

/** The RGDs of one side of a plan, and the objects that may be their instances. */
export interface Inventory {
  readonly rgdFiles: ReadonlyMap<string, string>;
  readonly objects: readonly FoundInstance[];
  /** The files that concern kro and cannot be planned, each with the reason. */
  readonly unread: ReadonlyMap<string, string>;
}

export function foundInstance(workspace: Workspace, path: string, instance: Data): FoundInstance {
  const gvk = gvkOf(String(instance.apiVersion), String(instance.kind));
  const definer = definerOf(workspace.inputs(path).catalog.instanceKind(gvk));
  return {
    path,
    identity: identityOf(instance),
    instance,
    definer: definer && { graph: definer.rgd, path: definer.path },
  };
}

export function foundGraph(workspace: Workspace, path: string, source: StandaloneGraph): FoundInstance {
  const { kro, catalog } = workspace.inputs(path);
  const graph = new TypedStandaloneGraph(source, kroForGraphs(kro), catalog);
  const instance = ownInstance(graph, pendingOrExact);
  return { path, identity: identityOf(instance), instance, definer: { graph, path } };
}

function identityOf(instance: Data): string {
  const { group, kind } = gvkOf(String(instance.apiVersion), String(instance.kind));
  const { name, namespace = DEFAULT_NAMESPACE } = metadataOf(instance);
  return `${group} ${kind} ${namespace}/${name}`;
}

export const graphsIn = (workspace: Workspace, path: string): StandaloneGraph[] =>
  workspace.documents.manifests(path).sources.filter((source) => source instanceof StandaloneGraph);

/** `paths` are all the files that may concern kro on either side. */
export function inventoryOf(workspace: Workspace, paths: readonly string[]): Inventory {
  const inventory = {
    rgdFiles: new Map<string, string>(),
    objects: [] as FoundInstance[],
    unread: new Map<string, string>(),
  };
  for (const path of paths) {
    const { yaml, rgds, others, fragments } = workspace.documents.manifests(path);
    if (rgds.length > 0) inventory.rgdFiles.set(path, yaml.text);
    if (yaml.refusal || yaml.problems.length > 0) inventory.unread.set(path, yaml.refusal ?? "it has a YAML error");
    else if (fragments.some(({ reason }) => reason === "helm-template"))
      inventory.unread.set(path, "it is a Helm template");
    // With a status it is a test's assertion or a dump.
    for (const node of others.filter((each) => wellFormedGvk(each) && !each.entries.has("status"))) {
      inventory.objects.push(foundInstance(workspace, path, asData(exactValue(node, pendingOrExact))));
    }
    inventory.objects.push(...graphsIn(workspace, path).map((source) => foundGraph(workspace, path, source)));
  }
  return inventory;
}

/** The files of a folder that may concern kro, those that are not checked apart. */
export async function filesOf(workspace: Workspace, root: string): Promise<string[]> {
  const index = workspace.folderOf(root);
  // Its compositions define kinds too.
  await workspace.compositions.composersIn(index);
  return [...index.files].filter((path) => {
    const text =
      isScript(path) || isCaseFile(path) || workspace.configuration(path)?.excludes(path)
        ? undefined
        : workspace.documents.text(path);
    return text !== undefined && workspace.mayConcernKro(path, text);
  });
}

/** The RGDs of a folder's compositions, by script, for the scripts that `isWanted` takes with what they import. */
export async function composedIn(
  workspace: Workspace,
  root: string,
  isWanted: (path: string, imports: ReadonlySet<string>) => boolean,
): Promise<Map<string, readonly Rgd[]>> {
  const composers = await workspace.compositions.composersIn(workspace.folderOf(root));
  const paths = [...composers]
    .filter(([path, imports]) => isWanted(path, imports) && !workspace.configuration(path)?.excludes(path))
    .map(([path]) => path);
  return workspace.settle(() => new Map(paths.map((path) => [path, workspace.rgdsIn(path)])));
}

/** Replaces the RGDs and Graphs of a file. Its other objects are applied all the same. */
export function setSources(workspace: Workspace, path: string, sources: readonly SourceGraph[]): void {
  const nodes = [...sources.map(({ node }) => node), ...workspace.documents.manifests(path).others];
  workspace.setText(path, nodes.map((node) => yamlText(exactValue(node))).join("---\n"));
}

/** A copy of a workspace in which some files have other text, and no finding is hidden. */
export function variantOf(
  workspace: Workspace,
  texts: Iterable<readonly [string, string]>,
  history?: History,
): Workspace {
  const variant = new Workspace(workspace.host, (path) => ({
    ...workspace.optionsFor(path),
    history,
    baseline: new Baseline(""),
  }));
  for (const [path, text] of [...workspace.documents.unsaved, ...texts]) {
    // A scan finds only what is on disk, so the index must be there to hear of a file that is not.
    variant.folderOf(path);
    variant.setText(path, text);
  }
  return variant;
}
