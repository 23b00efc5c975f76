import type { KubeObject } from "../../cluster/clusters";
import { LiveReads, type Wanted } from "../../cluster/live-reads";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { GraphNode } from "../../kro/read/node";
import { type Rendering, render } from "../../kro/render";
import { asData, type Data, metadataOf, objectName } from "../../kro/render/data";
import { Halt, orHalt } from "../../kro/render/halt";
import { storedInstance } from "../../kro/render/instance";
import { expand } from "../../kro/render/objects";
import { Run } from "../../kro/render/run";
import { concealed, revealed, secretsOf } from "../../kro/render/secrets";
import { gvkOfObject } from "../../kube/ownership/applyset";
import { isSecret } from "../../kube/schema/envelope";
import type { Source } from "./source";

/** What a resource has, or reads, in the cluster. */
export interface Target {
  readonly resource: GraphNode;
  readonly wanted: Wanted;
  /** Fit to show, though its name may have been computed from a Secret. */
  readonly name: string;
}

export interface Observation {
  readonly rendering: Rendering;
  readonly run: Run;
  readonly externals: readonly Target[];
  readonly reads: LiveReads;
}

const textOf = (value: unknown): string | undefined => (typeof value === "string" && value ? value : undefined);

export function targetOf(resource: GraphNode, marked: Data): Target {
  const object = asData(revealed(marked));
  const { name, namespace, selector } = metadataOf(object);
  const equalities = Object.entries(asData(asData(selector).matchLabels)).map(([key, value]) => `${key}=${value}`);
  const [gvk, where] = [gvkOfObject(object), textOf(namespace)];
  // The rest of a selector is applied in rendering.
  return resource.bySelector
    ? {
        resource,
        wanted: { gvk, namespace: where, labelSelector: equalities.join() },
        name: `The list of ${gvk.kind} objects`,
      }
    : { resource, wanted: { gvk, namespace: where, name: textOf(name) }, name: objectName(asData(concealed(marked))) };
}

/** The external references whose names can be worked out from what has been read. */
function externalsOf(graph: TypedGraph, instance: KubeObject, run: Run): Target[] {
  return [...run.outcomes].flatMap(([resource, outcome]) => {
    if (!resource.external || (outcome instanceof Halt && outcome.state !== "waiting")) return [];
    const bodies = orHalt(() => expand(graph, resource, run.evaluationOf(resource)));
    return (bodies instanceof Halt ? [] : bodies).map((body) => {
      const inherits = !resource.bySelector && graph.definitionOf(resource)?.namespaced !== false;
      const namespace = metadataOf(body).namespace || (inherits ? instance.metadata.namespace : undefined);
      return targetOf(resource, { ...body, metadata: { ...metadataOf(body), namespace } });
    });
  });
}

/** Renders and reads in turn, because one object's name may come from another's live fields. */
export async function observe(graph: TypedGraph, marked: KubeObject, source: Source): Promise<Observation> {
  const reads = new LiveReads(source);
  const stored = storedInstance(graph, asData(revealed(marked)));
  for (;;) {
    const observed = reads.objects;
    const { objects } = render(graph, marked, observed);
    const run = new Run(graph, stored, { observed, secrets: secretsOf(marked, undefined) });
    const owned = objects.map((each) => targetOf(each.resource, each.marked));
    const externals = externalsOf(graph, marked, run);
    if (await reads.read([...owned, ...externals].map(({ wanted }) => wanted))) continue;
    // Rendering marks what comes from a Secret only if that is observed, so one that was not read stands in for itself.
    const secrets = objects.map(({ object }) => object).filter(isSecret);
    return { rendering: render(graph, marked, [...secrets, ...observed]), run, externals, reads };
  }
}
