import { dirname, relative, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { bundledKubernetes } from "../kube/bundled";
import { type Catalog, definitionIn, type KindDefinition, type KindLookup } from "../kube/catalog";
import { type Gvk, gvkName } from "../kube/gvk";
import type { ClusterView } from "../kube/served";
import { instanceKind } from "../rgd/instance-kind";
import type { Rgd } from "../rgd/model";
import type { TypedRgd } from "../rgd/typed";
import { toPlain } from "../yaml/tree";
import { type Crds, readCrds } from "./crd-file";
import type { Documents } from "./documents";
import type { Candidate, FolderIndex } from "./folder-index";
import type { Lacks } from "./lacks";

/** Where one file's kinds come from, the most authoritative first. */
export interface KindSources {
  readonly workspace: FolderIndex;
  readonly listed: readonly FolderIndex[];
  readonly cluster: ClusterView | undefined;
}

interface Local {
  readonly path: string;
  readonly definition: KindDefinition;
  /** Equal for two copies of one definition. */
  readonly content: () => unknown;
}

/** Resolves kinds against the RGDs and CRDs in local files, which it reads only when their kind is asked for. */
export class Definitions {
  /** By path, then by kind. */
  private readonly crds = new Map<string, Map<string, Crds>>();
  private readonly rgdFiles = new Map<string, readonly Rgd[]>();
  private readonly rgdKinds = new Map<Rgd, KindDefinition | undefined>();

  constructor(
    private readonly documents: Documents,
    private readonly lacks: Lacks,
    private readonly typed: (rgd: Rgd, path: string) => TypedRgd,
  ) {}

  /** An RGD's status is typed from other kinds, so any change at all may alter it. */
  invalidate(path?: string): void {
    this.rgdKinds.clear();
    if (path === undefined) return;
    this.crds.delete(path);
    this.rgdFiles.delete(path);
  }

  catalog(from: string, sources: KindSources): Catalog {
    const bundled = bundledKubernetes();
    const lookups = new Map<string, KindLookup>();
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
        const locals = mayBeCustom(gvk) ? this.locals([sources.workspace], gvk, "rgds") : [];
        // Standard input is in no index, and may hold both an RGD and its instances.
        const own = sources.workspace.files.has(from) ? [] : this.rgdsIn({ path: from, rgds: true, crds: false }, gvk);
        return choose([...own, ...locals], gvk, from).definition;
      },
    };
  }

  private lookup(gvk: Gvk, from: string, { workspace, listed, cluster }: KindSources): KindLookup {
    const versions = new Set<string>();
    for (const indexes of mayBeCustom(gvk) ? [[workspace], listed] : []) {
      const locals = this.locals(indexes, gvk, "all");
      for (const { definition } of locals) versions.add(definition.gvk.version);
      if (versions.has(gvk.version)) return { ...choose(locals, gvk, from), localVersions: [...versions] };
    }
    const definition =
      (cluster && definitionIn(cluster, "cluster", gvk)) ?? definitionIn(bundledKubernetes(), "bundled", gvk);
    const unparsed = (definition ? [] : [workspace, ...listed])
      .flatMap((index) => index.candidates(gvk).map(({ path }) => path))
      .filter((path) => this.crds.get(path)?.get(gvk.kind)?.unparsed);
    return { definition, unparsed, localVersions: [...versions] };
  }

  private locals(indexes: readonly FolderIndex[], gvk: Gvk, wanted: "rgds" | "all"): Local[] {
    for (const index of indexes) if (!index.ready) this.lacks.add(index, () => index.scan());
    return indexes
      .flatMap((index) => (index.ready ? index.candidates(gvk) : []))
      .flatMap((candidate) => [
        ...this.rgdsIn(candidate, gvk),
        ...(wanted === "all" ? this.crdsIn(candidate, gvk) : []),
      ]);
  }

  private rgdsIn({ path, rgds: mayHold }: Candidate, { group, kind }: Gvk): Local[] {
    const rgds = mayHold ? this.rgdFiles.get(path) : [];
    if (!rgds) this.lacks.add(path, () => void this.rgdFiles.set(path, this.documents.manifests(path).rgds));
    return (rgds ?? [])
      .filter(({ gvk }) => gvk?.group === group && gvk.kind === kind)
      .flatMap((rgd) => {
        const definition = this.rgdKinds.get(rgd) ?? instanceKind(this.typed(rgd, path), path);
        this.rgdKinds.set(rgd, definition);
        const content = () => [
          toPlain(rgd.schema),
          rgd.resources.map(({ id, gvk, collection }) => [id, gvk, collection]),
        ];
        return definition ? { path, definition, content } : [];
      });
  }

  private crdsIn({ path, crds: mayHold }: Candidate, { group, kind }: Gvk): Local[] {
    const definitions = mayHold ? this.crds.get(path)?.get(kind)?.definitions : [];
    if (!definitions) {
      this.lacks.add(`${kind} ${path}`, () => {
        const read = readCrds(this.documents.text(path) ?? "", path, kind);
        this.crds.set(path, (this.crds.get(path) ?? new Map()).set(kind, read));
      });
    }
    return (definitions ?? [])
      .filter(({ gvk }) => gvk.group === group)
      .map((definition) => ({ path, definition, content: () => [definition.namespaced, definition.schema] }));
  }
}

/** A CRD can define neither a built-in kind nor a group without a dot, so no file is searched for those. */
export const mayBeCustom = ({ group, kind, version }: Gvk): boolean =>
  group.includes(".") && bundledKubernetes().ask(group, kind, [version]).state !== "served";

/** Identical definitions count as one. Otherwise the nearest by path wins, and a tie leaves the kind untyped. */
function choose(locals: readonly Local[], gvk: Gvk, from: string): Omit<KindLookup, "localVersions"> {
  const ranked = locals
    .filter(({ definition }) => definition.gvk.version === gvk.version)
    .map((local) => ({ ...local, distance: distance(from, local.path) }))
    .sort((a, b) => a.distance - b.distance);
  const [first, ...rest] = ranked.filter((local) => local.distance === ranked[0]?.distance);
  if (!first || rest.every(({ content }) => isDeepStrictEqual(content(), first.content()))) {
    return { definition: first?.definition };
  }
  return { rivals: [first, ...rest].map(({ path }) => path) };
}

/** Steps up count for far more than steps down, so a definition in the same subtree beats any outside it. */
function distance(from: string, to: string): number {
  if (from === to) return -1;
  const steps = relative(dirname(from), dirname(to)).split(sep).filter(Boolean);
  return steps.reduce((sum, step) => sum + (step === ".." ? 1000 : 1), 0);
}
