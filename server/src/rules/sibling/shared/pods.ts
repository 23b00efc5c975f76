import type { TypedGraph } from "../../../kro/model/typed-graph";
import { templatesOf, type Written } from "../../../kro/model/written";
import { identityOf, surelyDiffer } from "../../../kube/validation/unknown";
import { cached, memoized, memoizedPerPart } from "../../../text/memo";

const WORKLOADS = /^(Deployment|StatefulSet|DaemonSet|ReplicaSet|ReplicationController|Job)$/;

/** The Pods and the Pod templates of a graph, also those of a custom kind that is laid out like a Deployment. */
export const podsOf = memoized((graph: TypedGraph): Written[] =>
  templatesOf(graph).flatMap((object) => {
    const kind = object.resource.gvk?.kind ?? "";
    if (kind === "Pod") return [object];
    if (kind === "CronJob") return [object.at("spec", "jobTemplate", "spec", "template")];
    const template = object.at("spec", "template");
    return WORKLOADS.test(kind) || (template.node && template.at("spec", "containers").node) ? [template] : [];
  }),
);

export const containersOf = (pod: Written): Written[] =>
  ["containers", "initContainers"].flatMap((key) => pod.at("spec", key).items);

export const servicesOf = (graph: TypedGraph): Written[] =>
  templatesOf(graph, "Service").filter(
    (service) => service.resource.gvk?.group === "" && service.at("spec", "type").text !== "ExternalName",
  );

/** The labels that Kubernetes' controllers add to a Pod. */
const ADDED = /^((statefulset|apps|batch)\.kubernetes\.io\/|(job-name|controller-uid)$)|-hash$/;

/** Each selector is compared with each Pod, so what either holds is read once. */
const memberOf = memoizedPerPart((_: TypedGraph, map: Written) => cached((key: string) => map.at(key)));
const labelsOf = memoizedPerPart((_: TypedGraph, pod: Written) => pod.at("metadata", "labels"));

/** The keys of a Service's selector that a Pod surely does not satisfy. */
export function missedKeys(selector: Written, pod: Written): string[] {
  const { graph } = pod;
  const [wanted, given] = [memberOf(graph, selector), memberOf(graph, labelsOf(graph, pod))];
  return selector.keys.filter((key) => {
    const label = given(key);
    return label.absent ? !ADDED.test(key) : surelyDiffer(label.text, wanted(key).text);
  });
}

const podsByLabel = memoized((graph: TypedGraph) =>
  cached((key: string) => {
    const byValue = new Map<string | undefined, Written>();
    for (const pod of podsOf(graph)) byValue.set(identityOf(memberOf(graph, labelsOf(graph, pod))(key).text), pod);
    return byValue;
  }),
);

/** For each key, a Pod with an equal label. Trying those first mostly spares the rest. */
const likeliestPods = (selector: Written): Written[] =>
  selector.keys.flatMap(
    (key) => podsByLabel(selector.graph)(key).get(identityOf(memberOf(selector.graph, selector)(key).text)) ?? [],
  );

export function maySelectPod(selector: Written): boolean {
  const matches = (pod: Written) => missedKeys(selector, pod).length === 0;
  return likeliestPods(selector).some(matches) || podsOf(selector.graph).some(matches);
}

/** A quick way to be sure of a match. It may miss one. */
export const selectsPod = (selector: Written): boolean =>
  likeliestPods(selector).some((pod) =>
    selector.keys.every((key) => selector.at(key).equals(labelsOf(pod.graph, pod).at(key))),
  );

export const isBeside = (service: Written, pod: Written): boolean =>
  service.namespace() === pod.namespace() && service.coexistsWith(pod);
