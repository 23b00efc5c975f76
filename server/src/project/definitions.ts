import { dirname, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { catalogName, DEFAULT_CATALOG } from "../cluster/catalog-locations";
import type { Catalogs } from "../cluster/catalogs";
import { ancestors, isScript, isWithin } from "../host/paths";
import { instanceKind } from "../kro/model/instance-kind";
import type { TypedRgd } from "../kro/model/typed-rgd";
import type { Rgd } from "../kro/read/rgd";
import type { ClusterView } from "../kube/discovery/served";
import { type Gvk, gvkName } from "../kube/gvk";
import { bundledKubernetes, isBuiltInGroup, isBundled } from "../kube/schema/bundled";
import { type Catalog, definitionIn, type KindDefinition, type KindLookup } from "../kube/schema/catalog";
import { toPlain } from "../yaml/tree";
import { type Crds, readCrds } from "./crd-file";
import { type Dependencies, kindTopic, type Topic } from "./dependencies";
import type { Documents } from "./documents";
import type { Candidate, FolderIndex } from "./folder-index";
import type { PendingLoads } from "./pending-loads";

/** Where one file's kinds come from, the most authoritative first. */
export interface KindSources {
  readonly workspace: FolderIndex;
  readonly listed: readonly FolderIndex[];
  readonly cluster: ClusterView | undefined;
  readonly catalogs: readonly string[];
  readonly offline: boolean;
}

interface Local {
  readonly path: string;
  readonly gvk: Gvk;
  readonly definition: (catalogued: boolean) => KindDefinition | undefined;
  /** Equal for two copies of one definition. */
  readonly content: () => unknown;
}

/** Resolves kinds against the RGDs and CRDs in local files, which it reads only when their kind is asked for. */
export class Definitions {
  /** By path, then by kind. */
  private readonly crds = new Map<string, Map<string, Crds>>();
  private readonly rgdFiles = new Map<string, readonly Rgd[]>();
  /** The kinds that each file's RGDs define, which outlast its parse. */
  private readonly rgdTopics = new Map<string, readonly Topic[]>();
  /** What each folder's files say of a kind, which all the files below it share. */
  private readonly answers = new Map<string, unknown>();
  /** An RGD's kind as typed with catalogues, and without. */
  private readonly rgdKinds = {
    with: new Map<Rgd, KindDefinition | undefined>(),
    without: new Map<Rgd, KindDefinition | undefined>(),
  };

  constructor(
    private readonly documents: Documents,
    private readonly loads: PendingLoads,
    private readonly dependencies: Dependencies,
    private readonly catalogs: Catalogs,
    /** The RGDs of the compositions in a folder that may define a kind of this name. */
    private readonly composed: (kind: string, folder: FolderIndex) => { path: string; rgd: Rgd }[],
    private readonly typed: (rgd: Rgd, path: string, catalogued: boolean) => TypedRgd,
  ) {}

  /** An RGD's status is typed from other kinds, so any change at all may alter it. */
  invalidate(path?: string): void {
    this.rgdKinds.with.clear();
    this.rgdKinds.without.clear();
    this.answers.clear();
    if (path === undefined) return;
    this.crds.delete(path);
    this.rgdFiles.delete(path);
    this.rgdTopics.delete(path);
  }

  /** Drops every RGD that is held. */
  release(): void {
    this.rgdFiles.clear();
    this.invalidate();
  }

  /** The kinds that checks may have taken from a file. */
  takenFrom(path: string): Topic[] {
    return [...(this.rgdTopics.get(path) ?? []), ...[...(this.crds.get(path)?.keys() ?? [])].map(kindTopic)];
  }

  /** The kinds that a file may define now. */
  offeredBy(path: string, index: FolderIndex): Topic[] {
    const rgds = index.candidate(path, undefined).rgds ? this.documents.manifests(path).rgds : [];
    return [...topicsOf(rgds), ...[...index.crdKinds(path)].map(kindTopic)];
  }

  /** The kinds whose RGDs name a kind, and so are typed and rendered with it. */
  builtOn(topic: Topic, index: FolderIndex): Topic[] {
    if (!topic.startsWith("kind ")) return [];
    const users = [...index.candidates({ kind: topic.slice("kind ".length) })];
    return users.flatMap(({ path }) => this.rgdTopics.get(path) ?? []);
  }

  catalog(from: string, sources: KindSources): Catalog {
    const bundled = bundledKubernetes();
    const lookups = new Map<string, KindLookup>();
    const catalogued = sources.catalogs.length > 0;
    let metInstance = false;
    return {
      bundled,
      cluster: sources.cluster,
      lookup: (gvk) => {
        const name = gvkName(gvk);
        const lookup = lookups.get(name) ?? this.lookup(gvk, from, sources);
        lookups.set(name, lookup);
        return lookup;
      },
      instanceKind: (gvk) => {
        if (!mayBeCustom(gvk)) return undefined;
        const written = this.nearest([sources.workspace], gvk, from, "rgds", catalogued);
        const { definition } = isSettled(written)
          ? written
          : this.inCompositions(sources.workspace, gvk, from, catalogued);
        metInstance ||= definition !== undefined;
        return definition;
      },
      instanceKindsNamed: (kind) => this.named(kind, from, sources.workspace),
      catalogued: catalogued
        ? () => {
            const origins = [...lookups.values()].flatMap(({ definition }) => definition?.origin ?? []);
            const direct = origins.flatMap((origin) => (origin.source === "catalog" ? origin.name : []));
            // Another RGD's status may be typed from any of them.
            const names =
              direct.length === 0 && (metInstance || origins.some(({ source }) => source === "rgd"))
                ? sources.catalogs.map(catalogName)
                : direct;
            return names.length > 0
              ? { names: [...new Set(names)], without: this.catalog(from, { ...sources, catalogs: [] }) }
              : undefined;
          }
        : undefined,
    };
  }

  private lookup(gvk: Gvk, from: string, { workspace, listed, cluster, catalogs, offline }: KindSources): KindLookup {
    const localVersions = new Set<string>();
    const unparsed: string[] = [];
    const catalogued = catalogs.length > 0;
    const searches = [
      () => this.nearest([workspace], gvk, from, "all", catalogued),
      () => this.nearest(listed, gvk, from, "all", catalogued),
      () => this.inCompositions(workspace, gvk, from, catalogued),
    ];
    for (const search of mayBeCustom(gvk) ? searches : []) {
      const found = search();
      if (isSettled(found)) return found;
      for (const version of found.localVersions) localVersions.add(version);
      unparsed.push(...(found.unparsed ?? []));
    }
    const definition =
      (cluster && definitionIn(cluster, "cluster", gvk)) ?? definitionIn(bundledKubernetes(), "bundled", gvk);
    // A catalogue must not vouch for a version that Kubernetes or the workspace's own definition lacks.
    if (definition || localVersions.size > 0 || isBuiltInGroup(gvk.group))
      return { definition, unparsed: definition ? [] : unparsed, localVersions: [...localVersions] };
    const { downloads, address, ...answer } = this.catalogs.find(catalogs, gvk, offline);
    for (const [url, download] of downloads) this.loads.addDownload(url, download);
    const mayBeCatalogued = !catalogs.includes(DEFAULT_CATALOG);
    return { ...answer, mayBeCatalogued, unparsed: answer.definition ? [] : unparsed, localVersions: [] };
  }

  /** The file's own definition, or else the nearest one: any in the same subtree beats all outside it. */
  private nearest(
    indexes: readonly FolderIndex[],
    gvk: Gvk,
    from: string,
    wanted: "rgds" | "all",
    catalogued: boolean,
  ): KindLookup {
    this.dependencies.note(kindTopic(gvk.kind));
    const among = (candidates: readonly Candidate[]): KindLookup => {
      if (candidates.length === 0) return NOT_FOUND;
      const locals = candidates.flatMap((each) => [
        ...this.localsOf(this.rgdsOf(each, gvk.kind), each.path, gvk),
        ...(wanted === "all" ? this.crdsIn(each, gvk) : []),
      ]);
      const unparsed = candidates
        .map(({ path }) => path)
        .filter((path) => this.crds.get(path)?.get(gvk.kind)?.unparsed);
      const localVersions = [...new Set(locals.map((each) => each.gvk.version))];
      return { unparsed, localVersions, ...choose(locals, gvk, catalogued) };
    };
    // Standard input is in no index, and may hold both an RGD and its instances.
    const crds = indexes.some((index) => index.candidate(from, gvk.group).crds);
    let found = among([{ path: from, rgds: !isScript(from), crds }]);
    const ready = this.scanned(indexes);
    if (isSettled(found) || ready.length === 0) return found;
    if (!ready.some((index) => index.names(gvk.kind))) return NOT_FOUND;
    const question = `${wanted} ${catalogued} ${gvkName(gvk)} ${ready.map(({ root }) => root)}`;
    for (const folder of ancestors(dirname(from))) {
      if (isSettled(found)) break;
      found = this.shared(`${question} ${folder}`, () =>
        among(ready.flatMap((index) => [...index.candidates(gvk, folder)])),
      );
    }
    return found;
  }

  /** They come after YAML, which is known in full and needs no TypeScript to be loaded. */
  private inCompositions(workspace: FolderIndex, gvk: Gvk, from: string, catalogued: boolean): KindLookup {
    const all = this.composed(gvk.kind, workspace).filter(({ rgd }) => rgd.gvk?.kind === gvk.kind);
    // A function that makes a composition is known best where it is called.
    const isCalled = (file: string) => all.some(({ path, rgd }) => path !== file && rgd.scripts?.has(file));
    const locals = all.flatMap(({ path, rgd }) => (isCalled(path) ? [] : this.localsOf([rgd], path, gvk)));
    const localVersions = [...new Set(locals.map((each) => each.gvk.version))];
    for (const folder of locals.length > 0 ? [from, ...ancestors(dirname(from))] : []) {
      const found = choose(
        locals.filter(({ path }) => isWithin(folder, path)),
        gvk,
        catalogued,
      );
      if (isSettled(found)) return { ...found, localVersions };
    }
    return { localVersions };
  }

  private named(kind: string, from: string, workspace: FolderIndex): Gvk[] {
    this.dependencies.note(kindTopic(kind));
    const isNamed = ({ gvk }: Rgd) => (gvk?.kind.toLowerCase() === kind.toLowerCase() ? gvk : []);
    const kindsIn = (candidate: Candidate) => this.rgdsOf(candidate, kind).flatMap(isNamed);
    const all = () => this.scanned([workspace]).flatMap((index) => [...index.candidates({ kind })].flatMap(kindsIn));
    const distinct = () => [...new Map(all().map((gvk) => [gvkName(gvk), gvk])).values()];
    const written = [
      ...kindsIn({ path: from, rgds: true, crds: false }),
      ...this.shared(`${kind} ${workspace.root}`, distinct),
    ];
    return written.length > 0 ? written : this.composed(kind, workspace).flatMap(({ rgd }) => isNamed(rgd));
  }

  private shared<Answer>(question: string, compute: () => Answer): Answer {
    if (!this.answers.has(question)) this.answers.set(question, compute());
    return this.answers.get(question) as Answer;
  }

  private scanned(indexes: readonly FolderIndex[]): FolderIndex[] {
    for (const index of indexes) if (!index.ready) this.loads.add(index, () => index.scan());
    return indexes.filter(({ ready }) => ready);
  }

  /** A file's RGDs, unless it is known that none of them defines the kind. */
  private rgdsOf({ path, rgds: mayHold }: Candidate, kind: string): readonly Rgd[] {
    const defines = () => this.rgdTopics.get(path)?.includes(kindTopic(kind));
    if (!mayHold || defines() === false) return [];
    const rgds = this.rgdFiles.get(path) ?? this.documents.parsedRgds(path);
    if (rgds && !this.rgdTopics.has(path)) this.rgdTopics.set(path, topicsOf(rgds));
    if (rgds) return rgds;
    this.loads.add(`rgds ${kind} ${path}`, () => {
      const read = this.documents.manifests(path).rgds;
      this.rgdTopics.set(path, topicsOf(read));
      if (defines()) this.rgdFiles.set(path, read);
    });
    return [];
  }

  private localsOf(rgds: readonly Rgd[], path: string, { group, kind }: Gvk): Local[] {
    return rgds.flatMap((rgd) => {
      if (rgd.gvk?.group !== group || rgd.gvk.kind !== kind) return [];
      const definition = (catalogued: boolean) => {
        const kinds = this.rgdKinds[catalogued ? "with" : "without"];
        if (!kinds.has(rgd)) kinds.set(rgd, instanceKind(this.typed(rgd, path, catalogued), path));
        return kinds.get(rgd);
      };
      const content = () => [
        toPlain(rgd.schema),
        rgd.resources.map(({ id, gvk, collection }) => [id, gvk, collection]),
      ];
      return { path, gvk: rgd.gvk, definition, content };
    });
  }

  private crdsIn({ path, crds: mayHold }: Candidate, { group, kind }: Gvk): Local[] {
    const definitions = mayHold ? this.crds.get(path)?.get(kind)?.definitions : [];
    if (!definitions) {
      this.loads.add(`${kind} ${path}`, () => {
        const read = readCrds(this.documents.text(path) ?? "", path, kind);
        this.crds.set(path, (this.crds.get(path) ?? new Map()).set(kind, read));
      });
    }
    return (definitions ?? [])
      .filter(({ gvk }) => gvk.group === group)
      .map((definition) => ({
        path,
        gvk: definition.gvk,
        definition: () => definition,
        content: () => [definition.namespaced, definition.schema],
      }));
  }
}

/** A substring keeps its whole text alive, and a copy does not. */
const topicsOf = (rgds: readonly Rgd[]): Topic[] =>
  structuredClone(rgds.flatMap(({ gvk }) => (gvk ? [kindTopic(gvk.kind)] : [])));

const NOT_FOUND: KindLookup = { unparsed: [], localVersions: [] };

const isSettled = ({ definition, rivals }: Omit<KindLookup, "localVersions">): boolean => !!(definition || rivals);

/** A CRD can define neither a built-in kind nor a group without a dot, so no file is searched for those. */
const mayBeCustom = (gvk: Gvk): boolean => gvk.group.includes(".") && !isBundled(gvk);

/** Identical definitions count as one. Otherwise the least deep wins, and a tie leaves the kind untyped. */
function choose(locals: readonly Local[], gvk: Gvk, catalogued: boolean): Omit<KindLookup, "localVersions"> {
  const ranked = locals
    .filter((local) => local.gvk.version === gvk.version)
    .map((local) => ({ ...local, depth: local.path.split(sep).length }))
    .sort((a, b) => a.depth - b.depth || (a.path < b.path ? -1 : 1));
  const [first, ...rest] = ranked.filter(({ depth }) => depth === ranked[0]?.depth);
  if (!first || rest.every(({ content }) => isDeepStrictEqual(content(), first.content()))) {
    return { definition: first?.definition(catalogued) };
  }
  return { rivals: [first, ...rest].map(({ path }) => path) };
}
