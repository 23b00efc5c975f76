import { dirname } from "node:path";
import { pulledPath } from "../cluster/schema-downloads";
import { TypedRgd } from "../kro/model/typed-rgd";
import type { ManifestFile } from "../kro/read/file";
import { apiVersionOf, type Gvk, gvkOf } from "../kube/gvk";
import { isBundled } from "../kube/schema/bundled";
import { analyzeManifests } from "../rules/engine/analyze";
import type { Inputs } from "../rules/rule";
import { yamlComments } from "../yaml/comments";
import { type FileAnalysis, failedAnalysis, kindsIn, kindsInRgds } from "./analysis";
import { Baselines } from "./baseline";
import { Compositions } from "./compositions";
import { type Configuration, Configurations, isConfigurationFile, isUrl } from "./configuration";
import { Definitions } from "./definitions";
import { Documents } from "./documents";
import { cacheDirectory, isScript, isWithin, UserError } from "./files";
import { FolderIndex, valuesOfKey } from "./folder-index";
import { chooseKro, type Options } from "./options";
import { Lacks } from "./pending-loads";

const NAMES_KRO = /kro\.run|ResourceGraphDef/i;

/** The one facade that the server, the CLI and the tests call. Paths are absolute. */
export class Workspace {
  readonly documents = new Documents();
  private readonly configurations = new Configurations((path) => this.documents.text(path));
  private readonly baselines = new Baselines((path) => this.documents.text(path));
  private readonly lacks = new Lacks();
  private readonly compositions = new Compositions(this.documents, this.lacks);
  private readonly indexes = new Map<string, FolderIndex>();
  private readonly definitions = new Definitions(this.documents, this.lacks, (rgd, path) => {
    const { kro, catalog } = this.inputs(path);
    return new TypedRgd(rgd, kro, catalog);
  });

  constructor(readonly optionsFor: (path: string) => Options) {}

  /** Gives a file text that is not on disk, or with `undefined` goes back to what is. */
  setText(path: string, text: string | undefined): void {
    this.documents.set(path, text);
    this.changed(path);
  }

  /** A file was created, changed or deleted, or a folder with files in it was deleted. */
  changedOnDisk(path: string): void {
    const inside = [...this.indexes.values()].flatMap(({ files }) =>
      files.has(path) ? [] : [...files].filter((file) => file.startsWith(path) && isWithin(path, file)),
    );
    for (const each of [path, ...inside]) {
      this.documents.changedOnDisk(each);
      this.changed(each);
    }
  }

  /** The options or the cluster's answers are no longer what they were. */
  optionsChanged(): void {
    this.definitions.invalidate();
  }

  private changed(path: string): void {
    if (isConfigurationFile(path)) this.configurations.clear();
    for (const index of this.indexes.values()) if (index.covers(path)) index.update(path);
    this.baselines.forget(path);
    this.definitions.invalidate(path);
    this.compositions.changed(path);
  }

  configuration(path: string): Configuration | undefined {
    return this.configurations.nearest(dirname(path));
  }

  /** The index of the folder that a file belongs to. It is empty until it has been scanned. */
  folderOf(path: string): FolderIndex {
    return this.index(this.optionsFor(path).root, false);
  }

  private index(root: string, ignored: boolean): FolderIndex {
    const key = `${ignored} ${root}`;
    const index = this.indexes.get(key) ?? new FolderIndex(root, (path) => this.documents.text(path), ignored);
    this.indexes.set(key, index);
    return index;
  }

  /** The indexes of what the flags, the settings and the configuration list for CRDs. */
  listed(path: string): FolderIndex[] {
    return [...(this.optionsFor(path).crds ?? []), ...(this.configuration(path)?.crds ?? [])].map((location) =>
      this.index(isUrl(location) ? pulledPath(location, cacheDirectory()) : location, true),
    );
  }

  /** The kinds that a file can take from RGDs and CRDs on disk. */
  async localKinds(path: string): Promise<Gvk[]> {
    return (await Promise.all([this.folderOf(path), ...this.listed(path)].map((index) => index.kinds()))).flat();
  }

  inputs(path: string): Inputs {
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
      }),
      severities: values.rules ?? {},
      labelCopiers: values.labelCopyingOperators ?? [],
      history: history && { ref: history.ref, earlier: (rgd) => history.earlier(rgd, path) },
    };
  }

  /**
   * Runs a pure computation, loading what it lacks until it lacks nothing that can be had at once. `pending` settles
   * when more has arrived, and the computation is then worth running again.
   */
  attempt<Result>(compute: () => Result): { result: Result; pending?: Promise<unknown> } {
    for (;;) {
      const result = compute();
      const { loaded, pending } = this.lacks.load();
      if (loaded) this.definitions.invalidate();
      else if (pending.length === 0) return { result };
      else return { result, pending: Promise.all(pending).then(() => this.definitions.invalidate()) };
    }
  }

  /** Like `attempt`, but waits until nothing more can be had. */
  async settle<Result>(compute: () => Result): Promise<Result> {
    for (;;) {
      const { result, pending } = this.attempt(compute);
      if (!pending) return result;
      await pending;
    }
  }

  /** Never waits. There is no result for a file that does not concern kro. */
  analyze(path: string): { result: FileAnalysis | undefined; pending?: Promise<unknown> } {
    const text = this.documents.text(path);
    try {
      if (isScript(path)) return this.attempt(() => this.analyzeScript(path));
      const { result: file, pending } = this.attempt(() => this.prepare(path, text));
      const analysed = this.attempt(() => file && this.analyzeFile(path, file));
      return { result: this.withBaseline(analysed.result), pending: analysed.pending ?? pending };
    } catch (error) {
      return { result: failedAnalysis(path, text ?? "", this.inputs(path), error) };
    }
  }

  /** The file's findings once all its schemas, and the cluster's answers, are in. */
  async check(path: string, text = this.documents.text(path)): Promise<FileAnalysis | undefined> {
    try {
      if (isScript(path)) return await this.checkScript(path);
      const file = await this.settle(() => this.prepare(path, text));
      if (!file) return undefined;
      await this.askCluster(path, kindsInRgds(file.rgds));
      return this.withBaseline(await this.settle(() => this.analyzeFile(path, file)));
    } catch (error) {
      if (error instanceof UserError) throw error;
      return failedAnalysis(path, text ?? "", this.inputs(path), error);
    }
  }

  private withBaseline(analysis: FileAnalysis | undefined): FileAnalysis | undefined {
    if (!analysis) return undefined;
    const { path } = analysis;
    return (
      (this.optionsFor(path).baseline ?? this.baselines.at(this.configuration(path)?.baseline))?.hide(analysis) ??
      analysis
    );
  }

  private async checkScript(path: string): Promise<FileAnalysis | undefined> {
    const first = await this.settle(() => this.analyzeScript(path));
    if (!first || !this.optionsFor(path).cluster) return first;
    await this.askCluster(path, kindsIn(first));
    return this.settle(() => this.analyzeScript(path));
  }

  private analyzeScript(path: string): FileAnalysis | undefined {
    if (this.configuration(path)?.excludes(path)) return undefined;
    return this.withBaseline(this.compositions.analyze(path, this.folderOf(path), () => this.inputs(path)));
  }

  /** Asks for the kinds that a file uses. While the answers are fresh, it makes no request. */
  async askCluster(path: string, gvks: readonly Gvk[]): Promise<void> {
    const { cluster } = this.optionsFor(path);
    const before = cluster?.view();
    await cluster?.load([...new Set(gvks.map(apiVersionOf))]);
    if (cluster?.view() !== before) this.optionsChanged();
  }

  /** Parses a file that may concern kro, and asks for its kinds, so that it is usually analysed only once. */
  private prepare(path: string, text: string | undefined): ManifestFile | undefined {
    if (text === undefined || this.configuration(path)?.excludes(path)) return undefined;
    if (!NAMES_KRO.test(text) && !this.mayHoldInstance(path, text)) return undefined;
    const file = this.documents.manifests(path, text);
    const { catalog } = this.inputs(path);
    for (const { gvk } of file.rgds.flatMap(({ resources }) => resources)) if (gvk) catalog.lookup(gvk);
    return file;
  }

  private mayHoldInstance(path: string, text: string): boolean {
    const apiVersions = [...valuesOfKey(text, "apiVersion")];
    const isCustom = (kind: string) => apiVersions.some((apiVersion) => !isBundled(gvkOf(apiVersion, kind)));
    const kinds = apiVersions.length > 0 ? [...valuesOfKey(text, "kind")].filter(isCustom) : [];
    const index = this.folderOf(path);
    if (kinds.length > 0 && !index.ready) this.lacks.add(index, () => index.scan());
    return index.ready && kinds.some((kind) => index.mayDefine(kind));
  }

  private analyzeFile(path: string, file: ManifestFile): FileAnalysis | undefined {
    const inputs = this.inputs(path);
    const manifests = analyzeManifests(file, inputs);
    if (!manifests.relevant) return undefined;
    const { text } = file.yaml;
    const comments = path.endsWith(".json") ? undefined : yamlComments(text);
    return { path, text, kro: inputs.kro, findings: manifests.findings, graphs: manifests.graphs, comments, manifests };
  }
}
