import { isDeepStrictEqual } from "node:util";
import { type Discovery, viewOf } from "../kube/discovery/documents";
import type { ClusterView, KroInstallation, LabelGuard, Unknown } from "../kube/discovery/served";
import { apiVersionOf } from "../kube/gvk";
import type { OpenApi } from "../kube/schema/openapi";
import { Api } from "./api";
import { Discoverer } from "./discover";
import { DiskCache } from "./disk-cache";
import { classifyError } from "./failures";
import { readKroInstallation } from "./kro-installation";
import { readLabelGuards } from "./label-guards";
import { ANSWER_LIFETIME, type ClusterHost, UNKNOWN_LIFETIME } from "./limits";
import { Schemas } from "./schemas";
import type { Target } from "./target";

/** All that a cluster has said. A snapshot stores the same. */
export interface Knowledge {
  readonly discovery: Discovery;
  /** By `apiVersion`. */
  readonly documents: ReadonlyMap<string, OpenApi>;
  readonly kro?: KroInstallation;
  readonly guards?: readonly LabelGuard[];
}

export const viewOfKnowledge = (name: string, { discovery, documents, kro, guards }: Knowledge): ClusterView =>
  viewOf(discovery, { name, kro, guards, schema: (gvk) => documents.get(apiVersionOf(gvk))?.kind(gvk) });

/** What one user has learned from one cluster, and when to ask again. */
export class ClusterCache {
  readonly api: Api;
  /** The last answer. While `failure` is set it says nothing about what is served. */
  knowledge?: Knowledge;
  answeredAt?: number;
  failure?: Unknown;
  private askedAt = -Infinity;
  private polledAt = -Infinity;
  private served: ReadonlySet<string> = new Set();
  private readonly needed = new Set<string>();
  private running?: Promise<void>;
  private step?: AbortController;
  private readonly lifetime = new AbortController();
  private readonly discoverer: Discoverer;
  private readonly schemas: Schemas;

  constructor(
    target: Target,
    private readonly host: ClusterHost,
    private readonly onProgress: () => void,
  ) {
    this.api = new Api(target, host, this.lifetime.signal);
    this.discoverer = new Discoverer(this.api);
    this.schemas = new Schemas(this.api, new DiskCache(host, target.cluster), host.clock);
  }

  /** Why a schema in use could not be read, although discovery answered. */
  get schemaProblem(): Unknown | undefined {
    return this.schemas.problem;
  }

  /** Callers share one run, which goes on until none of them lacks anything that can be had now. */
  async load(apiVersions: Iterable<string>): Promise<void> {
    for (const apiVersion of apiVersions) this.needed.add(apiVersion);
    // Started a tick later, so that `running` is set before the run can clear it.
    this.running ??= Promise.resolve().then(() => this.run());
    await this.running;
  }

  /** Notices that the cluster has gone or come back. However often it is called, it seldom makes a request. */
  async poll(apiVersions: Iterable<string>): Promise<void> {
    const now = this.host.clock.now();
    if (this.running || now < Math.max(this.askedAt, this.polledAt) + UNKNOWN_LIFETIME) return;
    // Signing in again is for the user to start.
    if (this.failure?.reason === "unauthorized" && this.api.plugin) return;
    this.polledAt = Infinity;
    const isWell = !this.failure && (await this.api.isUp());
    this.polledAt = this.host.clock.now();
    if (isWell) return;
    this.askedAt = -Infinity;
    await this.load(apiVersions);
  }

  /** Makes the next load ask at once, without waiting for a request that is under way. */
  expire(): void {
    this.askedAt = -Infinity;
    this.api.plugin?.reset();
    this.discoverer.forget();
    this.step?.abort();
  }

  dispose(): void {
    this.lifetime.abort();
    this.step?.abort();
  }

  private async run(): Promise<void> {
    // Fixed for the run, or slow steps could outlast each other's notes for ever.
    const now = this.host.clock.now();
    try {
      for (let next = this.nextStep(now); next; next = this.nextStep(now)) {
        this.step = new AbortController();
        await next(this.step.signal).catch((error) => this.fail(classifyError(error).problem));
        this.onProgress();
      }
    } finally {
      this.needed.clear();
      this.running = undefined;
    }
  }

  private nextStep(now: number): ((signal: AbortSignal) => Promise<void>) | undefined {
    if (this.lifetime.signal.aborted) return undefined;
    const { knowledge } = this;
    const needed = [...this.needed];
    const inDoubt = this.failure || needed.some((name) => Object.hasOwn(knowledge?.discovery.unanswered ?? {}, name));
    if (now >= this.askedAt + (inDoubt ? UNKNOWN_LIFETIME : ANSWER_LIFETIME)) return (signal) => this.discover(signal);
    if (this.failure || !knowledge) return undefined;
    const due = this.schemas.due(
      needed.filter((apiVersion) => this.served.has(apiVersion)),
      now,
    );
    return due.length > 0 ? (signal) => this.loadSchemas(due, knowledge, signal) : undefined;
  }

  private async discover(signal: AbortSignal): Promise<void> {
    const previous = this.knowledge;
    const answer = await this.discoverer.discover(signal);
    if (signal.aborted) return;
    if ("state" in answer) return this.fail(answer);
    const [kro, guards] = await Promise.all([
      readKroInstallation(this.api, previous?.kro, signal),
      readLabelGuards(this.api, answer, previous?.guards, signal),
    ]);
    if (signal.aborted) return;
    this.failure = undefined;
    this.askedAt = this.answeredAt = this.host.clock.now();
    this.served = new Set(answer.kinds.map(apiVersionOf));
    this.schemas.expire(this.served);
    const same = isDeepStrictEqual([answer, kro, guards], [previous?.discovery, previous?.kro, previous?.guards]);
    if (!same) this.knowledge = { discovery: answer, kro, guards, documents: this.schemas.documents };
  }

  private async loadSchemas(apiVersions: readonly string[], known: Knowledge, signal: AbortSignal): Promise<void> {
    await this.schemas.load(apiVersions, known.discovery.kinds, signal);
    const { documents } = this.schemas;
    if (documents !== known.documents) this.knowledge = { ...known, documents };
  }

  private fail(problem: Unknown): void {
    if (!isDeepStrictEqual(problem, this.failure)) this.failure = problem;
    this.askedAt = this.host.clock.now();
  }
}
