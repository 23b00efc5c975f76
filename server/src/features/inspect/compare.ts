import type { KubeObject } from "../../cluster/clusters";
import type { RenderedObject } from "../../kro/render";
import { asData, mapLeaves } from "../../kro/render/data";
import { driftOf } from "../../kube/ownership/drift";
import { fieldOf } from "../../kube/ownership/managed-fields";
import type { Schema } from "../../kube/schema/schema";
import type { Drift } from "../../rules/live/shared/inspection";
import type { Range } from "../../text/range";
import { entryAt, headOf, itemsOf, type Node, type Path } from "../../yaml/tree";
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
  return driftOf(declared, live, schema)
    .flatMap((difference) => unaccepted(difference, live.kind, filters.accepted))
    .map((difference) => {
      const { path, ...drift } = filters.secrecy.redact(difference, rendered.marked);
      return { ...drift, range: rangeAt(body ?? node, declared, path) };
    });
}

/** As far along `path` as the template is written out. */
function rangeAt(node: Node, rendered: unknown, [step, ...rest]: Path): Range {
  if (typeof step === "string") {
    const entry = entryAt(node, step);
    if (!entry) return headOf(node);
    // An alias's value is written somewhere else, perhaps for another resource.
    return entry.written.start === entry.value.start ? rangeAt(entry.value, fieldOf(rendered, step), rest) : entry.key;
  }
  // `omit()` drops items, and the rest then stand at other indexes than in the template.
  if (step === undefined || !Array.isArray(rendered) || rendered.length !== itemsOf(node).length) return headOf(node);
  const item = itemsOf(node)[step];
  return item ? rangeAt(item, rendered[step], rest) : headOf(node);
}
