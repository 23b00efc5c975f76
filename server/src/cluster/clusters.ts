import type { Host } from "../host/host";
import { ClusterCache } from "./cache";
import { type Connection, ContextConnection, type Route } from "./connection";
import { digest } from "./disk-cache";
import { classifyError } from "./failures";
import { type Kubeconfig, kubeconfigPaths, kubeconfigReader } from "./kubeconfig";
import { type ClusterHost, DEADLINES, type Deadlines, MAX_CLUSTERS, type Terminal } from "./limits";
import { IN_CLUSTER, podTarget } from "./pod";
import { type Target, targetOf } from "./target";

export type { ClusterStatus, Connection } from "./connection";
export type { GetResult, KubeObject, ListResult } from "./objects";

export interface ClustersOptions {
  /** Replaces `KUBECONFIG`. A kubeconfig runs programs, so this must never come from a workspace. */
  readonly kubeconfig?: string;
  /** Called when any connection's view or status has changed. */
  readonly onChange?: () => void;
  readonly terminal?: Terminal;
  /** Put before the path of a pod's service account. */
  readonly podRoot?: string;
  readonly deadlines?: Partial<Deadlines>;
  /** Milliseconds between looks at the kubeconfig. */
  readonly watchInterval?: number;
}

/** The clusters of the user's kubeconfig. Nothing is read until a connection or the contexts are asked for. */
export class Clusters {
  private readonly host: ClusterHost;
  private readonly readKubeconfig: () => Kubeconfig;
  private readonly connections = new Map<string | undefined, ContextConnection>();
  /** By cluster and user, least recently used first. */
  private readonly caches = new Map<string, ClusterCache>();
  private stopWatching?: () => void;
  private disposed = false;

  constructor(
    host: Host,
    private readonly options: ClustersOptions = {},
  ) {
    this.host = { ...host, terminal: options.terminal, deadlines: { ...DEADLINES, ...options.deadlines } };
    this.readKubeconfig = kubeconfigReader(host.files, kubeconfigPaths(host, options.kubeconfig));
  }

  /** Without a context, the connection follows `current-context`. */
  connection(context?: string): Connection {
    return this.connectionTo(context);
  }

  /** Changes with the context or its server, but not with new credentials. */
  destination(context?: string): string {
    const { route } = this.connectionTo(context);
    return JSON.stringify([route.context, route.server]);
  }

  /** For as long as a status is on show, so that it follows an outage and the recovery. */
  poll(context?: string): Promise<void> {
    return this.connectionTo(context).poll();
  }

  private connectionTo(context: string | undefined): ContextConnection {
    const pinned = context || undefined;
    const connection = this.connections.get(pinned) ?? new ContextConnection(this.routeTo(pinned), () => this.reread());
    this.connections.set(pinned, connection);
    return connection;
  }

  /** A kubeconfig that cannot be read has no contexts; a connection's status says why. */
  async contexts(): Promise<{ names: string[]; current?: string }> {
    try {
      const { contexts, current } = this.readKubeconfig();
      return { names: [...contexts.keys()].sort(), current };
    } catch {
      return { names: [] };
    }
  }

  /** Polls, which also sees files that are created later, replaced, linked, or only named by the kubeconfig. */
  watch(): void {
    if (!this.disposed)
      this.stopWatching ??= this.host.clock.every(this.options.watchInterval ?? 1000, () => this.reread());
  }

  dispose(): void {
    this.disposed = true;
    this.stopWatching?.();
    for (const cache of this.caches.values()) cache.dispose();
    this.caches.clear();
    this.reread();
  }

  private reread(): void {
    for (const [context, connection] of this.connections) connection.follow(this.routeTo(context));
    this.publish();
  }

  private publish(): void {
    const changed = [...this.connections.values()].filter((connection) => connection.update());
    if (changed.length > 0 && !this.disposed) this.options.onChange?.();
  }

  private routeTo(pinned: string | undefined): Route {
    if (this.disposed) return {};
    let context = pinned;
    try {
      const kubeconfig = this.readKubeconfig();
      context ??= kubeconfig.current;
      if (context !== undefined && kubeconfig.contexts.size === 0) return {};
      const target = context === undefined ? podTarget(this.host, this.options.podRoot) : targetOf(kubeconfig, context);
      if (!target) return {};
      const { namespace, cluster } = target;
      return { context: context ?? IN_CLUSTER, namespace, server: cluster.server, cache: this.cacheOf(target) };
    } catch (error) {
      return { context, problem: classifyError(error).problem };
    }
  }

  private cacheOf(target: Target): ClusterCache {
    const key = digest({ ...target, namespace: undefined });
    const cache = this.caches.get(key) ?? new ClusterCache(target, this.host, () => this.publish());
    this.caches.delete(key);
    this.makeRoom();
    this.caches.set(key, cache);
    return cache;
  }

  private makeRoom(): void {
    const inUse = new Set([...this.connections.values()].map(({ route }) => route.cache));
    for (const [key, cache] of this.caches) {
      if (this.caches.size < MAX_CLUSTERS) return;
      if (inUse.has(cache)) continue;
      cache.dispose();
      this.caches.delete(key);
    }
  }
}
