import { code } from "../../../text/words";
import type { Gvk } from "../../gvk";
import * as forms from "../forms";
import type { Place } from "../place";
import { isMap, surelyDiffer, UNKNOWN_VALUE } from "../unknown";

/** By `group/Kind` or by group. Any other name is a DNS subdomain. */
const NAME_FORMS = new Map([
  ["/Namespace", forms.DNS_LABEL],
  ["/Service", forms.SERVICE_NAME],
  ["/Event", forms.PATH_SEGMENT],
  ["apps/StatefulSet", forms.DNS_LABEL],
  ["batch/CronJob", forms.subdomainOf(52)],
  ["networking.k8s.io/IPAddress", forms.PATH_SEGMENT],
  ["policy/PodDisruptionBudget", forms.PATH_SEGMENT],
  ["storage.k8s.io/CSIDriver", forms.PATH_SEGMENT],
  ["apiregistration.k8s.io", forms.PATH_SEGMENT],
  ["certificates.k8s.io", forms.PATH_SEGMENT],
  ["rbac.authorization.k8s.io", forms.PATH_SEGMENT],
]);

const FINALIZER: forms.Form = {
  words: "a name with a domain, such as `example.com/keep`",
  test: (text) => /\/|^(kubernetes|orphan|foregroundDeletion)$/.test(text),
};

/** Servers of their own stand behind some groups, with their own ideas of a name. */
const mayBeAggregated = (group: string, hasSchema: boolean) =>
  group.endsWith(".openshift.io") || (!hasSchema && group.endsWith("k8s.io"));

export function objectMetadata(object: Place, { group, kind }: Gvk, hasSchema: boolean): void {
  const metadata = object.at("metadata");
  object.require("metadata");
  metadata.require("name");
  const usual = mayBeAggregated(group, hasSchema) ? forms.PATH_SEGMENT : forms.SUBDOMAIN;
  metadata.at("name").is(NAME_FORMS.get(`${group}/${kind}`) ?? NAME_FORMS.get(group) ?? usual);
  metadata.at("namespace").is(forms.DNS_LABEL);
  labelsAndAnnotations(metadata);
  for (const finalizer of metadata.at("finalizers").items) {
    finalizer.is(forms.QUALIFIED_NAME);
    if (group === "" || group === "apps") finalizer.is(FINALIZER);
  }
  const owners = metadata.at("ownerReferences").items;
  for (const owner of owners) owner.require("apiVersion", "kind", "name", "uid");
  const [first, second] = owners.map((owner) => owner.at("controller")).filter(({ value }) => value === true);
  if (first) second?.conflict("may be true for only one owner", first);
}

export function labelsAndAnnotations(metadata: Place): void {
  labels(metadata.at("labels"));
  const annotations = metadata.at("annotations");
  for (const annotation of annotations.members) annotation.keyIs(forms.ANNOTATION_KEY);
  const size = annotations.members.reduce((sum, { step, text = "" }) => sum + String(step).length + text.length, 0);
  if (size > 256 * 1024) annotations.refuse("value", "must hold at most 256 KiB");
}

export function labels(map: Place): void {
  for (const label of map.members) {
    label.keyIs(forms.QUALIFIED_NAME);
    label.is(forms.LABEL_VALUE);
  }
}

export function labelSelector(selector: Place): void {
  labels(selector.at("matchLabels"));
  for (const requirement of selector.at("matchExpressions").items) {
    requirement.at("operator").isOneOf("In", "NotIn", "Exists", "DoesNotExist");
    selectorRequirement(requirement);
    for (const value of requirement.at("values").items) value.is(forms.LABEL_VALUE);
  }
}

export function selectorRequirement(requirement: Place): void {
  const operator = requirement.at("operator");
  requirement.at("key").is(forms.QUALIFIED_NAME);
  if (/^(In|NotIn|Gt|Lt)$/.test(operator.text ?? "")) requirement.require("values");
  if (/^(Exists|DoesNotExist)$/.test(operator.text ?? ""))
    requirement.at("values").forbid(`with ${code(`${operator.text}`)}`, operator);
}

/** A workload's selector must select something, and the pods of its own template above all. */
export function selectsOwnPods(selector: Place, podLabels: Place): void {
  const [wanted, requirements] = [selector.at("matchLabels"), selector.at("matchExpressions")];
  const hasNoLabels = wanted.absent || (isMap(wanted.value) && wanted.members.length === 0);
  if (!selector.absent && hasNoLabels && requirements.empty) selector.refuse("missing", "lacks a label to select by");
  const missed = (label: Place, demand: Place) => {
    if (label.absent) podLabels.conflict(`must have ${code(String(label.step))}, which the selector asks for`, demand);
    else label.conflict("must be what the selector asks for", demand);
  };
  for (const demand of wanted.members) {
    const label = podLabels.at(String(demand.step));
    if (demand.value === UNKNOWN_VALUE) continue;
    if (label.value === undefined || surelyDiffer(label.value, demand.value)) missed(label, demand);
  }
  for (const demand of requirements.items) {
    const [key, operator, values] = [demand.at("key").text, demand.at("operator").text, demand.at("values")];
    if (!key) continue;
    const label = podLabels.at(key);
    const isUnlisted = values.given && values.items.every(({ value }) => surelyDiffer(value, label.value));
    const isListed = label.text !== undefined && values.items.some(({ text }) => text === label.text);
    const fails = {
      In: label.value === undefined || isUnlisted,
      NotIn: isListed,
      Exists: label.value === undefined,
      DoesNotExist: label.given,
    };
    if (Object.entries(fails).some(([name, failed]) => failed && name === operator)) missed(label, demand);
  }
}
