import type { Reference, Resource, Topology } from "./model";

export interface Edge {
  readonly from: Resource;
  readonly reference: Reference;
}

/** With a repeated id, which is an error of its own, the first resource counts. */
export function byId(graph: Pick<Topology, "resources">): Map<string, Resource> {
  return new Map(graph.resources.toReversed().map((resource) => [resource.id, resource]));
}

/**
 * Resources after all that they name, and otherwise in file order. Those in or behind a cycle come last. A nested graph
 * is followed at once by its own nodes.
 */
export function creationOrder({ resources }: Topology): Resource[] {
  const within = (holder: string | undefined): Resource[] =>
    ordered(resources.filter(({ parent }) => parent === holder)).flatMap((each) =>
      each.role === "graph" ? [each, ...within(each.id)] : each,
    );
  return [...new Set([...within(undefined), ...resources])];
}

function ordered(resources: readonly Resource[]): Resource[] {
  const ids = byId({ resources });
  const placed = new Set<Resource>();
  const isPlaced = ({ target }: Reference) => !ids.has(target) || placed.has(ids.get(target) as Resource);
  for (let before = -1; before < placed.size; ) {
    before = placed.size;
    for (const resource of resources) if (resource.references.every(isPlaced)) placed.add(resource);
  }
  return [...new Set([...placed, ...resources])];
}

/** Cycles through two or more resources, as their edges in order. No two of them share a resource. */
export function cycles(graph: Topology): Edge[][] {
  const ids = byId(graph);
  const found: Edge[][] = [];
  const done = new Set<Resource>();
  const reported = new Set<Resource>();
  for (const start of graph.resources) {
    // An explicit stack, because a chain of resources may be longer than the call stack is deep.
    const trail = done.has(start) ? [] : [{ from: start, next: 0 }];
    const depths = new Map([[start, 0]]);
    for (let top = trail.at(-1); top; top = trail.at(-1)) {
      const reference = top.from.references[top.next++];
      const target = reference && ids.get(reference.target);
      if (!reference) {
        done.add(top.from);
        trail.pop();
      } else if (!target || target === top.from || done.has(target)) continue;
      else if (!depths.has(target)) depths.set(target, trail.push({ from: target, next: 0 }) - 1);
      else {
        const loop = trail.slice(depths.get(target));
        if (loop.some(({ from }) => reported.has(from))) continue;
        for (const { from } of loop) reported.add(from);
        found.push(loop.map(({ from, next }) => ({ from, reference: from.references[next - 1] as Reference })));
      }
    }
  }
  return found;
}
