import { isDeepStrictEqual } from "node:util";
import type { ClusterView, ServedKind, Unknown } from "../kube/discovery/served";
import { type Gvk, gvkName } from "../kube/gvk";
import type { Api } from "./api";
import { type ClusterCache, type Knowledge, viewOfKnowledge } from "./cache";
import { unknown } from "./failures";
import { type GetResult, getObject, type ListFilter, type ListResult, listObjects, type Unserved } from "./objects";

export interface ClusterStatus {
  readonly state: "offline" | "connecting" | "ready" | "unknown";
  readonly context?: string;
  readonly namespace?: string;
  readonly answeredAt?: number;
  /** Why the state is unknown; or, when it is ready, why a schema in use could not be read. */
  readonly problem?: Unknown;
}

/** One kubeconfig context, or whichever is current. No method rejects. */
export interface Connection {
  /** Undefined when offline and before the first reply. The same object until something changes. */
  view(): ClusterView | undefined;
  status(): ClusterStatus;
  /** What the view is made from; undefined unless the state is ready. */
  knowledge(): Knowledge | undefined;
  /** Ensures discovery and the schemas of these group versions. Makes no request while they are fresh. */
  load(apiVersions: readonly string[]): Promise<void>;
  /** Reads the kubeconfig and asks the cluster again, whatever is cached. */
  refresh(): Promise<void>;
  /** Without a namespace, a namespaced object is looked for in the context's. */
  get(gvk: Gvk, namespace: string | undefined, name: string): Promise<GetResult>;
  list(gvk: Gvk, filter?: ListFilter): Promise<ListResult>;
}

/** Where the kubeconfig leads: to a cluster, to a problem, or (with neither) nowhere. */
export interface Route {
  readonly context?: string;
  readonly namespace?: string;
  readonly server?: string;
  readonly cache?: ClusterCache;
  readonly problem?: Unknown;
}

export const OFFLINE = unknown("unreachable", "There is no kubeconfig with a current context.");

export class ContextConnection implements Connection {
  private readonly inUse = new Set<string>();
  private used = false;
  private shown: { view?: ClusterView; status: ClusterStatus; source?: Knowledge | Unknown } = {
    status: { state: "offline" },
  };

  constructor(
    public route: Route,
    private readonly rereadKubeconfig: () => void,
  ) {
    this.update();
  }

  view(): ClusterView | undefined {
    return this.shown.view;
  }

  status(): ClusterStatus {
    return this.shown.status;
  }

  knowledge(): Knowledge | undefined {
    return this.failure ? undefined : this.route.cache?.knowledge;
  }

  async load(apiVersions: readonly string[]): Promise<void> {
    this.used = true;
    for (const apiVersion of apiVersions) this.inUse.add(apiVersion);
    await this.onCurrentRoute(async ({ cache }) => cache?.load(apiVersions));
  }

  async refresh(): Promise<void> {
    this.rereadKubeconfig();
    this.route.cache?.expire();
    await this.load([...this.inUse]);
  }

  async poll(): Promise<void> {
    if (this.used) await this.route.cache?.poll(this.inUse);
  }

  get(gvk: Gvk, namespace: string | undefined, name: string): Promise<GetResult> {
    return this.read(gvk, "get", (api, kind) => getObject(api, kind, namespace || (this.route.namespace ?? ""), name));
  }

  list(gvk: Gvk, filter: ListFilter = {}): Promise<ListResult> {
    return this.read(gvk, "list", (api, kind) => listObjects(api, kind, filter));
  }

  /** Takes the route that the kubeconfig now gives. A new context or new credentials do not wait out a failure. */
  follow(route: Route): void {
    const moved = route.cache !== this.route.cache || route.context !== this.route.context;
    this.route = route;
    if (!moved) return;
    if (route.cache?.failure) route.cache.expire();
    if (this.used) void this.load([...this.inUse]);
  }

  /** Brings the view and the status up to date, and tells whether either changed. */
  update(): boolean {
    const previous = this.shown;
    const status = this.currentStatus();
    const source = this.failure ?? this.knowledge();
    const sameSource = source === previous.source || (this.failure && isDeepStrictEqual(source, previous.source));
    const sameView = sameSource && status.context === previous.status.context;
    if (sameView && isDeepStrictEqual(status, previous.status)) return false;
    this.shown = { status, source, view: sameView ? previous.view : source && this.viewOf(source) };
    return true;
  }

  private get failure(): Unknown | undefined {
    return this.route.problem ?? this.route.cache?.failure;
  }

  private currentStatus(): ClusterStatus {
    const { context, namespace, cache } = this.route;
    if (this.failure) return { state: "unknown", context, namespace, problem: this.failure };
    if (!cache) return { state: "offline" };
    if (!cache.knowledge) return { state: "connecting", context, namespace };
    return { state: "ready", context, namespace, answeredAt: cache.answeredAt, problem: cache.schemaProblem };
  }

  private viewOf(source: Knowledge | Unknown): ClusterView {
    const name = this.route.context ?? "current context";
    if (!("state" in source)) return viewOfKnowledge(name, source);
    // kro's version outlives a failure, so that a lost connection does not change which rules apply.
    return { name, kinds: [], kro: this.route.cache?.knowledge?.kro, ask: () => source, schema: () => undefined };
  }

  /** Starts over if the context changes meanwhile, so that a late reply is never given for the new one. */
  private async onCurrentRoute<Result>(ask: (route: Route) => Promise<Result>): Promise<Result> {
    for (;;) {
      const { route } = this;
      const result = await ask(route);
      if (route.cache === this.route.cache && route.namespace === this.route.namespace) return result;
    }
  }

  private read<Result>(
    gvk: Gvk,
    verb: string,
    ask: (api: Api, kind: ServedKind) => Promise<Result>,
  ): Promise<Result | Unserved | Unknown> {
    return this.onCurrentRoute(async ({ cache }) => {
      await cache?.load([]);
      const view = this.view();
      if (!cache || !view) return this.failure ?? OFFLINE;
      const answer = view.ask(gvk.group, gvk.kind, [gvk.version]);
      if (answer.state !== "served") return answer;
      const kind = view.kinds.find((kind) => gvkName(kind) === gvkName(gvk));
      return kind?.verbs.includes(verb)
        ? ask(cache.api, kind)
        : unknown("other", `The server has no ${verb} for ${gvkName(gvk)}.`);
    });
  }
}
