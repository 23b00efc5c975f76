import type { KubeObject } from "../../cluster/clusters";
import { rangeAt } from "../../kro/diagnosis/places";
import type { RenderedObject } from "../../kro/render";
import { asData, mapLeaves } from "../../kro/render/data";
import { driftOf } from "../../kube/ownership/drift";
import { isSecret } from "../../kube/schema/envelope";
import type { Schema } from "../../kube/schema/schema";
import type { Drift } from "../../rules/live/shared/inspection";
import { type Accepted, unaccepted } from "./accepted";
import type { Secrecy } from "./secrecy";

export interface Filters {
  readonly accepted: Accepted;
  readonly secrecy: Secrecy;
}

/** One object's drift, placed in the RGD and fit to show. */
export function compare(rendered: RenderedObject, live: KubeObject, schema: Schema, filters: Filters): Drift[] {
  // The live object was read as JSON, which rounds as this does.
  const declared = asData(mapLeaves(rendered.object, (leaf) => (typeof leaf === "bigint" ? Number(leaf) : leaf)));
  const { body, node } = rendered.resource;
  // A Secret without values leaves them to someone else, as an imported one and a token's do.
  const leavesValues = isSecret(declared) && !declared.data && !declared.stringData;
  return driftOf(declared, live, schema)
    .filter(({ steps, managers }) => !(leavesValues && steps[0] === "data" && managers.length > 0))
    .flatMap((difference) => unaccepted(difference, live.kind, filters.accepted))
    .map((difference) => {
      const { path, ...drift } = filters.secrecy.redact(difference, rendered.marked);
      return { ...drift, range: rangeAt(body ?? node, declared, path) };
    });
}
