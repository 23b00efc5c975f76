import { Pending } from "../../cel/evaluation/pending";
import type { Refusal } from "../../kube/validation/object";
import { refusalsOf } from "../../kube/validation/object";
import { PartialText, UNKNOWN_VALUE } from "../../kube/validation/unknown";
import { code } from "../../text/words";
import { pathText } from "../../yaml/tree";
import { isCrd } from "../model/literals";
import { holdsFor } from "../model/refusals";
import type { TypedGraph } from "../model/typed-graph";
import type { GraphNode } from "../read/node";
import type { Data } from "./data";
import { mapLeaves } from "./data";
import { SecretValue } from "./secrets";

/** What the API server would say of a rendered object. What is pending or comes from a Secret passes. */
export function refusalsOfRendered(graph: TypedGraph, resource: GraphNode, object: Data): Refusal[] {
  const { gvk } = resource;
  const schema = isCrd(resource) ? undefined : graph.definitionOf(resource)?.schema;
  return gvk ? refusalsOf(withUnknowns(object), gvk, schema).filter((each) => holdsFor(resource, each)) : [];
}

export const refusalsWithoutSchema = (resource: GraphNode, object: Data): Refusal[] =>
  resource.gvk
    ? refusalsOf(withUnknowns(object), resource.gvk, undefined).filter((each) => holdsFor(resource, each))
    : [];

export const withUnknowns = (value: unknown): unknown =>
  mapLeaves(value, (leaf) => {
    if (leaf instanceof Pending && leaf.pieces) return new PartialText(leaf.pieces);
    return leaf instanceof Pending || leaf instanceof SecretValue ? UNKNOWN_VALUE : leaf;
  });

export const refusalText = ({ path, message }: Refusal): string =>
  `${path.length > 0 ? code(pathText(path)) : "it"} ${message}.`;
