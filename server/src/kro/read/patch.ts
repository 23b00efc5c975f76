import { type Entry, entriesOf, entryAt, nodeAt } from "../../yaml/tree";
import type { GraphNode } from "./node";

/** What a node sets beside its object's identity: its entry for `status`, and those for the object itself. */
export function contributionOf({ body }: GraphNode): { status: Entry | undefined; main: Entry[] } {
  const without = (entries: readonly Entry[], ...names: string[]) =>
    entries.filter(({ name }) => !names.includes(name));
  return {
    status: entryAt(body, "status"),
    main: [
      ...without(entriesOf(nodeAt(body, "metadata")), "name", "namespace"),
      ...without(entriesOf(body), "apiVersion", "kind", "metadata", "status"),
    ],
  };
}
