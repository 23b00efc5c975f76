import type { TypedGraph } from "../../kro/model/typed-graph";
import type { Written } from "../../kro/model/written";
import { isBuiltIn } from "../../kube/validation/object";
import { PartialText } from "../../kube/validation/unknown";
import { unsafeFix } from "../../text/finding";
import { code, nearest } from "../../text/words";
import { setValue } from "../../yaml/edits";
import { asText, entryAt, headOf } from "../../yaml/tree";
import type { Report, Rule } from "../rule";
import { isBeside, maySelectPod, missedKeys, podsOf, selectsPod, servicesOf } from "./shared/pods";

export const selectsNoPod: Rule = {
  id: "sibling/selects-no-pod",
  severity: "warning",
  summary: "A Service's selector nearly matches a Pod of its graph, and matches none.",
  check: {
    *graph(graph) {
      for (const service of servicesOf(graph)) {
        const selector = service.at("spec", "selector");
        if (selector.open) continue;
        if (maySelectPod(selector)) {
          yield* byOtherName(service, selector);
          continue;
        }
        const near = podsOf(graph).filter((each) => isNear(selector, each) && isBeside(service, each));
        const [pod] = near;
        const entry = pod && entryAt(selector.node, ...missedKeys(selector, pod));
        if (!pod || !entry || mayHaveOtherPods(graph)) continue;
        const labels = pod.at("metadata", "labels");
        const [value, label] = [asText(entry.value), asText(labels.at(entry.name).node)];
        const { id, iterators } = pod.resource;
        const has = label ? `have ${code(`${entry.name}: ${label.value}`)}` : `have no label ${code(entry.name)}`;
        const canCopy = value && label && near.length === 1 && iterators.length === 0;
        yield {
          range: label ? headOf(entry.value) : entry.key,
          message: `This selector matches no Pod of the graph, so the Service will have no endpoints. The Pods of ${code(id)} ${has}.`,
          related: labels.node && [{ range: headOf(label ?? labels.node), message: `The labels of ${code(id)}.` }],
          fixes: canCopy ? unsafeFix(`Change to ${code(label.value)}`, setValue(value, label.value)) : [],
        };
      }
    },
  },
};

/** The instance's name on one side and a spec field on the other match only for an instance that makes them equal. */
function* byOtherName(service: Written, selector: Written): Iterable<Report> {
  if (selectsPod(selector)) return;
  const [pod, another] = podsOf(service.graph).filter((each) => missedKeys(selector, each).length === 0);
  if (!pod || another || !isBeside(service, pod)) return;
  for (const key of selector.keys) {
    const sides = [selector.at(key), pod.at("metadata", "labels", key)];
    const [value, label] = sides.map(({ node }) => asText(node));
    const [name, field] = sides.map((side) => asText(side.node)?.value ?? "").sort();
    if (!value || !label || name !== "${schema.metadata.name}" || !/^\$\{schema\.spec\.[\w.]+\}$/.test(field ?? ""))
      continue;
    if (mayHaveOtherPods(service.graph)) return;
    const id = code(pod.resource.id);
    yield {
      range: headOf(value),
      message: `The Pods of ${id} have ${code(`${key}: ${label.value}`)}, so the Service has no endpoints unless an instance makes the two equal.`,
      related: [{ range: headOf(label), message: `The labels of ${id}.` }],
      fixes: unsafeFix(`Change to ${code(label.value)}`, setValue(value, label.value)),
    };
  }
}

/** One key misses, and the rest shows that these are the Pods that were meant. */
function isNear(selector: Written, pod: Written): boolean {
  const [key, ...more] = missedKeys(selector, pod);
  if (key === undefined || more.length > 0) return false;
  const labels = pod.at("metadata", "labels");
  const matched = selector.keys.filter((each) => selector.at(each).equals(labels.at(each)));
  if (labels.at(key).absent) {
    return matched.length > 0 || labels.keys.some((each) => labels.at(each).equals(selector.at(key)));
  }
  // Pods from elsewhere would hardly be labelled with this instance's values.
  if (matched.some((each) => selector.at(each).text instanceof PartialText)) return true;
  const [wanted, given] = [selector.at(key).text, labels.at(key).text];
  if (wanted instanceof PartialText && given instanceof PartialText) {
    return wanted.sources.some((source) => given.sources.includes(source));
  }
  if (typeof wanted !== "string" || typeof given !== "string") return false;
  return !!nearest(wanted, [given]) || wanted.startsWith(`${given}-`) || given.startsWith(`${wanted}-`);
}

/** The groups of custom kinds that route, watch or scale Pods, or lie outside the cluster, and so make none. */
const PODLESS =
  /(^|\.)(networking\.k8s\.io|istio\.io|cert-manager\.io|external-secrets\.io|keda\.sh|k8s\.aws|traefik\.io|cnrm\.cloud\.google\.com|azure\.com)$/;

/** An operator makes Pods that no template shows, and a workload that is only read has its own. */
const mayHaveOtherPods = (graph: TypedGraph): boolean =>
  graph.source.resources.some((resource) => {
    const { gvk, role } = resource;
    if (!gvk) return true;
    if (isBuiltIn(gvk)) return role !== "template" && (gvk.group === "apps" || gvk.kind === "Pod");
    if (PODLESS.test(gvk.group) || gvk.kind.endsWith("Monitor")) return false;
    return !podsOf(graph).some((pod) => pod.resource === resource);
  });
