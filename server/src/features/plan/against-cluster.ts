import { join } from "node:path";
import type { Connection } from "../../cluster/connection";
import { isWithin } from "../../host/paths";
import { readManifests } from "../../kro/read/file";
import { RGD_KIND } from "../../kro/read/rgd";
import { GRAPH_GVK, StandaloneGraph } from "../../kro/read/standalone";
import type { Data } from "../../kro/render/data";
import { asData, metadataOf } from "../../kro/render/data";
import type { Gvk } from "../../kube/gvk";
import { apiVersionOf, gvkName } from "../../kube/gvk";
import { kindsInRgds } from "../../project/analysis";
import type { Workspace } from "../../project/workspace";
import { UserError } from "../../text/user-error";
import { composedIn, filesOf, foundGraph, foundInstance, graphsIn, variantOf } from "./inventory";
import type { InstancePair, Plan } from "./plan";
import { planPairs, refusedAmong, settled } from "./plan";

const RGDS = { group: "kro.run", version: "v1alpha1", kind: RGD_KIND };

/** What applying the RGDs in `targets` does to their live instances, and the Graphs there to the live ones. */
export async function planAgainstCluster(
  workspace: Workspace,
  targets: readonly string[],
  connection: Connection,
): Promise<Plan> {
  const list = async (gvk: Gvk): Promise<readonly Data[]> => {
    const result = await connection.list(gvk);
    if (result.state === "unknown")
      throw new UserError(`The ${gvk.kind} objects cannot be listed (${result.reason}). ${result.detail}`);
    return result.state === "found" ? result.objects.map(asData) : [];
  };
  const roots = [...new Set(targets.map((target) => workspace.optionsFor(target).root))];
  const local = (await Promise.all(roots.map((root) => filesOf(workspace, root)))).flat();
  const rgdFiles = local.filter((path) => workspace.documents.manifests(path).rgds.length > 0);
  const isTarget = (path: string) => targets.some((target) => isWithin(target, path));
  const composed = await Promise.all(roots.map((root) => composedIn(workspace, root, isTarget)));
  const chosen = [...composed.flatMap((each) => [...each.keys()]), ...rgdFiles.filter(isTarget)];
  const graphFiles = local.filter((path) => isTarget(path) && graphsIn(workspace, path).length > 0);
  const textsOf = async (gvk: Gvk) =>
    (await list(gvk)).map(({ status: _, ...object }) =>
      JSON.stringify({ ...object, apiVersion: apiVersionOf(gvk), kind: gvk.kind }),
    );
  const live = await textsOf(RGDS);
  const liveGraphs = (graphFiles.length > 0 ? await textsOf(GRAPH_GVK) : [])
    .flatMap((text) => readManifests(text).sources)
    .filter((source) => source instanceof StandaloneGraph);
  const livePaths = roots.map((root) => join(root, "<cluster>", "rgds.json"));
  const liveTexts = livePaths.map((path) => [path, live.join("\n")] as const);
  const blank = (paths: readonly string[]) => paths.map((path) => [path, ""] as const);
  const before = variantOf(workspace, [...blank(rgdFiles), ...liveTexts]);
  // An RGD that is not among the targets stays as the cluster has it.
  const after = variantOf(workspace, blank(rgdFiles.filter((path) => !chosen.includes(path))));
  const kinds = new Map(
    chosen.flatMap((path) =>
      workspace.rgdsIn(path).flatMap(({ gvk }) => (gvk ? [[gvkName(gvk), { gvk, path }] as const] : [])),
    ),
  );
  const others = live.filter((text) => !readManifests(text).rgds.some(({ gvk }) => gvk && kinds.has(gvkName(gvk))));
  for (const path of livePaths) after.setText(path, others.join("\n"));
  const refusedRgds = await refusedAmong(after, [...new Set([...chosen, ...graphFiles])], () => "");
  const planned = [...kinds.values()].filter(({ path }) => !refusedRgds.some((each) => each.path === path));
  await workspace.askCluster(livePaths[0] ?? "", kindsInRgds([...readManifests(live.join("\n")).rgds, ...liveGraphs]));
  const instances: { path: string; instance: Data }[] = [];
  for (const { gvk, path } of planned) {
    for (const object of await list(gvk)) {
      // A nested instance is planned with the one that renders it.
      const owner = asData(metadataOf(object).labels)["kro.run/instance-kind"];
      if (!planned.some((each) => each.gvk.kind === owner))
        instances.push({ path, instance: { ...object, apiVersion: apiVersionOf(gvk), kind: gvk.kind } });
    }
  }
  return settled([before, after], () => {
    const pairs = instances.map(
      ({ path, instance }): InstancePair => [
        foundInstance(before, path, instance),
        foundInstance(after, path, instance),
      ],
    );
    const graphPairs = graphFiles.flatMap((path) =>
      graphsIn(after, path).flatMap((source): InstancePair[] => {
        const now = foundGraph(after, path, source);
        // One that names no namespace stands for its namesakes in all.
        const namesakes = liveGraphs.filter((each) => [each.fullName, each.title.name].includes(source.fullName));
        const earlier = namesakes.map((each) => foundGraph(before, path, each));
        return earlier.length > 0
          ? earlier.map((old) => [old, { ...now, instance: old.instance }])
          : [[undefined, now]];
      }),
    );
    return { ...planPairs([...pairs, ...graphPairs], targets), refusedRgds, unplanned: [] };
  });
}
