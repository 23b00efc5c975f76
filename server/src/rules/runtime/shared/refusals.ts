import { writtenRefusals } from "../../../kro/model/refusals";
import type { TypedGraph } from "../../../kro/model/typed-graph";
import type { GraphNode } from "../../../kro/read/node";
import type { Refusal } from "../../../kube/validation/object";
import { code } from "../../../text/words";
import { type Node, pathText } from "../../../yaml/tree";
import type { Report } from "../../rule";
import { marksOf } from "../../shared/refusals";
import { isApplied } from "./templates";

export interface Refused {
  readonly resource: GraphNode;
  readonly body: Node;
  readonly refusal: Refusal;
}

export const refusedFor = (graph: TypedGraph, ...causes: Refusal["cause"][]): Refused[] =>
  graph.source.resources.flatMap((resource) => {
    const { body } = resource;
    if (!body || !isApplied(graph, resource)) return [];
    return writtenRefusals(graph, resource).flatMap((refusal) =>
      causes.includes(refusal.cause) ? { resource, body, refusal } : [],
    );
  });

export function refusalText({ gvk }: GraphNode, { path, message }: Refusal): string {
  const subject = path.length > 0 ? code(pathText(path)) : "the template";
  return `The API server will refuse this ${gvk?.kind ?? "object"}: ${subject} ${message}.`;
}

export const reportOf = ({ resource, body, refusal }: Refused): Report => ({
  ...marksOf(body, refusal),
  message: refusalText(resource, refusal),
});
