import { MORE_KEY, Pending } from "../../cel/evaluation/pending";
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
import { isData, mapValues } from "./data";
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

export function withUnknowns(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withUnknowns);
  if (isData(value)) return value[MORE_KEY] instanceof Pending ? UNKNOWN_VALUE : mapValues(value, withUnknowns);
  if (value instanceof Pending && value.pieces) return new PartialText(value.pieces);
  return value instanceof Pending || value instanceof SecretValue ? UNKNOWN_VALUE : value;
}

export const refusalText = ({ path, message }: Refusal): string =>
  `${path.length > 0 ? code(pathText(path)) : "it"} ${message}.`;
