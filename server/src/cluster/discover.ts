import {
  type Discovery,
  type GroupVersion,
  parseAggregated,
  parseGroupVersions,
  parseResources,
  pathOf,
} from "../kube/discovery/documents";
import type { ServedKind, Unknown } from "../kube/discovery/served";
import { apiVersionOf, gvkName } from "../kube/gvk";
import { type Api, forEachLimited } from "./api";
import { foreignReply } from "./failures";

const AGGREGATED = ["v2", "v2beta1"]
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .join(",");

/** Of a kind with several resources, the one that can be read comes first. */
const sortKey = (kind: ServedKind): string => `${gvkName(kind)} ${kind.verbs.includes("get") ? 0 : 1} ${kind.plural}`;

/** Sorted, so that equal answers compare equal whatever order their replies came in. */
function combine(parts: readonly Discovery[]): Discovery {
  const sorted = parts.flatMap(({ kinds }) => kinds).sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
  const kinds = new Map<string, ServedKind>();
  for (const kind of sorted) if (!kinds.has(gvkName(kind))) kinds.set(gvkName(kind), kind);
  const unanswered = parts.flatMap((part) => Object.entries(part.unanswered)).sort(([a], [b]) => (a < b ? -1 : 1));
  return { kinds: [...kinds.values()], unanswered: Object.fromEntries(unanswered) };
}

/** Asks a server for its kinds, and remembers the ETags that make asking again cheap. */
export class Discoverer {
  private readonly tagged = new Map<string, { etag?: string; discovery: Discovery }>();

  constructor(private readonly api: Api) {}

  forget(): void {
    this.tagged.clear();
  }

  async discover(signal: AbortSignal): Promise<Discovery | Unknown> {
    const [core, groups] = await Promise.all([this.root("/api", signal), this.root("/apis", signal)]);
    if ("state" in core) return core;
    return "state" in groups ? groups : combine([core, groups]);
  }

  private async root(path: string, signal: AbortSignal): Promise<Discovery | Unknown> {
    const previous = this.tagged.get(path);
    const answer = await this.api.get(path, { accept: AGGREGATED, etag: previous?.etag, signal });
    // A server of aggregated APIs alone has no core group. Only its own 404 says so for certain.
    if (answer.problem && path === "/api" && answer.status === 404)
      return { kinds: [], unanswered: answer.absent ? {} : { v1: answer.problem } };
    if (answer.problem) return answer.problem;
    const discovery = answer.json === undefined ? previous?.discovery : parseAggregated(answer.json);
    if (discovery) {
      this.tagged.set(path, { etag: answer.etag, discovery });
      return discovery;
    }
    const groupVersions = parseGroupVersions(answer.json);
    return groupVersions ? this.oneByOne(groupVersions, signal) : foreignReply(path);
  }

  private async oneByOne(groupVersions: readonly GroupVersion[], signal: AbortSignal): Promise<Discovery> {
    const kinds: ServedKind[] = [];
    const unanswered: Record<string, Unknown> = {};
    await forEachLimited(groupVersions, async (groupVersion) => {
      const path = pathOf(groupVersion);
      const answer = await this.api.get(path, { signal });
      const found = answer.problem ?? parseResources(groupVersion, answer.json) ?? foreignReply(path);
      if ("state" in found) unanswered[apiVersionOf(groupVersion)] = found;
      else kinds.push(...found);
    });
    return { kinds, unanswered };
  }
}
