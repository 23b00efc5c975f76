import { type Discovery, viewOf } from "../kube/discovery/documents";
import type { LabelGuard } from "../kube/discovery/served";
import { gvkName } from "../kube/gvk";
import { ADMISSION_GROUP, BINDING_KIND, labelGuardAvailability, POLICY_KIND } from "../kube/ownership/label-guard";
import { isLabelGuardPolicy, labelGuardsAmong } from "../kube/ownership/label-guard-coverage";
import type { Api } from "./api";
import { type ListResult, listObjects } from "./objects";

/** Best effort. A passing failure keeps `previous`, so that findings do not change with the network. */
export async function readLabelGuards(
  api: Api,
  discovery: Discovery,
  previous: readonly LabelGuard[] | undefined,
  signal: AbortSignal,
): Promise<readonly LabelGuard[] | undefined> {
  const availability = labelGuardAvailability(viewOf(discovery, { name: "", schema: () => undefined }));
  if (availability.state !== "served") return availability.state === "unknown" ? previous : undefined;
  const list = async (kind: string): Promise<ListResult> => {
    const name = gvkName({ group: ADMISSION_GROUP, version: availability.version, kind });
    const served = discovery.kinds.find((each) => gvkName(each) === name);
    return served ? listObjects(api, served, {}, { signal }) : { state: "unserved" };
  };
  const without = (result: ListResult) =>
    result.state === "unknown" && result.reason !== "forbidden" ? previous : undefined;
  const policies = await list(POLICY_KIND);
  if (policies.state !== "found" || !policies.objects.some(isLabelGuardPolicy)) return without(policies);
  const bindings = await list(BINDING_KIND);
  if (bindings.state !== "found") return without(bindings);
  const guards = labelGuardsAmong(policies.objects, bindings.objects, discovery.kinds);
  return guards.length > 0 ? guards : undefined;
}
