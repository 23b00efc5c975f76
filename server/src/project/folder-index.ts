import { dirname } from "node:path";
import type { FileError } from "../host/errors";
import type { Host } from "../host/host";
import { ancestors, isScript, isWithin } from "../host/paths";
import { AGGREGATION_LABEL, type PolicyRule } from "../kro/model/permissions";
import { RGD_KIND } from "../kro/read/rgd";
import type { Gvk } from "../kube/gvk";
import { aggregatedRolesIn } from "./aggregated-roles";
import { definedKinds } from "./defined-kinds";
import { isIgnoreFile, SourceTree } from "./source-tree";

/** What a file may define, from a quick search of its text. It errs towards too much; parsing decides. */
interface Summary {
  readonly rgds: boolean;
  readonly crds: boolean;
  readonly kinds: ReadonlySet<string>;
  readonly groups: ReadonlySet<string>;
}

export interface Candidate {
  readonly path: string;
  readonly rgds: boolean;
  readonly crds: boolean;
}

/** The values that a text gives to a key anywhere, in YAML or JSON. */
export function valuesOfKey(text: string, key: "kind" | "group" | "apiVersion"): Set<string> {
  const pattern = new RegExp(String.raw`${key}["']?\s*:\s*(?:[&!]\S+\s+)?["']?(?=([\w./-]+))`, "gi");
  const values = new Set(Array.from(text.matchAll(pattern), (match) => match[1] ?? ""));
  // A substring keeps its whole text alive, and a copy does not.
  return new Set(Array.from(values, (value) => structuredClone(value)));
}

function summarize(text: string): Summary | undefined {
  if (!text.includes(RGD_KIND) && !text.includes("CustomResourceDefinition")) return undefined;
  const kinds = valuesOfKey(text, "kind");
  const [rgds, crds] = [kinds.has(RGD_KIND), kinds.has("CustomResourceDefinition")];
  return rgds || crds ? { rgds, crds, kinds, groups: valuesOfKey(text, "group") } : undefined;
}

const GRAPH_KIND = /kind["']?\s*:\s*["']?Graph\b/;

const keyOf = (kind: string, folder: string): string => `${kind.toLowerCase()} ${folder}`;

/** Milliseconds of scanning between turns for other work. */
const SLICE = 15;

/** The source files under one folder, or one file alone, and which of them may define a kind. */
export class FolderIndex {
  readonly files = new Set<string>();
  readonly scripts = new Set<string>();
  /** By file, the rules of each ClusterRole that kro aggregates. */
  readonly aggregatedRoles = new Map<string, (readonly PolicyRule[])[]>();
  /** The files that may hold Graphs. */
  readonly graphFiles = new Set<string>();
  private readonly summaries = new Map<string, Summary>();
  /** By a kind in lower case and a folder: the files at any depth below it that name the kind. */
  private readonly byKind = new Map<string, Set<string>>();
  /** Every folder that has held one of the files. */
  private readonly folders = new Set<string>();
  private readonly children = new Map<string, Set<string>>();
  private readonly tree: SourceTree;
  /** The folders that could not be read. */
  readonly unread: FileError[] = [];
  private readonly defined = new WeakMap<Summary, readonly Gvk[]>();
  private scanning: Promise<void> | undefined;
  ready = false;

  constructor(
    private readonly host: Host,
    readonly root: string,
    private readonly read: (path: string) => string | undefined,
    /** Whether files that git ignores count too. */
    withIgnored: boolean,
  ) {
    this.tree = new SourceTree(host.files, root, withIgnored);
  }

  get definesNothing(): boolean {
    return this.summaries.size === 0;
  }

  scan(): Promise<void> {
    this.scanning ??= this.scanAll();
    return this.scanning;
  }

  private async scanAll(): Promise<void> {
    const paths = this.host.files.typeOf(this.root) === "directory" ? this.tree.walk() : [this.root];
    let sliceStart = this.host.clock.now();
    for (const path of paths) {
      if (typeof path === "string") this.update(path);
      else this.unread.push(path);
      if (this.host.clock.now() - sliceStart < SLICE) continue;
      await this.host.clock.nextTurn();
      sliceStart = this.host.clock.now();
    }
    this.ready = true;
  }

  covers(path: string): boolean {
    return this.tree.holds(path);
  }

  /** The files directly in a folder. */
  childrenOf(folder: string): ReadonlySet<string> {
    return this.children.get(folder) ?? new Set();
  }

  /** The files that come, go or change with a folder or a `.gitignore`. For any other path it answers at once. */
  affectedBy(path: string): string[] {
    const folder = isIgnoreFile(path) ? dirname(path) : path;
    if (!isWithin(this.root, folder)) return [];
    const exists = this.host.files.typeOf(folder) === "directory";
    if (!exists && !this.folders.has(folder)) return [];
    this.tree.forgetIgnoreFiles();
    const before = new Set(this.filesIn(folder));
    const walked = exists && this.tree.holds(folder, true) ? [...this.tree.walk(folder)] : [];
    const after = new Set(walked.filter((each) => typeof each === "string"));
    const all = [...new Set([...before, ...after])];
    return isIgnoreFile(path) ? all.filter((file) => before.has(file) !== after.has(file)) : all;
  }

  filesIn(folder: string): string[] {
    return this.folders.has(folder) ? [...this.files].filter((file) => isWithin(folder, file)) : [];
  }

  /** The kinds that a file's CRDs may define. */
  crdKinds(path: string): Iterable<string> {
    const found = this.summaries.get(path);
    return found?.crds ? found.kinds : [];
  }

  changed(path: string): void {
    const held = this.covers(path);
    if (held || this.files.has(path)) this.update(path, held);
  }

  private update(path: string, held = true): void {
    for (let folder = dirname(path); !this.folders.has(folder); folder = dirname(folder)) this.folders.add(folder);
    for (const key of this.keysOf(path)) this.byKind.get(key)?.delete(path);
    this.summaries.delete(path);
    const text = isScript(path) || !held ? undefined : this.read(path);
    const siblings = this.children.get(dirname(path)) ?? new Set();
    this.children.set(dirname(path), siblings);
    const exists =
      text !== undefined ||
      (held && (this.host.files.typeOf(path) === "file" || (isScript(path) && this.read(path) !== undefined)));
    for (const files of [this.files, siblings, ...(isScript(path) ? [this.scripts] : [])])
      files[exists ? "add" : "delete"](path);
    if (text?.includes(AGGREGATION_LABEL)) this.aggregatedRoles.set(path, aggregatedRolesIn(text));
    else this.aggregatedRoles.delete(path);
    this.graphFiles[text && GRAPH_KIND.test(text) ? "add" : "delete"](path);
    const found = text && summarize(text);
    if (!found) return;
    this.summaries.set(path, found);
    for (const key of this.keysOf(path)) this.byKind.set(key, (this.byKind.get(key) ?? new Set<string>()).add(path));
  }

  private keysOf(path: string): string[] {
    const kinds = [...(this.summaries.get(path)?.kinds ?? [])];
    const folders = kinds.length > 0 ? [...ancestors(dirname(path))].filter((each) => isWithin(this.root, each)) : [];
    return kinds.flatMap((kind) => [this.root, ...folders].map((folder) => keyOf(kind, folder)));
  }

  /** The files below `folder` that may define a kind, in any letter case. Without a group, in any group. */
  *candidates({ group, kind }: { group?: string; kind: string }, folder = this.root): Generator<Candidate> {
    for (const path of this.byKind.get(keyOf(kind, isWithin(folder, this.root) ? this.root : folder)) ?? []) {
      const candidate = this.candidate(path, group);
      if (candidate.rgds || candidate.crds) yield candidate;
    }
  }

  candidate(path: string, group: string | undefined): Candidate {
    const found = this.summaries.get(path);
    const named = group === undefined || (found?.groups.has(group) ?? false);
    return { path, rgds: !!found?.rgds && (named || group === "kro.run"), crds: !!found?.crds && named };
  }

  /** Whether any file that may define kinds names this one. */
  names(kind: string): boolean {
    return !!this.byKind.get(keyOf(kind, this.root))?.size;
  }

  /** Whether an RGD may define a kind of this name. */
  mayDefine(kind: string): boolean {
    for (const { rgds } of this.candidates({ kind })) if (rgds) return true;
    return false;
  }

  /** Every kind that the files define. A file is parsed for this once, until it changes. */
  async kinds(): Promise<Gvk[]> {
    await this.scan();
    for (const [path, found] of [...this.summaries]) {
      if (this.defined.has(found)) continue;
      this.defined.set(found, structuredClone(definedKinds(this.read(path) ?? "")));
      await this.host.clock.nextTurn();
    }
    return [...this.summaries.values()].flatMap((found) => this.defined.get(found) ?? []);
  }

  /** The files that may hold RGDs. */
  rgdFiles(): string[] {
    return [...this.summaries].filter(([, { rgds }]) => rgds).map(([path]) => path);
  }
}
