import ts from "typescript";
import { OWNERSHIP_LABELS } from "../../kube/ownership/labels";
import { replace } from "../../text/edit";
import { type Fix, unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import { rangeOf } from "../values/places";
import { holdsComments } from "../values/syntax";
import type { Member, Resource, Value } from "../values/types";
import { fieldOf } from "../values/values";
import { stringSource } from "./source";
import { keySource } from "./type-text";

const membersAt = ({ manifest }: Resource, path: string): Member[] => {
  const map = path.split(".").reduce<Value | undefined>(fieldOf, manifest);
  return map?.kind === "object" ? [...map.entries] : [];
};

/** The labels at `path` that the source or the factory sets, and that are not kro's. */
function ownLabels(resource: Resource, path: string): Member[] {
  const name = resource.additions?.[`${path}.app`] && new Map(membersAt(resource, "metadata")).get("name");
  return name
    ? [["app", name]]
    : membersAt(resource, path).filter(([key]) => !OWNERSHIP_LABELS.has(key) && !key.startsWith("\0"));
}

const podLabels = (resource: Resource): Member[] => ownLabels(resource, "spec.template.metadata.labels");

/** The properties of an object literal. */
function written(labels: readonly Member[], place: ts.Node, { run }: Resource): string | undefined {
  const values = labels.map(([, entry]) => stringSource(entry, place, run));
  if (labels.length === 0 || values.includes(undefined) || holdsComments(place)) return undefined;
  return labels.map(([key], index) => `${keySource(key)}: ${values[index]}`).join(", ");
}

/** The workloads whose Pods a selector of `owner` may be meant for. */
function workloadsFor(owner: Resource, id: string | undefined): Resource[] {
  const workloads = (owner.run?.rendering.resources ?? []).filter((each) => podLabels(each).length > 0);
  const named = workloads.includes(owner) ? owner : workloads.find((each) => each.id === id);
  return named ? [named] : workloads;
}

/** For a selector's only key, whose value may be the `id` of a workload, or for the whole of a selector. */
export function selectPodsFixes(node: ts.Node, owner: Resource, id?: string): Fix[] {
  return workloadsFor(owner, id).flatMap((workload) => {
    const labels = written(podLabels(workload), node, owner);
    const text = labels && (ts.isPropertyAssignment(node) ? labels : `{ ${labels} }`);
    return unsafeFix(
      `Select the Pods of ${code(workload.id ?? "the workload")}`,
      text ? [replace(rangeOf(node), text)] : undefined,
    );
  });
}

/** For a copy of the live labels of `source`, or of the instance. Where none were written, the object gets `app`. */
export function ownLabelsFix(node: ts.Node, owner: Resource, source: Resource | undefined): Fix[] {
  const name = new Map(membersAt(owner, "metadata")).get("name");
  const authored = source
    ? [ownLabels(source, "metadata.labels"), podLabels(source)].find(({ length }) => length)
    : undefined;
  const labels = written(authored ?? (name ? [["app", name]] : []), node, owner);
  const title = authored ? `Use the labels written for ${code(source?.id ?? "")}` : "Label it with its own name";
  return unsafeFix(title, labels ? [replace(rangeOf(node), `{ ${labels} }`)] : undefined);
}
