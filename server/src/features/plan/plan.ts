import { isScript, isWithin } from "../../host/paths";
import { definerOf } from "../../kro/model/instance-kind";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { InstancePlan } from "../../kro/plan/changes";
import { planInstance } from "../../kro/plan/changes";
import { readManifests } from "../../kro/read/file";
import { metadataOf } from "../../kro/render/data";
import { storedInstance } from "../../kro/render/instance";
import { refusalsIn } from "../../project/analysis";
import type { Workspace } from "../../project/workspace";
import type { Finding } from "../../text/finding";
import { cached } from "../../text/memo";
import { contains } from "../../text/range";
import { check } from "../check/file";
import { sayFinding } from "../render/inputs";
import { type FoundInstance, setSources } from "./inventory";
import { concealing, withoutSecrets } from "./secrets";

export interface PlannedInstance extends Omit<InstancePlan, "secrets"> {
  /** Its file or, for a live one, its RGD's. */
  readonly path: string;
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string;
}

export interface Plan {
  /** Only those that change. */
  readonly instances: readonly PlannedInstance[];
  readonly unchanged: number;
  /** The edited RGDs and Graphs that kro would refuse. Their instances go on under the old ones. */
  readonly refusedRgds: readonly { readonly path: string; readonly errors: readonly string[] }[];
  /** What could not be planned, each with the reason. */
  readonly unplanned: readonly string[];
}

export type InstancePair = readonly [FoundInstance | undefined, FoundInstance | undefined];

/** Runs a computation that reads two workspaces until neither lacks anything. */
export async function settled<Result>(
  [first, second]: readonly [Workspace, Workspace],
  compute: () => Result,
): Promise<Result> {
  for (;;) {
    const inner = await first.settle(() => second.attempt(compute));
    if (!inner.pending) return inner.result;
    await inner.pending;
  }
}

/** Finds the files whose RGDs or Graphs kro would refuse, and gives each manifest the text that stays in force. */
export async function refusedAmong(
  workspace: Workspace,
  paths: readonly string[],
  inForce: (path: string) => string,
): Promise<Plan["refusedRgds"]> {
  const refused: { path: string; errors: string[] }[] = [];
  for (const path of paths.filter((each) => isScript(each) || workspace.documents.manifests(each).sources.length > 0)) {
    const analysis = await check(workspace, path);
    if (!analysis) continue;
    const isInRgd = ({ range }: Finding) => analysis.manifests?.file.sources.some(({ node }) => contains(node, range));
    const errors = refusalsIn(analysis).filter((each) => isScript(path) || isInRgd(each));
    if (errors.length > 0) refused.push({ path, errors: errors.map((each) => sayFinding(analysis, each)) });
  }
  for (const { path } of refused)
    if (!isScript(path)) setSources(workspace, path, readManifests(inForce(path)).sources);
  return refused;
}

export function planPairs(
  pairs: readonly InstancePair[],
  targets: readonly string[],
): Pick<Plan, "instances" | "unchanged"> {
  const sideOf = (found: FoundInstance | undefined) =>
    found?.definer && { graph: found.definer.graph, instance: found.instance };
  const isTarget = (path: string) => targets.some((target) => isWithin(target, path));
  const usesTarget = cached((graph: TypedGraph) => definersBehind(graph).some(isTarget));
  const instances: PlannedInstance[] = [];
  let unchanged = 0;
  for (const [old, now] of pairs) {
    const { path, instance } = (now ?? old) as FoundInstance;
    const definers = [old?.definer, now?.definer].filter((each) => each !== undefined);
    if (!definers.some((each) => isTarget(path) || isTarget(each.path) || usesTarget(each.graph))) continue;
    const { changes, problems, secrets } = planInstance(sideOf(old), sideOf(now));
    const stranded = now && !now.definer;
    const shown = changes.map((change) =>
      concealing(stranded ? { ...change, action: "unknown", reason: STRANDED } : change, secrets),
    );
    const { name, namespace } = metadataOf(storedInstance((definers[0] as (typeof definers)[0]).graph, instance));
    if (shown.length + problems.length === 0) unchanged++;
    else {
      const identity = {
        kind: String(instance.kind),
        namespace: namespace ? String(namespace) : undefined,
        name: String(name),
      };
      instances.push({
        path,
        ...identity,
        changes: shown,
        problems: problems.map((text) => withoutSecrets(text, secrets)),
      });
    }
  }
  return { instances, unchanged };
}

const STRANDED = "Its RGD is gone, so kro no longer manages it. It is deleted too if kro may delete CRDs.";

/** The files of the RGDs that this one nests, at any depth, and the scripts that any of them comes from. */
function definersBehind(graph: TypedGraph): string[] {
  const reached = new Map<TypedGraph, string | undefined>([[graph, undefined]]);
  for (const [each] of reached) {
    for (const child of each.source.resources.map((resource) => definerOf(each.definitionOf(resource)))) {
      if (child && !reached.has(child.rgd)) reached.set(child.rgd, child.path);
    }
  }
  return [...reached]
    .flatMap(([{ source }, path]) => [path, ...(source.scripts?.keys() ?? [])])
    .filter((path) => path !== undefined);
}
