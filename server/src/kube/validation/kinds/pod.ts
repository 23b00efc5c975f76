import * as forms from "../forms";
import { type Place, unique } from "../place";
import { container, securityContext } from "./container";
import { labelSelector, labels, selectorRequirement } from "./metadata";
import { volume } from "./storage";

/** `claims` are a StatefulSet's templates, which its containers mount as if they were volumes. */
export function podSpec(spec: Place, claims?: Place): void {
  spec.require("containers");
  const volumes = claims ? [spec.at("volumes"), claims] : [spec.at("volumes")];
  const [containers, initContainers] = [spec.at("containers").items, spec.at("initContainers").items];
  spec.at("volumes").items.forEach(volume);
  for (const each of containers) container(each, volumes);
  for (const each of initContainers) container(each, volumes, { isInit: true });
  unique([...containers, ...initContainers], "name");
  const ports = containers.flatMap((each) => each.at("ports").items);
  unique(ports, "hostPort", { protocol: "TCP", hostIP: "" });
  if (spec.at("hostNetwork").value === true) {
    for (const [host, own] of ports.map((each) => [each.at("hostPort"), each.at("containerPort")] as const)) {
      if (host.number > 0 && Math.abs(host.number - own.number) > 0)
        host.conflict("must equal `containerPort` on the host's network", own);
    }
  }
  spec.at("ephemeralContainers").forbid("when an object is created");
  for (const key of ["serviceAccountName", "nodeName", "priorityClassName", "runtimeClassName"])
    spec.at(key).is(forms.SUBDOMAIN);
  for (const key of ["hostname", "subdomain"]) spec.at(key).is(forms.DNS_LABEL);
  spec.at("activeDeadlineSeconds").within(1, 2 ** 31 - 1);
  if (spec.at("hostPID").value === true)
    spec.at("shareProcessNamespace").forbid("beside `hostPID`", spec.at("hostPID"));
  securityContext(spec.at("securityContext"));
  names(spec);
  scheduling(spec);
}

function names(spec: Place): void {
  const servers = spec.at("dnsConfig", "nameservers");
  if (spec.at("dnsPolicy").text === "None") {
    spec.require("dnsConfig");
    spec.at("dnsConfig").require("nameservers");
  }
  if (servers.items.filter(({ given }) => given).length > 3) servers.refuse("value", "must have at most 3 items");
  for (const server of servers.items) server.is(forms.IP);
  for (const option of spec.at("dnsConfig", "options").items) option.require("name");
  for (const alias of spec.at("hostAliases").items) {
    alias.at("ip").is(forms.IP);
    for (const name of alias.at("hostnames").items) name.is(forms.SUBDOMAIN);
  }
}

const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

function scheduling(spec: Place): void {
  labels(spec.at("nodeSelector"));
  spec.at("tolerations").items.forEach(toleration);
  for (const constraint of spec.at("topologySpreadConstraints").items) {
    constraint.atLeast(1, "maxSkew", "minDomains");
    labelSelector(constraint.at("labelSelector"));
  }
  for (const affinity of spec.at("affinity").members) {
    const [required, preferred] = [affinity.at(REQUIRED), affinity.at(PREFERRED).items];
    for (const each of preferred) each.at("weight").within(1, 100);
    if (affinity.step === "nodeAffinity") {
      required.require("nodeSelectorTerms");
      const demands = required.at("nodeSelectorTerms").items.flatMap((term) => term.at("matchExpressions").items);
      for (const value of demands.flatMap((demand) => demand.at("values").items)) value.is(forms.LABEL_VALUE);
      const terms = [...required.at("nodeSelectorTerms").items, ...preferred.map((each) => each.at("preference"))];
      for (const term of terms) term.at("matchExpressions").items.forEach(selectorRequirement);
      continue;
    }
    for (const term of [...required.items, ...preferred.map((each) => each.at("podAffinityTerm"))]) {
      term.at("topologyKey").is(forms.QUALIFIED_NAME);
      labelSelector(term.at("labelSelector"));
      labelSelector(term.at("namespaceSelector"));
      for (const namespace of term.at("namespaces").items) namespace.is(forms.DNS_LABEL);
    }
  }
}

function toleration(place: Place): void {
  const [operator, effect] = [place.at("operator"), place.at("effect")];
  place.at("key").is(forms.QUALIFIED_NAME);
  if (operator.text === "Exists") place.at("value").forbid("with `Exists`", operator);
  if (operator.or("Equal") === "Equal") {
    place.require("key");
    place.at("value").is(forms.LABEL_VALUE);
  }
  if ((effect.or("") ?? "NoExecute") !== "NoExecute")
    place.at("tolerationSeconds").forbid("unless `effect` is `NoExecute`", effect);
}
