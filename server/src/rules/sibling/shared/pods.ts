import type { TypedGraph } from "../../../kro/model/typed-graph";
import { templatesOf, type Written } from "../../../kro/model/written";
import { surelyDiffer } from "../../../kube/validation/unknown";
import { memoized } from "../../../text/memo";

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

/** The keys of a Service's selector that a Pod surely does not satisfy. */
export const missedKeys = (selector: Written, pod: Written): string[] =>
  selector.keys.filter((key) => {
    const label = pod.at("metadata", "labels", key);
    return label.absent ? !ADDED.test(key) : surelyDiffer(label.text, selector.at(key).text);
  });

export const isBeside = (service: Written, pod: Written): boolean =>
  service.namespace() === pod.namespace() && service.coexistsWith(pod);
