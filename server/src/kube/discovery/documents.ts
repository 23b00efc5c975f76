import * as v from "valibot";
import { apiVersionOf, type Gvk, gvkName } from "../gvk";
import type { Availability, ClusterView, ServedKind, Unknown } from "./served";

export type GroupVersion = Omit<Gvk, "kind">;

/** What a server said of its kinds. */
export interface Discovery {
  readonly kinds: readonly ServedKind[];
  /** By `apiVersion`: the group versions that the server lists but could not describe. */
  readonly unanswered: Readonly<Record<string, Unknown>>;
}

// Go writes an empty list as null, or leaves it out.
const list = <Item extends v.GenericSchema>(item: Item) => v.nullish(v.array(item), []);

const AggregatedList = v.object({
  kind: v.literal("APIGroupDiscoveryList"),
  items: list(
    v.object({
      metadata: v.nullish(v.object({ name: v.optional(v.string(), "") }), {}),
      versions: list(
        v.object({
          version: v.string(),
          freshness: v.optional(v.string()),
          resources: list(
            v.object({
              resource: v.string(),
              responseKind: v.nullish(v.object({ kind: v.optional(v.string()) })),
              scope: v.optional(v.string()),
              verbs: list(v.string()),
            }),
          ),
        }),
      ),
    }),
  ),
});

const CoreVersions = v.object({ kind: v.literal("APIVersions"), versions: v.array(v.string()) });

const GroupList = v.object({
  kind: v.literal("APIGroupList"),
  groups: list(v.object({ name: v.string(), versions: list(v.object({ version: v.string() })) })),
});

const ResourceList = v.object({
  kind: v.literal("APIResourceList"),
  resources: list(v.object({ name: v.string(), kind: v.string(), namespaced: v.boolean(), verbs: list(v.string()) })),
});

/** Reads the aggregated form of `/api` or `/apis`; undefined for any other reply. */
export function parseAggregated(reply: unknown): Discovery | undefined {
  const parsed = v.safeParse(AggregatedList, reply);
  if (!parsed.success) return undefined;
  const kinds: ServedKind[] = [];
  const unanswered: Record<string, Unknown> = {};
  for (const { metadata, versions } of parsed.output.items) {
    for (const { version, freshness, resources } of versions) {
      const group = metadata.name;
      if (freshness === "Stale") {
        const apiVersion = apiVersionOf({ group, version });
        const detail = `The APIService behind ${apiVersion} is not answering.`;
        unanswered[apiVersion] = { state: "unknown", reason: "unreachable", detail };
        continue;
      }
      for (const { resource: plural, responseKind, scope, verbs } of resources) {
        // An entry without a kind only holds subresources.
        if (!responseKind?.kind) continue;
        const { kind } = responseKind;
        kinds.push({ group, version, kind, plural, namespaced: scope === "Namespaced", verbs: verbs.toSorted() });
      }
    }
  }
  return { kinds, unanswered };
}

/** Reads the older form of `/api` or `/apis`, which only names group versions; undefined for any other reply. */
export function parseGroupVersions(reply: unknown): GroupVersion[] | undefined {
  if (v.is(CoreVersions, reply)) return reply.versions.map((version) => ({ group: "", version }));
  const parsed = v.safeParse(GroupList, reply);
  if (!parsed.success) return undefined;
  return parsed.output.groups.flatMap(({ name, versions }) =>
    versions.map(({ version }) => ({ group: name, version })),
  );
}

/** Reads one group version's own list, without its subresources; undefined for any other reply. */
export function parseResources({ group, version }: GroupVersion, reply: unknown): ServedKind[] | undefined {
  const parsed = v.safeParse(ResourceList, reply);
  if (!parsed.success) return undefined;
  return parsed.output.resources
    .filter(({ name }) => !name.includes("/"))
    .map(({ name: plural, kind, namespaced, verbs }) => {
      return { group, version, kind, plural, namespaced, verbs: verbs.toSorted() };
    });
}

/** The core group has a path of its own. */
export const pathOf = ({ group, version }: GroupVersion): string =>
  group ? `/apis/${group}/${version}` : `/api/${version}`;

/** A view that answers from `discovery`, and has schemas only for the kinds that it lists. */
export function viewOf(discovery: Discovery, rest: Omit<ClusterView, "kinds" | "ask">): ClusterView {
  const served = new Set(discovery.kinds.map(gvkName));
  const unanswered = new Map(Object.entries(discovery.unanswered));
  return {
    ...rest,
    kinds: discovery.kinds,
    schema: (gvk) => (served.has(gvkName(gvk)) ? rest.schema(gvk) : undefined),
    ask(group, kind, versions): Availability {
      const version = versions.find((version) => served.has(gvkName({ group, version, kind })));
      if (version !== undefined) return { state: "served", version };
      const unknown = versions.map((version) => unanswered.get(apiVersionOf({ group, version }))).find(Boolean);
      return unknown ?? { state: "unserved" };
    },
  };
}
