import { code } from "../../../text/words";
import * as forms from "../forms";
import { type Place, unique } from "../place";
import { labelSelector } from "./metadata";
import { amountOf, countOrPercentage, notNegative, positive } from "./numbers";

const METRIC_SOURCES = new Map([
  ["Resource", "resource"],
  ["ContainerResource", "containerResource"],
  ["Pods", "pods"],
  ["Object", "object"],
  ["External", "external"],
]);

export function autoscalerSpec(spec: Place): void {
  const [least, most, target] = [spec.at("minReplicas"), spec.at("maxReplicas"), spec.at("scaleTargetRef")];
  // A feature gate lets these two kinds of metric scale to zero.
  const mayBeZero =
    !spec.at("metrics").empty &&
    !(
      spec.at("metrics").given &&
      spec.at("metrics").items.every((each) => /Resource|Pods/.test(each.at("type").text ?? ""))
    );
  least.within(mayBeZero ? 0 : 1);
  spec.atLeast(1, "maxReplicas", "targetCPUUtilizationPercentage");
  if (most.number < least.number) most.conflict("may not be less than `minReplicas`", least);
  for (const key of ["kind", "name"]) target.at(key).is(forms.PATH_SEGMENT);
  if (target.at("kind").text && target.at("kind").text !== "ReplicationController") {
    const version = target.at("apiVersion");
    target.require("apiVersion");
    if (version.text && !/^[^/]+\/[^/]*$/.test(version.text))
      version.conflict("must name a group, as `apps/v1` does", target.at("kind"));
  }
  spec.at("metrics").items.forEach(metric);
  for (const rules of spec.at("behavior").members) {
    rules.at("stabilizationWindowSeconds").within(0, 3600);
    rules.at("selectPolicy").isOneOf("Max", "Min", "Disabled");
    for (const policy of rules.at("policies").items) {
      policy.at("type").isOneOf("Pods", "Percent");
      policy.atLeast(1, "value");
      policy.at("periodSeconds").within(1, 1800);
    }
  }
}

function metric(place: Place): void {
  place.at("type").isOneOf(...METRIC_SOURCES.keys());
  place.atMostOne([...METRIC_SOURCES.values()]);
  const key = METRIC_SOURCES.get(place.at("type").text ?? "");
  if (!key) return;
  place.require(key);
  place.at(key, "metric", "name").is(forms.PATH_SEGMENT);
  const target = place.at(key, "target");
  target.at("type").isOneOf("Utilization", "Value", "AverageValue");
  target.atLeast(1, "averageUtilization");
  for (const name of ["value", "averageValue"]) positive(target.at(name));
  if (key === "pods") target.require("averageValue");
  else if (key === "object") target.atLeastOne(["value", "averageValue"]);
  else target.exactlyOne([key === "external" ? "value" : "averageUtilization", "averageValue"]);
}

export function disruptionBudgetSpec(spec: Place): void {
  const bounds = ["minAvailable", "maxUnavailable"];
  spec.atMostOne(bounds);
  for (const key of bounds) countOrPercentage(spec.at(key));
  labelSelector(spec.at("selector"));
}

const COUNTED =
  /^(pods|services(\.nodeports|\.loadbalancers)?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims)$/;
const MEASURED = /^((requests|limits)\.)?(cpu|memory|ephemeral-storage)$|^(requests\.)?(storage$|hugepages-)/;

const QUOTA_NAME: forms.Form = {
  words: "a resource that Kubernetes knows, such as `requests.cpu` or `pods`, or a name with a `/`",
  test: (name) => forms.QUALIFIED_NAME.test(name) && (name.includes("/") || COUNTED.test(name) || MEASURED.test(name)),
};

export function quotaSpec(spec: Place): void {
  for (const amount of spec.at("hard").members) {
    amount.keyIs(QUOTA_NAME);
    notNegative(amount);
    if (COUNTED.test(String(amount.step)) && amountOf(amount) % 1 > 0) amount.refuse("value", "must be a whole number");
  }
}

/** Each is at most the next. */
const LIMIT_ORDER = ["min", "defaultRequest", "default", "max"];

export function limitRangeSpec(spec: Place): void {
  unique(spec.at("limits").items, "type");
  for (const limit of spec.at("limits").items) {
    const type = limit.at("type");
    if (!type.text?.includes("/")) type.isOneOf("Pod", "Container", "PersistentVolumeClaim");
    if (type.text === "Pod") {
      for (const key of ["default", "defaultRequest"])
        if (limit.at(key).members.some(({ given }) => given)) limit.at(key).forbid("for a `Pod`", type);
    }
    LIMIT_ORDER.forEach((lower, at) => {
      for (const amount of limit.at(lower).members) {
        for (const upper of LIMIT_ORDER.slice(at + 1)) {
          const bound = limit.at(upper, String(amount.step));
          if (amountOf(amount) > amountOf(bound)) amount.conflict(`may not be more than its ${code(upper)}`, bound);
        }
      }
    });
  }
}
