import { SCHEDULE } from "../cron";
import * as forms from "../forms";
import type { Place } from "../place";
import { labelSelector, labelsAndAnnotations, selectsOwnPods } from "./metadata";
import { countOrPercentage, isZero } from "./numbers";
import { podSpec } from "./pod";
import { claimSpec } from "./storage";

function podTemplate(template: Place, claims?: Place): void {
  template.require("spec");
  labelsAndAnnotations(template.at("metadata"));
  podSpec(template.at("spec"), claims);
}

/** What all kinds have in common that keep pods running. */
export function replicaSetSpec(spec: Place, claims?: Place): void {
  const template = spec.at("template");
  spec.require("selector", "template");
  spec.atLeast(0, "replicas", "minReadySeconds");
  labelSelector(spec.at("selector"));
  template.at("spec", "restartPolicy").isOneOf("Always");
  template.at("spec", "activeDeadlineSeconds").forbid("in pods that are kept running");
  podTemplate(template, claims);
  if (template.given) selectsOwnPods(spec.at("selector"), template.at("metadata", "labels"));
}

export function deploymentSpec(spec: Place): void {
  replicaSetSpec(spec);
  spec.atLeast(0, "revisionHistoryLimit", "progressDeadlineSeconds");
  const [type, rolling] = [spec.at("strategy", "type"), spec.at("strategy", "rollingUpdate")];
  if (type.text === "Recreate") rolling.forbid("with `Recreate`", type);
  const [unavailable, surge] = [rolling.at("maxUnavailable"), rolling.at("maxSurge")];
  countOrPercentage(unavailable);
  countOrPercentage(surge, { capped: false });
  if (isZero(unavailable) && isZero(surge)) unavailable.conflict("may not be 0 when `maxSurge` is 0", surge);
  const [deadline, ready] = [spec.at("progressDeadlineSeconds"), spec.at("minReadySeconds")];
  if (deadline.number <= (ready.absent ? 0 : ready.number))
    deadline.conflict("must be more than `minReadySeconds`", ready);
  if (deadline.absent && ready.number >= 600)
    ready.conflict("must be less than `progressDeadlineSeconds`, which is 600");
}

export function statefulSetSpec(spec: Place): void {
  const claims = spec.at("volumeClaimTemplates");
  replicaSetSpec(spec, claims);
  for (const claim of claims.items) {
    claim.require("metadata", "spec");
    claim.at("metadata").require("name");
    claim.at("metadata", "name").is(forms.DNS_LABEL);
    claimSpec(claim.at("spec"));
  }
  spec.at("serviceName").is(forms.DNS_LABEL);
  spec.at("ordinals").atLeast(0, "start");
  const [type, rolling] = [spec.at("updateStrategy", "type"), spec.at("updateStrategy", "rollingUpdate")];
  if (type.text === "OnDelete") rolling.forbid("with `OnDelete`", type);
  rolling.atLeast(0, "partition");
  for (const policy of spec.at("persistentVolumeClaimRetentionPolicy").members) policy.isOneOf("Retain", "Delete");
}

export function daemonSetSpec(spec: Place): void {
  replicaSetSpec(spec);
  spec.atLeast(0, "revisionHistoryLimit");
  if (spec.at("updateStrategy", "type").or("RollingUpdate") !== "RollingUpdate") return;
  const rolling = spec.at("updateStrategy", "rollingUpdate");
  for (const bound of rolling.members) countOrPercentage(bound);
  const [unavailable, surge] = [rolling.at("maxUnavailable"), rolling.at("maxSurge")];
  const isPositive = ({ number, text = "" }: Place) => number > 0 || Number.parseInt(text, 10) > 0;
  if (isZero(unavailable) && (surge.absent || isZero(surge)))
    unavailable.conflict("may not be 0 when `maxSurge` is 0", surge);
  if (isPositive(surge) && (unavailable.absent || isPositive(unavailable)))
    surge.conflict("must be 0 unless `maxUnavailable` is 0", unavailable);
}

function jobSpec(spec: Place): void {
  const pod = spec.at("template", "spec");
  spec.atLeast(0, "parallelism", "completions", "activeDeadlineSeconds", "backoffLimit", "ttlSecondsAfterFinished");
  spec.atLeast(0, "backoffLimitPerIndex", "maxFailedIndexes");
  // Its default is `Always`, which a job may not have.
  pod.require("restartPolicy");
  const [restart, mode] = [pod.at("restartPolicy"), spec.at("completionMode")];
  restart.isOneOf("OnFailure", "Never");
  if (restart.text === "OnFailure") spec.at("podFailurePolicy").forbid("unless `restartPolicy` is `Never`", restart);
  if (mode.text === "Indexed" && spec.at("parallelism").given) spec.require("completions");
  if (mode.or("NonIndexed") === "NonIndexed") {
    for (const key of ["backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"])
      spec.at(key).forbid("unless `completionMode` is `Indexed`", mode);
  }
  podTemplate(spec.at("template"));
}

export function job(object: Place): void {
  const [spec, name] = [object.at("spec"), object.at("metadata", "name")];
  object.require("spec");
  jobSpec(spec);
  const manual = spec.at("manualSelector");
  if (manual.value === true) {
    spec.require("selector");
    if (spec.at("selector", "matchLabels").members.length > 0)
      selectsOwnPods(spec.at("selector"), spec.at("template", "metadata", "labels"));
  } else if ((manual.absent || manual.value === false) && forms.breaksForm(name.value, forms.LABEL_VALUE)) {
    name.refuse("value", "must have at most 63 characters, because it becomes a label of the job's pods");
  }
}

export function cronJobSpec(spec: Place): void {
  spec.at("schedule").is(SCHEDULE);
  spec.atLeast(0, "startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit");
  spec.at("timeZone").is(TIME_ZONE);
  spec.at("jobTemplate").require("spec");
  const template = spec.at("jobTemplate", "spec");
  jobSpec(template);
  for (const key of ["selector", "manualSelector"]) template.at(key).forbid("in a CronJob");
}

/** Which zones exist depends on the server's own database, so only the syntax is judged. */
const TIME_ZONE: forms.Form = {
  words: "the name of a time zone, such as `Europe/Paris`",
  test: (text) => !/^local$/i.test(text) && text.split("/").every((part) => /^(?!-|\.\.?$)[-+.\w]{1,14}$/.test(part)),
};
