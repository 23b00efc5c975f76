import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import type { Clock } from "../host/host";
import { pathOf } from "../kube/discovery/documents";
import type { ServedKind, Unknown } from "../kube/discovery/served";
import { apiVersionOf, gvkOf } from "../kube/gvk";
import { type Definitions, isDefinitions, OpenApi } from "../kube/schema/openapi";
import { type Api, forEachLimited } from "./api";
import type { DiskCache } from "./disk-cache";
import { foreignReply } from "./failures";
import { UNKNOWN_LIFETIME } from "./limits";

const INDEX_PATH = "/openapi/v3";
// A new CRD reaches OpenAPI most of a second after it reaches discovery.
const LAG_WAIT = 500;
const LAG_ROUNDS = 6;

const Index = v.object({ paths: v.record(v.string(), v.object({ serverRelativeURL: v.string() })) });
const Document = v.object({
  openapi: v.string(),
  components: v.optional(v.object({ schemas: v.optional(v.custom<Definitions>(isDefinitions)) })),
});

/** The last attempt at one group version. */
interface Check {
  readonly at: number;
  readonly problem?: Unknown;
  /** Rounds in a row in which some served kind had no schema. */
  readonly misses: number;
  /** Discovery has been asked since, so the document's hash must be too. */
  expired?: boolean;
}

/** The OpenAPI documents of the group versions in use on one cluster. */
export class Schemas {
  /** By `apiVersion`. Replaced, never changed, so that a view made earlier keeps its answers. */
  documents: ReadonlyMap<string, OpenApi> = new Map();
  private readonly sources = new Map<string, { hash?: string; definitions: Definitions }>();
  private readonly checks = new Map<string, Check>();

  constructor(
    private readonly api: Api,
    private readonly disk: DiskCache,
    private readonly clock: Clock,
  ) {}

  get problem(): Unknown | undefined {
    return [...this.checks.values()].find(({ problem }) => problem)?.problem;
  }

  /** Call with each new answer from discovery: a changed schema shows only in its hash. */
  expire(served: ReadonlySet<string>): void {
    for (const [apiVersion, check] of this.checks) {
      if (served.has(apiVersion)) check.expired = true;
      else this.checks.delete(apiVersion);
    }
  }

  /** The group versions to ask for at `now`, of those loaded before and those `needed`. */
  due(needed: readonly string[], now: number): string[] {
    return [...new Set([...this.checks.keys(), ...needed])].filter((apiVersion) => {
      const check = this.checks.get(apiVersion);
      if (!check || check.expired || this.isLagging(check)) return true;
      return (check.problem || check.misses > 0) && needed.includes(apiVersion) && now >= check.at + UNKNOWN_LIFETIME;
    });
  }

  async load(apiVersions: readonly string[], kinds: readonly ServedKind[], signal: AbortSignal): Promise<void> {
    if (apiVersions.every((apiVersion) => this.isLagging(this.checks.get(apiVersion)))) {
      await this.clock.sleep(LAG_WAIT, signal);
    }
    const answer = await this.api.get(INDEX_PATH, { signal });
    const index = answer.problem ?? (v.is(Index, answer.json) ? answer.json : foreignReply(INDEX_PATH));
    await forEachLimited(apiVersions, async (apiVersion) => {
      const problem = "state" in index ? index : await this.loadOne(apiVersion, index, signal);
      if (signal.aborted) return;
      const document = this.documents.get(apiVersion);
      const complete = kinds.every((kind) => apiVersionOf(kind) !== apiVersion || document?.has(kind));
      const misses = complete ? 0 : (this.checks.get(apiVersion)?.misses ?? 0) + 1;
      this.checks.set(apiVersion, { at: this.clock.now(), problem, misses });
    });
  }

  private isLagging(check: Check | undefined): boolean {
    return check !== undefined && !check.problem && check.misses > 0 && check.misses <= LAG_ROUNDS;
  }

  private async loadOne(
    apiVersion: string,
    index: v.InferOutput<typeof Index>,
    signal: AbortSignal,
  ): Promise<Unknown | undefined> {
    const path = pathOf(gvkOf(apiVersion, ""));
    const listed = index.paths[path.slice(1)];
    if (!listed) return undefined;
    // Only the hash is taken from the index, so that credentials go nowhere but the server.
    const hash = /[?&]hash=(\w+)/.exec(listed.serverRelativeURL)?.[1];
    if (hash && hash === this.sources.get(apiVersion)?.hash) return undefined;
    const stored = hash && this.disk.read(apiVersion, hash);
    if (stored) {
      this.keep(apiVersion, hash, stored);
      return undefined;
    }
    let answer = await this.api.get(INDEX_PATH + path, { query: { hash }, signal });
    // The document has changed since the index was read, or another replica of the server has answered.
    const moved = answer.problem && answer.status === 301;
    if (moved) answer = await this.api.get(INDEX_PATH + path, { signal });
    if (answer.problem) return answer.problem;
    if (!v.is(Document, answer.json)) return foreignReply(INDEX_PATH + path);
    const definitions = answer.json.components?.schemas ?? {};
    this.keep(apiVersion, moved ? undefined : hash, definitions);
    if (hash && !moved) this.disk.write(apiVersion, hash, definitions);
    return undefined;
  }

  private keep(apiVersion: string, hash: string | undefined, definitions: Definitions): void {
    const previous = this.sources.get(apiVersion)?.definitions;
    const same = previous !== undefined && isDeepStrictEqual(previous, definitions);
    this.sources.set(apiVersion, { hash, definitions: same ? previous : definitions });
    if (!same) this.documents = new Map(this.documents).set(apiVersion, new OpenApi(definitions));
  }
}
