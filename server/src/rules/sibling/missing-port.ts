import type { TypedGraph } from "../../kro/model/typed-graph";
import { namedBy, templatesOf, type Written } from "../../kro/model/written";
import { code } from "../../text/words";
import { headOf, isText } from "../../yaml/tree";
import type { Report, Rule } from "../rule";
import { isNoneOf, nameAdvice } from "./shared/names";
import { containersOf, isBeside, missedKeys, podsOf, servicesOf } from "./shared/pods";

export const missingPort: Rule = {
  id: "sibling/missing-port",
  severity: "warning",
  summary: "A Service, an Ingress, a route or a probe names a port that its target in the graph does not have.",
  check: {
    *graph(graph) {
      yield* probePorts(graph);
      const services = servicesOf(graph);
      if (services.length === 0) return;
      for (const service of services) yield* targetPorts(service);
      for (const { name, namespace, port, key } of backendsOf(graph)) {
        const targets = port.node ? namedBy(name, services, namespace) : [];
        const ports = targets.flatMap((service) => service.at("spec", "ports").items).map((each) => each.at(key));
        yield* missing(port, ports, targets[0], "requests to this backend will fail");
      }
    },
  },
};

/** A container may listen on a number that it does not declare, so only a name can be missing. */
const isName = ({ node }: Written): boolean => isText(node) && /^(?!\d+$)[a-z\d-]+$/.test(node.value);

function* probePorts(graph: TypedGraph): Iterable<Report> {
  for (const container of podsOf(graph).flatMap(containersOf)) {
    const names = container.at("ports").items.map((port) => port.at("name"));
    for (const probe of ["startupProbe", "readinessProbe", "livenessProbe"])
      for (const port of ["httpGet", "tcpSocket"].map((action) => container.at(probe, action, "port")).filter(isName))
        yield* missing(port, names, container, "this probe can never run");
  }
}

function* targetPorts(service: Written): Iterable<Report> {
  const named = service
    .at("spec", "ports")
    .items.map((port) => port.at("targetPort"))
    .filter(isName);
  const selector = service.at("spec", "selector");
  if (named.length === 0 || selector.absent) return;
  const pods = podsOf(service.graph).filter((pod) => missedKeys(selector, pod).length === 0);
  const isSelected = (pod: Written) =>
    selector.open
      ? isText(selector.node) && selector.node.value.startsWith(`\${${pod.resource.id}.spec.`)
      : selector.keys.some((key) => selector.at(key).equals(pod.at("metadata", "labels", key)));
  const selected = pods.find((pod) => isSelected(pod) && isBeside(service, pod));
  const ports = pods.flatMap(containersOf).flatMap((container) => container.at("ports").items);
  const names = ports.map((port) => port.at("name"));
  for (const port of named) yield* missing(port, names, selected, "the Service will have no endpoints for it");
}

function backendsOf(graph: TypedGraph) {
  const ofIngresses = templatesOf(graph, "Ingress")
    .flatMap((ingress) => [
      ingress.at("spec", "defaultBackend", "service"),
      ...ingress
        .at("spec", "rules")
        .items.flatMap((rule) => rule.at("http", "paths").items.map((path) => path.at("backend", "service"))),
    ])
    // To the AWS Load Balancer Controller this name means that an annotation holds the backend.
    .filter((backend) => backend.at("port", "name").text !== "use-annotation")
    .flatMap((backend) => [
      { name: backend.at("name"), namespace: undefined, port: backend.at("port", "name"), key: "name" },
      { name: backend.at("name"), namespace: undefined, port: backend.at("port", "number"), key: "port" },
    ]);
  const ofRoutes = templatesOf(graph, "HTTPRoute", "GRPCRoute", "TCPRoute", "TLSRoute", "UDPRoute")
    .flatMap((route) => route.at("spec", "rules").items.flatMap((rule) => rule.at("backendRefs").items))
    .filter((backend) => backend.at("kind").absent || backend.at("kind").text === "Service")
    .map((each) => ({ name: each.at("name"), namespace: each.at("namespace"), port: each.at("port"), key: "port" }));
  return [...ofIngresses, ...ofRoutes];
}

function* missing(port: Written, ports: Written[], target: Written | undefined, harm: string): Iterable<Report> {
  const { node, text } = port;
  if (!target?.node || !node || typeof text !== "string" || !isNoneOf(port, ports)) return;
  const valid = [...new Set(ports.map((each) => each.text).filter((each) => typeof each === "string"))];
  const { hint, fixes } = nameAdvice(port, valid, "ports");
  const id = code(target.resource.id);
  yield {
    range: headOf(node),
    message: `${id} has no port ${code(text)}, so ${harm}.${hint}`,
    related: [{ range: headOf(ports.find((each) => each.node)?.node ?? target.node), message: `The ports of ${id}.` }],
    fixes,
  };
}
