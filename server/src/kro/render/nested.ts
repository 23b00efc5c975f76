import { isDeepStrictEqual } from "node:util";
import { code } from "../../text/words";
import { definerOf } from "../model/instance-kind";
import type { TypedRgd } from "../model/typed-rgd";
import { type Data, metadataOf } from "./data";
import { DEEPEST_NESTING, MOST_OBJECTS } from "./faults";
import type { RenderedObject, Rendering } from "./rendering";
import { holdsSecret } from "./secrets";

const STATES = ["skipped", "waiting", "failed", "refused", "undecided"] as const;

/** A rendering in which each instance of another RGD is followed by its own objects. */
export function withNested(
  root: TypedRgd,
  instance: Data,
  renderOne: (rgd: TypedRgd, instance: Data) => Rendering,
): Rendering {
  const top = renderOne(root, instance);
  const objects: RenderedObject[] = [];
  const whole = { ...top, objects, notes: [...top.notes] };

  function obstacle(chain: readonly TypedRgd[], { source: { gvk } }: TypedRgd, object: Data): string | undefined {
    if (chain.some(({ source }) => isDeepStrictEqual(source.gvk, gvk))) return `${gvk?.kind} holds itself`;
    if (chain.length > DEEPEST_NESTING) return `RGDs are nested more than ${DEEPEST_NESTING} deep`;
    if (objects.length > MOST_OBJECTS) return `there are more than ${MOST_OBJECTS} objects`;
    // kro would copy it into objects, where nothing marks it as secret.
    return holdsSecret(metadataOf(object).namespace) ? "its namespace comes from a Secret" : undefined;
  }

  function add(rgd: TypedRgd, rendering: Rendering, above: readonly TypedRgd[], prefix: string): void {
    const chain = [...above, rgd];
    let member = 0;
    for (const [at, object] of rendering.objects.entries()) {
      const { resource, marked } = object;
      member = rendering.objects[at - 1]?.resource === resource ? member + 1 : 0;
      objects.push(prefix ? { ...object, nestedId: prefix + resource.id } : object);
      const child = definerOf(rgd.definitionOf(resource))?.rgd;
      if (!child || rendering.refused.some(({ id }) => id === resource.id)) continue;
      const id = prefix + resource.id + (resource.collection ? `[${member}]` : "");
      const why = obstacle(chain, child, marked);
      if (why) {
        whole.notes.push(`${code(id)} is not expanded, because ${why}.`);
        continue;
      }
      const given = renderOne(child, marked);
      const doubt = rendering.undecided?.some((each) => each.id === resource.id);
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
    whole.notes.push("An object with a `/` in its id is applied by kro for the nested instance above it.");
  return whole;
}

/** Nothing is certain to exist, or to fail, in an instance that may not exist. */
function uncertain(rendering: Rendering, owner: string): Rendering {
  const doubt = `It is part of ${code(owner)}, which may be skipped.`;
  const faults = [...rendering.failed, ...rendering.refused];
  const own = new Map(rendering.undecided?.map(({ id, reason }) => [id, reason]));
  const ids = new Set(rendering.objects.map(({ resource }) => resource.id));
  return {
    ...rendering,
    failed: [],
    refused: [],
    undecided: [...ids].map((id) => ({ id, reason: own.get(id) ?? doubt })),
    notes: [...rendering.notes, ...faults.map(({ id, reason }) => `If it is included, ${code(id)} fails: ${reason}`)],
  };
}
