import type { ServedKind, Unknown } from "../kube/discovery/served";
import { type Gvk, gvkName } from "../kube/gvk";
import { groupKindName } from "../kube/ownership/applyset";
import { fieldOf } from "../kube/ownership/managed-fields";
import { forEachLimited } from "./api";
import { type Connection, OFFLINE } from "./connection";
import type { GetResult, KubeObject, ListResult } from "./objects";

/** One object or, without a name, all of a kind. */
export interface Wanted {
  readonly gvk: Gvk;
  readonly namespace?: string;
  readonly name?: string;
  readonly labelSelector?: string;
}

const keyOf = ({ gvk, namespace, name, labelSelector }: Wanted): string =>
  JSON.stringify([gvkName(gvk), namespace, name, labelSelector]);

/** The objects read for one inspection. Each is asked for once, so that all of it sees the same. */
export class LiveReads {
  private readonly results = new Map<string, GetResult | ListResult>();

  constructor(private readonly connection: Pick<Connection, "get" | "list">) {}

  /** Tells whether any of them was new. */
  async read(all: readonly Wanted[]): Promise<boolean> {
    const unread = new Map(all.filter((wanted) => !this.resultOf(wanted)).map((wanted) => [keyOf(wanted), wanted]));
    await forEachLimited([...unread], async ([key, { gvk, namespace, name, labelSelector }]) => {
      const { connection } = this;
      const asked = name ? connection.get(gvk, namespace, name) : connection.list(gvk, { namespace, labelSelector });
      this.results.set(key, await asked);
    });
    return unread.size > 0;
  }

  resultOf(wanted: Wanted): GetResult | ListResult | undefined {
    return this.results.get(keyOf(wanted));
  }

  get objects(): KubeObject[] {
    return distinct(
      [...this.results.values()].flatMap((result) =>
        result.state !== "found" ? [] : "object" in result ? result.object : result.objects,
      ),
    );
  }
}

/** One object may be read twice, or be served in two groups, as an Event is. */
const distinct = (objects: readonly KubeObject[]): KubeObject[] => [
  ...new Map(objects.map((object) => [object.metadata.uid ?? object, object])).values(),
];

/** Each kind that can be listed, at one of its versions. What cannot be written, as metrics, is no one's child. */
export function storedKinds(kinds: readonly ServedKind[]): ServedKind[] {
  const stored = kinds.filter(({ verbs }) => verbs.includes("list") && verbs.includes("delete"));
  return [...new Map(stored.toReversed().map((kind) => [groupKindName(kind), kind])).values()].reverse();
}

export interface Members {
  readonly objects: readonly KubeObject[];
  /** The kinds, or whole group versions, that could not be searched. */
  readonly unsearched: readonly { readonly name: string; readonly problem: Unknown }[];
}

/** The objects of any kind that carry a label, in these namespaces or in none. */
export async function labelledObjects(
  connection: Connection,
  label: string,
  value: string,
  namespaces: readonly string[],
): Promise<Members> {
  const discovery = connection.knowledge()?.discovery;
  if (!discovery)
    return { objects: [], unsearched: [{ name: "any kind", problem: connection.status().problem ?? OFFLINE }] };
  const lists = storedKinds(discovery.kinds).flatMap((gvk) =>
    (gvk.namespaced ? namespaces : [undefined]).map((namespace) => ({
      gvk,
      namespace,
      labelSelector: `${label}=${value}`,
    })),
  );
  const reads = new LiveReads(connection);
  await reads.read(lists);
  const refused = lists.flatMap((list) => {
    const problem = reads.resultOf(list);
    return problem?.state === "unknown" ? { name: groupKindName(list.gvk), problem } : [];
  });
  return {
    // An aggregated API may ignore the selector.
    objects: reads.objects.filter((object) => fieldOf(object, "metadata", "labels", label) === value),
    unsearched: [...refused, ...Object.entries(discovery.unanswered).map(([name, problem]) => ({ name, problem }))],
  };
}
