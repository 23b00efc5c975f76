import { isSourceFile } from "../../host/paths";
import { apiVersionOf } from "../../kube/gvk";
import { type FileAnalysis, kindsIn } from "../../project/analysis";
import type { Topic } from "../../project/dependencies";
import type { ClusterSource } from "../../project/options";
import type { Workspace } from "../../project/workspace";
import type { Finding } from "../../text/finding";
import { messageOf } from "../../text/words";
import { analyze } from "./file";

/** Milliseconds without a change before the work starts or goes on. */
const QUIET = 500;
/** Milliseconds of work between pauses. */
const SLICE = 5;
/** Milliseconds. A message takes several turns of the event loop to arrive, so one turn would not let it through. */
const PAUSE = 1;
/** Files near each other share RGDs and neighbours, so this many are checked before their parses are dropped. */
const BATCH = 50;

/** Tracing what changed files define parses them in one go, so after a larger change every file is checked. */
const MOST_TRACED = 20;

const NEVER = new AbortController().signal;

/** What a face decides, and where the results go. */
export interface ClosedFilesClient {
  /** The workspace folders whose files are checked. */
  folders(): readonly string[];
  /** Awaited before the folders are listed. */
  prepare(): Promise<void>;
  /** A file that is gone, or is no longer checked, is given no findings. `checked` tells which it is. */
  publish(path: string, findings: readonly Finding[], checked: boolean): void;
  /** The work has ended when `done` is `total`. */
  progress(done: number, total: number): void;
}

/** Keeps the findings of files that are not open up to date. Of each file it remembers only what its check asked for. */
export class ClosedFiles {
  private readonly asked = new Map<string, readonly Topic[]>();
  private readonly stale = new Set<string>();
  private readonly requested = new WeakMap<ClusterSource, Set<string>>();
  /** Those that the cluster has yet to answer. */
  private readonly requests = new Set<Promise<void>>();
  private everything = false;
  private changed = false;
  private quietAt = 0;
  private running = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly client: ClosedFilesClient,
  ) {}

  covers(path: string): boolean {
    const { root } = this.workspace.optionsFor(path);
    return this.client.folders().includes(root) && this.workspace.folderOf(path).files.has(path);
  }

  /** The settings, the folders or the cluster's answers have changed. */
  recheckAll(): void {
    this.everything = true;
    this.filesChanged();
  }

  /** The workspace has been told of a change. A file that a program keeps writing must not put the work off for ever. */
  filesChanged(): void {
    if (!this.changed) this.typed();
  }

  /** This is called at each keystroke, so it only puts the work off. */
  typed(): void {
    this.changed = true;
    this.quietAt = this.workspace.host.clock.now() + QUIET;
    if (!this.running) void this.run();
  }

  private async run(): Promise<void> {
    const { clock } = this.workspace.host;
    this.running = true;
    let done = 0;
    let sliceEnd = 0;
    while (this.changed || this.stale.size > 0) {
      if (clock.now() >= sliceEnd || clock.now() < this.quietAt) {
        do await clock.sleep(Math.max(PAUSE, this.quietAt - clock.now()), NEVER);
        while (clock.now() < this.quietAt);
        sliceEnd = clock.now() + SLICE;
      }
      try {
        const [path] = this.stale;
        if (this.changed) await this.findStale();
        else if (path !== undefined) {
          this.client.progress(done, done + this.stale.size);
          if (++done % BATCH === 0) this.workspace.release();
          await this.check(path);
        }
      } catch (error) {
        this.workspace.host.warn(`A file that is not open could not be checked: ${messageOf(error)}`);
      }
    }
    this.running = false;
    if (done === 0) return;
    this.workspace.release();
    this.client.progress(done, done);
  }

  private async findStale(): Promise<void> {
    const { workspace, asked } = this;
    this.changed = false;
    const changes = workspace.takeChanges();
    const mark = (path: string) => (workspace.documents.isOpen(path) ? asked.delete(path) : this.stale.add(path));
    const sources = [...changes.files].filter(isSourceFile);
    for (const path of sources) mark(path);
    if (this.everything || changes.everything || sources.filter((path) => this.covers(path)).length > MOST_TRACED) {
      this.everything = false;
      for (const path of asked.keys()) mark(path);
      await this.client.prepare();
      for (const folder of this.client.folders()) {
        const index = workspace.folderOf(folder);
        await index.scan();
        for (const path of index.files) mark(path);
      }
    } else if (asked.size > 0) {
      const altered = workspace.topicsAlteredBy(changes);
      for (const [path, topics] of asked) if (topics.some((topic) => altered.has(topic))) mark(path);
    }
  }

  private async check(path: string): Promise<void> {
    const { workspace } = this;
    this.stale.delete(path);
    this.asked.delete(path);
    if (workspace.documents.isOpen(path)) return;
    if (!this.covers(path)) return this.client.publish(path, [], false);
    const { result: attempt, asked } = workspace.borrowing(() => analyze(workspace, path));
    this.asked.set(path, asked);
    if (attempt.pending) {
      await attempt.pending;
      this.stale.add(path);
      return;
    }
    this.client.publish(path, attempt.result?.findings ?? [], true);
    if (attempt.result) this.askCluster(attempt.result);
    if (!attempt.download) return;
    // A catalogue is asked only for what the cluster lacks, and nothing waits for either.
    void (this.requests.size > 0 ? Promise.all(this.requests) : attempt.download()).then(() => {
      this.stale.add(path);
      if (!this.running) void this.run();
    });
  }

  /** Once for each API version: an answer has every file checked again, so asking each time could go on for ever. */
  private askCluster(analysis: FileAnalysis): void {
    const { cluster } = this.workspace.optionsFor(analysis.path);
    if (!cluster) return;
    const requested = this.requested.get(cluster) ?? new Set();
    this.requested.set(cluster, requested);
    const kinds = structuredClone(kindsIn(analysis).filter((gvk) => !requested.has(apiVersionOf(gvk))));
    if (kinds.length === 0) return;
    for (const gvk of kinds) requested.add(apiVersionOf(gvk));
    const request: Promise<void> = this.workspace
      .askCluster(analysis.path, kinds)
      .finally(() => this.requests.delete(request));
    this.requests.add(request);
  }
}
