import { isDeepStrictEqual } from "node:util";
import { code } from "../../text/words";
import type { TypedGraph } from "../model/typed-graph";
import { Rgd } from "../read/rgd";
import { stampsGraph } from "../read/standalone";
import { type Data, metadataOf } from "./data";
import { DEEPEST_NESTING, MOST_OBJECTS } from "./faults";
import { innerGraphOf } from "./inner";
import type { RenderedObject, Rendering } from "./rendering";
import { holdsSecret } from "./secrets";

const STATES = ["skipped", "waiting", "failed", "refused", "undecided"] as const;

/** A rendering in which each instance of another RGD, and each Graph, is followed by its own objects. */
export function withNested(
  root: TypedGraph,
  instance: Data,
  renderOne: (graph: TypedGraph, instance: Data) => Rendering,
): Rendering {
  const top = renderOne(root, instance);
  const objects: RenderedObject[] = [];
  const whole = { ...top, objects, notes: [...top.notes] };

  function obstacle(chain: readonly TypedGraph[], child: TypedGraph, object: Data): string | undefined {
    const kindOf = ({ source }: TypedGraph) => (source instanceof Rgd ? source.gvk : undefined);
    const gvk = kindOf(child);
    if (gvk && chain.some((each) => isDeepStrictEqual(kindOf(each), gvk))) return `${gvk.kind} holds itself`;
    if (chain.length > DEEPEST_NESTING) return `RGDs are nested more than ${DEEPEST_NESTING} deep`;
    if (objects.length > MOST_OBJECTS) return `there are more than ${MOST_OBJECTS} objects`;
    // kro would copy it into objects, where nothing marks it as secret.
    return holdsSecret(metadataOf(object).namespace) ? "its namespace comes from a Secret" : undefined;
  }

  function add(graph: TypedGraph, rendering: Rendering, above: readonly TypedGraph[], prefix: string): void {
    const chain = [...above, graph];
    let member = 0;
    for (const [at, object] of rendering.objects.entries()) {
      const { resource, marked } = object;
      member = rendering.objects[at - 1]?.resource === resource ? member + 1 : 0;
      objects.push(prefix ? { ...object, nestedId: prefix + resource.path } : object);
      const child = innerGraphOf(graph, resource, marked);
      if (!child && stampsGraph(resource))
        whole.notes.push(`${code(prefix + resource.path)} is not expanded, because part of it is secret or not known.`);
      if (!child || rendering.refused.some(({ id }) => id === resource.path)) continue;
      const id = prefix + resource.path + (resource.collection ? `[${member}]` : "");
      const why = obstacle(chain, child, marked);
      if (why) {
        whole.notes.push(`${code(id)} is not expanded, because ${why}.`);
        continue;
      }
      const given = renderOne(child, marked);
      const doubt = rendering.undecided?.some((each) => each.id === resource.path);
      const inner = doubt ? uncertain(given, id) : given;
      for (const state of STATES) {
        const entries = inner[state]?.map((each) => ({ ...each, id: `${id}/${each.id}` }));
        if (entries) whole[state] = [...(whole[state] ?? []), ...entries];
      }
      whole.notes.push(...inner.notes.map((note) => `In ${code(id)}: ${note}`));
      add(child, inner, chain, `${id}/`);
    }
  }

  add(root, top, [], "");
  if (objects.length > top.objects.length)
    whole.notes.push("An object with a `/` in its id is applied by kro for the nested instance or Graph above it.");
  return whole;
}

/** Nothing is certain to exist, or to fail, in an instance that may not exist. */
function uncertain(rendering: Rendering, owner: string): Rendering {
  const doubt = `It is part of ${code(owner)}, which may be skipped.`;
  const faults = [...rendering.failed, ...rendering.refused];
  const own = new Map(rendering.undecided?.map(({ id, reason }) => [id, reason]));
  const ids = new Set(rendering.objects.map(({ resource }) => resource.path));
  return {
    ...rendering,
    failed: [],
    refused: [],
    undecided: [...ids].map((id) => ({ id, reason: own.get(id) ?? doubt })),
    notes: [...rendering.notes, ...faults.map(({ id, reason }) => `If it is included, ${code(id)} fails: ${reason}`)],
  };
}
