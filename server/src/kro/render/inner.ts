import { definerOf } from "../model/instance-kind";
import type { TypedGraph } from "../model/typed-graph";
import { kroForGraphs, TypedStandaloneGraph } from "../model/typed-standalone";
import { readManifests } from "../read/file";
import type { GraphNode } from "../read/node";
import { StandaloneGraph, stampsGraph } from "../read/standalone";
import { type Data, holdsPending } from "./data";
import { jsonText } from "./json-text";
import { holdsSecret } from "./secrets";

/** What kro renders in turn for an object: the RGD of its kind, or the Graph that it is, if all of that is known. */
export function innerGraphOf(graph: TypedGraph, resource: GraphNode, object: Data): TypedGraph | undefined {
  if (resource.role !== "template") return undefined;
  if (!stampsGraph(resource)) return definerOf(graph.definitionOf(resource))?.rgd;
  const [source] = holdsPending(object) || holdsSecret(object) ? [] : readManifests(jsonText(object)).sources;
  return source instanceof StandaloneGraph
    ? new TypedStandaloneGraph(source, kroForGraphs(graph.kro), graph.catalog)
    : undefined;
}
