import { dirname } from "node:path";
import { Catalogs } from "../cluster/catalogs";
import { isUrl, pulledPath } from "../cluster/schema-downloads";
import type { Host } from "../host/host";
import { isScript } from "../host/paths";
import { TypedRgd } from "../kro/model/typed-rgd";
import type { Rgd } from "../kro/read/rgd";
import { apiVersionOf, type Gvk, gvkOf } from "../kube/gvk";
import { isBundled } from "../kube/schema/bundled";
import type { Inputs } from "../rules/rule";
import { type Baseline, Baselines } from "./baseline";
import { Compositions } from "./compositions";
import { type Configuration, Configurations, isConfigurationFile } from "./configuration";
import { Definitions } from "./definitions";
import { type Changes, Dependencies, kindTopic, type Topic } from "./dependencies";
import { Documents } from "./documents";
import { FolderIndex, valuesOfKey } from "./folder-index";
import { Neighbours } from "./neighbours";
import { chooseKro, type Options } from "./options";
import { PendingLoads } from "./pending-loads";
import { affectsRoles } from "./roles";

const NAMES_KRO = /kro\.run|ResourceGraphDef/i;

export interface Attempt<Result> {
  readonly result: Result;
  readonly pending?: Promise<unknown>;
  readonly download?: () => Promise<unknown>;
}

// One object, because the engine remembers by it which rules are on.
const DEFAULT_SEVERITIES = {};

/** What files exist and what they define, kept up to date. Every feature works on one. Paths are absolute. */
export class Workspace {
  readonly documents: Documents;
  readonly compositions: Compositions;
  readonly catalogs: Catalogs;
  private readonly configurations = new Configurations((path) => this.documents.text(path));
  private readonly baselines = new Baselines((path) => this.documents.text(path));
  private readonly dependencies = new Dependencies();
  private readonly loads = new PendingLoads();
  private readonly neighbours = new Neighbours(this.loads, (path) => {
    const text = this.configuration(path)?.excludes(path) ? undefined : this.documents.text(path);
    return text && !text.includes("CustomResourceDefinition") && this.mayConcernKro(path, text)
      ? this.documents.manifests(path, text)
      : undefined;
  });
  private readonly indexes = new Map<string, FolderIndex>();
  private readonly definitions: Definitions;

  constructor(
    readonly host: Host,
    readonly optionsFor: (path: string) => Options,
  ) {
    this.documents = new Documents(host.files);
    this.compositions = new Compositions(host, this.documents, this.loads, this.dependencies);
    this.catalogs = new Catalogs(host);
    this.definitions = new Definitions(
      this.documents,
      this.loads,
      this.dependencies,
      this.catalogs,
      (kind, folder) => this.composers(kind, folder).flatMap((path) => this.rgdsIn(path).map((rgd) => ({ path, rgd }))),
      (rgd, path, catalogued) => {
        const { kro, catalog } = this.inputs(path, catalogued ? undefined : []);
        return new TypedRgd(rgd, kro, catalog);
      },
    );
  }

  /** Gives a file text that is not on disk, or with `undefined` goes back to what is. */
  setText(path: string, text: string | undefined): void {
    this.documents.set(path, text);
    this.changed(path);
  }

  /** A file or a folder was created, changed or deleted. */
  changedOnDisk(path: string): void {
    const { changes } = this.dependencies;
    const indexes = [...this.indexes.values()];
    if (this.catalogs.changedOnDisk(path)) changes.everything = true;
    for (const each of new Set([path, ...indexes.flatMap((index) => index.affectedBy(path))])) {
      this.documents.changedOnDisk(each);
      this.changed(each);
      if (affectsRoles(each))
        for (const file of indexes.flatMap((index) => index.filesIn(dirname(each)))) changes.files.add(file);
    }
  }

  /** The options or the cluster's answers are no longer what they were. */
  optionsChanged(): void {
    this.definitions.invalidate();
  }

  /** What a file on disk has before its text. */
  byteOrderMark(path: string): string {
    return this.host.files.readExactly(path).startsWith("\ufeff") ? "\ufeff" : "";
  }

  private changed(path: string): void {
    const { changes } = this.dependencies;
    changes.files.add(path);
    for (const topic of this.definitions.takenFrom(path)) changes.topics.add(topic);
    if (isConfigurationFile(path)) {
      this.configurations.clear();
      changes.everything = true;
    }
    for (const index of this.indexes.values()) {
      const [wasIn, hadRoles] = [index.files.has(path), index.aggregatedRoles.has(path)];
      index.changed(path);
      if (hadRoles || index.aggregatedRoles.has(path)) changes.topics.add("cluster roles");
      if ((wasIn || index.files.has(path)) && this.neighbours.areCompared(dirname(path), index))
        changes.topics.add(`neighbours ${dirname(path)}`);
    }
    this.baselines.forget(path);
    this.neighbours.forget(path);
    this.definitions.invalidate(path);
    this.compositions.changed(path);
  }

  takeChanges(): Changes {
    return this.dependencies.take();
  }

  /** What the changed files gave to checks before, and what they give now, at any remove. */
  topicsAlteredBy({ files, topics }: Changes): Set<Topic> {
    const indexes = [...this.indexes.values()];
    const given = (path: string): Topic[] => [
      `file ${path}`,
      ...(isScript(path) && !topics.has("imports") ? this.compositions.topicsOf(path) : []),
      ...(isScript(path) ? this.compositions.kindsNamedIn(path) : []),
      ...indexes.flatMap((index) => this.definitions.offeredBy(path, index)),
    ];
    const altered = new Set([...topics, ...this.borrowing(() => [...files].flatMap(given)).result]);
    for (const topic of altered)
      for (const index of indexes) for (const each of this.definitions.builtOn(topic, index)) altered.add(each);
    return altered;
  }

  /** Notes what a computation asks for. What it parses is kept only until `release`. */
  borrowing<Result>(compute: () => Result): { result: Result; asked: Topic[] } {
    this.documents.borrowing = true;
    try {
      return this.dependencies.record(compute);
    } finally {
      this.documents.borrowing = false;
    }
  }

  release(): void {
    this.documents.release();
    this.definitions.release();
    this.neighbours.release();
  }

  configuration(path: string): Configuration | undefined {
    return this.configurations.nearest(dirname(path));
  }

  baseline(path: string): Baseline | undefined {
    const configured = this.configuration(path)?.baseline;
    if (configured) this.dependencies.note(`file ${configured}`);
    return this.optionsFor(path).baseline ?? this.baselines.at(configured);
  }

  /** Whether the text names kro, or a kind that an RGD may define. Within `attempt`, it starts the scan for those. */
  mayConcernKro(path: string, text: string): boolean {
    if (NAMES_KRO.test(text)) return true;
    const kinds = customKindsIn(text);
    for (const kind of kinds) this.dependencies.note(kindTopic(kind));
    const index = this.folderOf(path);
    if (kinds.length > 0 && !index.ready) this.loads.add(index, () => index.scan());
    return index.ready && kinds.some((kind) => index.mayDefine(kind) || this.composers(kind, index).length > 0);
  }

  private composers(kind: string, folder: FolderIndex): string[] {
    return this.compositions.definersOf(kind, folder).filter((path) => !this.configuration(path)?.excludes(path));
  }

  /** The RGDs that a file holds, or that its compositions will render. Within `attempt`, it loads what that takes. */
  rgdsIn(path: string): readonly Rgd[] {
    if (!isScript(path)) return this.documents.manifests(path).rgds;
    return this.compositions.rgdsIn(
      path,
      chooseKro(this.optionsFor(path), this.configuration(path)?.valuesFor(path) ?? {}),
    );
  }

  /** Replaces a user's file, keeping its byte-order mark. */
  rewrite(path: string, text: string): void {
    this.host.files.write(path, this.byteOrderMark(path) + text);
    this.changedOnDisk(path);
  }

  /** The index of the folder that a file belongs to. It is empty until it has been scanned. */
  folderOf(path: string): FolderIndex {
    return this.index(this.optionsFor(path).root, false);
  }

  private index(root: string, ignored: boolean): FolderIndex {
    const key = `${ignored} ${root}`;
    const index =
      this.indexes.get(key) ?? new FolderIndex(this.host, root, (path) => this.documents.text(path), ignored);
    this.indexes.set(key, index);
    return index;
  }

  /** The indexes of what the flags, the settings and the configuration list for CRDs. */
  listed(path: string): FolderIndex[] {
    return [...(this.optionsFor(path).crds ?? []), ...(this.configuration(path)?.crds ?? [])].map((location) =>
      this.index(isUrl(location) ? pulledPath(location, this.host.cacheDirectory) : location, true),
    );
  }

  /** The kinds that a file can take from RGDs and CRDs on disk. */
  async localKinds(path: string): Promise<Gvk[]> {
    return (await Promise.all([this.folderOf(path), ...this.listed(path)].map((index) => index.kinds()))).flat();
  }

  /** The catalogues that the flags, the settings and the configuration list. */
  catalogsFor(path: string): string[] {
    return [...new Set([...(this.optionsFor(path).catalogs ?? []), ...(this.configuration(path)?.catalogs ?? [])])];
  }

  inputs(path: string, catalogs = this.catalogsFor(path)): Inputs {
    const options = this.optionsFor(path);
    const { history } = options;
    const configuration = this.configuration(path);
    const values = configuration?.valuesFor(path) ?? {};
    const listed = this.listed(path);
    return {
      kro: chooseKro(options, values),
      catalog: this.definitions.catalog(path, {
        workspace: this.folderOf(path),
        listed,
        cluster: options.cluster?.view(),
        catalogs,
        offline: options.offline ?? false,
      }),
      neighbours: () => {
        this.dependencies.note(`neighbours ${dirname(path)}`);
        return this.neighbours.of(path, this.folderOf(path));
      },
      aggregatedRoles: () => this.aggregatedRoles(this.folderOf(path)),
      severities: values.rules ?? DEFAULT_SEVERITIES,
      labelCopiers: values.labelCopyingOperators ?? [],
      history: history && { ref: history.ref, earlier: (rgd) => history.earlier(rgd, path) },
    };
  }

  private aggregatedRoles(index: FolderIndex) {
    this.dependencies.note("cluster roles");
    if (!index.ready) this.loads.add(index, () => index.scan());
    const files = index.ready ? [...index.aggregatedRoles] : [];
    return files.flatMap(([path, roles]) => (this.configuration(path)?.excludes(path) ? [] : roles));
  }

  /**
   * Runs a pure computation, loading what it lacks until it lacks nothing that can be had at once. `pending` settles
   * when more has arrived, and the computation is then worth running again. Once no local file can supply a kind,
   * `download` starts asking the catalogues for it, and settles at the first answer.
   */
  attempt<Result>(compute: () => Result): Attempt<Result> {
    for (;;) {
      const result = compute();
      const { loaded, pending } = this.loads.load();
      const downloads = this.loads.takeDownloads();
      const arrived = () => this.definitions.invalidate();
      if (loaded) arrived();
      else if (pending.length > 0) return { result, pending: Promise.all(pending).then(arrived) };
      else if (downloads.length === 0) return { result };
      else return { result, download: () => Promise.race(downloads.map((start) => start().then(arrived))) };
    }
  }

  /** Like `attempt`, but waits until nothing more can be had. */
  async settle<Result>(compute: () => Result, { downloads = true } = {}): Promise<Result> {
    for (;;) {
      const { result, pending, download } = this.attempt(compute);
      const more = pending ?? (downloads ? download?.() : undefined);
      if (!more) return result;
      await more;
    }
  }

  /** Asks for the kinds that a file uses. While the answers are fresh, it makes no request. */
  async askCluster(path: string, gvks: readonly Gvk[]): Promise<void> {
    const { cluster } = this.optionsFor(path);
    const before = cluster?.view();
    await cluster?.load([...new Set(gvks.map(apiVersionOf))]);
    if (cluster?.view() !== before) this.optionsChanged();
  }
}

function customKindsIn(text: string): string[] {
  const apiVersions = [...valuesOfKey(text, "apiVersion")];
  const isCustom = (kind: string) => apiVersions.some((apiVersion) => !isBundled(gvkOf(apiVersion, kind)));
  return apiVersions.length > 0 ? [...valuesOfKey(text, "kind")].filter(isCustom) : [];
}
