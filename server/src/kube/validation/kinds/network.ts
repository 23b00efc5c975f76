import * as forms from "../forms";
import { type Place, unique } from "../place";
import { labelSelector, labels } from "./metadata";
import { port } from "./numbers";

export function serviceSpec(spec: Place): void {
  const [typePlace, address] = [spec.at("type"), spec.at("clusterIP")];
  const type = typePlace.or("ClusterIP");
  const ports = spec.at("ports").items;
  const mayBeHeadless = (address.or("") ?? "None") === "None" || !spec.at("clusterIPs").empty;
  if (type === "ExternalName") {
    spec.require("externalName");
    spec.at("externalName").is(forms.EXTERNAL_NAME);
    for (const key of ["clusterIP", "ipFamilies", "ipFamilyPolicy"])
      spec.at(key).forbid("in an `ExternalName` service", typePlace);
  } else if (type && !mayBeHeadless) spec.require("ports");
  if (address.text !== "None") address.is({ ...forms.IP, words: "an IP address or `None`" });
  else if (type === "NodePort" || type === "LoadBalancer")
    address.conflict(`may not be \`None\` in a \`${type}\` service`, typePlace);
  const isSeveral = ports.filter(({ given }) => given).length > 1;
  for (const each of ports) {
    if (isSeveral) each.require("name");
    each.at("name").is(forms.DNS_LABEL);
    each.at("appProtocol").is(forms.QUALIFIED_NAME);
    port(each.at("port"));
    for (const key of ["targetPort", "nodePort"]) port(each.at(key), { optional: true });
    if (type === "ClusterIP") each.at("nodePort").forbid("in a `ClusterIP` service", typePlace);
  }
  unique(ports, "name");
  unique(ports, "nodePort", { protocol: "TCP" });
  labels(spec.at("selector"));
  for (const each of spec.at("externalIPs").items) each.is(forms.IP);
  for (const range of spec.at("loadBalancerSourceRanges").items)
    range.is({ ...forms.CIDR, test: (text) => forms.CIDR.test(text.trim()) });
  if (spec.at("sessionAffinity").text === "ClientIP")
    spec.at("sessionAffinityConfig", "clientIP", "timeoutSeconds").within(1, 86400);
  if (type && type !== "LoadBalancer") {
    for (const key of [
      "loadBalancerSourceRanges",
      "loadBalancerClass",
      "allocateLoadBalancerNodePorts",
      "healthCheckNodePort",
    ]) {
      spec.at(key).forbid("unless `type` is `LoadBalancer`", typePlace);
    }
  }
  if (type === "ClusterIP" && spec.at("externalIPs").empty)
    spec.at("externalTrafficPolicy").forbid("in a service that is not reached from outside", typePlace);
}

export function ingressSpec(spec: Place): void {
  spec.atLeastOne(["rules", "defaultBackend"]);
  spec.at("ingressClassName").is(forms.SUBDOMAIN);
  backend(spec.at("defaultBackend"));
  for (const tls of spec.at("tls").items) {
    for (const host of tls.at("hosts").items) host.is(forms.HOST);
    tls.at("secretName").is(forms.SUBDOMAIN);
  }
  for (const rule of spec.at("rules").items) {
    const host = rule.at("host");
    host.is(forms.HOST);
    if (forms.IP.test(host.text ?? "")) host.refuse("value", "must be a DNS name, not an IP address");
    rule.at("http").require("paths");
    for (const each of rule.at("http", "paths").items) {
      const [path, type] = [each.at("path"), each.at("pathType")];
      backend(each.at("backend"));
      path.is(forms.ABSOLUTE_PATH);
      if (type.text !== "Exact" && type.text !== "Prefix") continue;
      each.require("path");
      if (/\/\/|\/\.\.?(\/|$)|%2f/i.test(path.text ?? ""))
        path.conflict("may not hold `//`, `/.`, `/..` or `%2F` as a step", type);
    }
  }
}

function backend(place: Place): void {
  const service = place.at("service");
  place.exactlyOne(["service", "resource"]);
  service.at("name").is(forms.SERVICE_NAME);
  service.require("port");
  const [name, number] = [service.at("port", "name"), service.at("port", "number")];
  service.at("port").atLeastOne(["name", "number"]);
  if (name.given) number.forbid("beside `name`", name);
  port(name);
  port(number, { optional: !name.empty });
}

export function networkPolicySpec(spec: Place): void {
  labelSelector(spec.at("podSelector"));
  for (const type of spec.at("policyTypes").items) type.isOneOf("Ingress", "Egress");
  for (const rule of [...spec.at("ingress").items, ...spec.at("egress").items]) {
    for (const each of rule.at("ports").items) {
      const [first, last] = [each.at("port"), each.at("endPort")];
      port(first);
      port(last);
      if (first.absent || first.text) last.forbid("unless `port` is a number", first);
      if (last.number < first.number) last.conflict("may not be less than `port`", first);
    }
    for (const peer of [...rule.at("from").items, ...rule.at("to").items]) {
      peer.atLeastOne(["podSelector", "namespaceSelector", "ipBlock"]);
      for (const key of ["podSelector", "namespaceSelector"]) {
        labelSelector(peer.at(key));
        peer.atMostOne([key, "ipBlock"]);
      }
      for (const range of [peer.at("ipBlock", "cidr"), ...peer.at("ipBlock", "except").items]) range.is(forms.CIDR);
    }
  }
}
