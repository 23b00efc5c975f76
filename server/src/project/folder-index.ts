import { dirname } from "node:path";
import { setImmediate } from "node:timers/promises";
import { RGD_KIND } from "../kro/read/rgd";
import type { Gvk } from "../kube/gvk";
import { definedKinds } from "./defined-kinds";
import { ancestors, entryType, type FileError, isScript, isWithin } from "./files";
import { SourceTree } from "./source-tree";

/** What a file may define, from a glance at its text. It errs towards too much; parsing decides. */
interface Glance {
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

function glance(text: string): Glance | undefined {
  if (!text.includes(RGD_KIND) && !text.includes("CustomResourceDefinition")) return undefined;
  const kinds = valuesOfKey(text, "kind");
  const [rgds, crds] = [kinds.has(RGD_KIND), kinds.has("CustomResourceDefinition")];
  return rgds || crds ? { rgds, crds, kinds, groups: valuesOfKey(text, "group") } : undefined;
}

const keyOf = (kind: string, folder: string): string => `${kind.toLowerCase()} ${folder}`;

/** Milliseconds of scanning between turns for other work. */
const SLICE = 15;

/** The source files under one folder, or one file alone, and which of them may define a kind. */
export class FolderIndex {
  readonly files = new Set<string>();
  private readonly glances = new Map<string, Glance>();
  /** By a kind in lower case and a folder: the files at any depth below it that name the kind. */
  private readonly byKind = new Map<string, Set<string>>();
  private readonly tree: SourceTree;
  /** The folders that could not be read. */
  readonly unread: FileError[] = [];
  private readonly defined = new WeakMap<Glance, readonly Gvk[]>();
  private scanning: Promise<void> | undefined;
  ready = false;

  constructor(
    readonly root: string,
    private readonly read: (path: string) => string | undefined,
    /** Whether files that git ignores count too. */
    withIgnored: boolean,
  ) {
    this.tree = new SourceTree(root, withIgnored);
  }

  get definesNothing(): boolean {
    return this.glances.size === 0;
  }

  scan(): Promise<void> {
    this.scanning ??= this.scanAll();
    return this.scanning;
  }

  private async scanAll(): Promise<void> {
    const paths = entryType(this.root) === "directory" ? this.tree.walk() : [this.root];
    let sliceStart = performance.now();
    for (const path of paths) {
      if (typeof path === "string") this.update(path);
      else this.unread.push(path);
      if (performance.now() - sliceStart < SLICE) continue;
      await setImmediate();
      sliceStart = performance.now();
    }
    this.ready = true;
  }

  covers(path: string): boolean {
    return this.tree.holds(path);
  }

  update(path: string): void {
    for (const key of this.keysOf(path)) this.byKind.get(key)?.delete(path);
    this.glances.delete(path);
    const text = isScript(path) ? undefined : this.read(path);
    if (text !== undefined || entryType(path)) this.files.add(path);
    else this.files.delete(path);
    const found = text && glance(text);
    if (!found) return;
    this.glances.set(path, found);
    for (const key of this.keysOf(path)) this.byKind.set(key, (this.byKind.get(key) ?? new Set<string>()).add(path));
  }

  private keysOf(path: string): string[] {
    const kinds = [...(this.glances.get(path)?.kinds ?? [])];
    const folders = kinds.length > 0 ? [...ancestors(dirname(path))].filter((each) => isWithin(this.root, each)) : [];
    return kinds.flatMap((kind) => [this.root, ...folders].map((folder) => keyOf(kind, folder)));
  }

  /** The files below `folder` that may define a kind, in any letter case. Without a group, in any group. */
  *candidates({ group, kind }: { group?: string; kind: string }, folder = this.root): Generator<Candidate> {
    for (const path of this.byKind.get(keyOf(kind, isWithin(folder, this.root) ? this.root : folder)) ?? []) {
      const found = this.glances.get(path);
      const named = group === undefined || (found?.groups.has(group) ?? false);
      const rgds = !!found?.rgds && (named || group === "kro.run");
      const crds = !!found?.crds && named;
      if (rgds || crds) yield { path, rgds, crds };
    }
  }

  /** Whether an RGD may define a kind of this name. */
  mayDefine(kind: string): boolean {
    for (const { rgds } of this.candidates({ kind })) if (rgds) return true;
    return false;
  }

  /** Every kind that the files define. A file is parsed for this once, until it changes. */
  async kinds(): Promise<Gvk[]> {
    await this.scan();
    for (const [path, found] of [...this.glances]) {
      if (this.defined.has(found)) continue;
      this.defined.set(found, structuredClone(definedKinds(this.read(path) ?? "")));
      await setImmediate();
    }
    return [...this.glances.values()].flatMap((found) => this.defined.get(found) ?? []);
  }

  /** The files that may hold RGDs. */
  rgdFiles(): string[] {
    return [...this.glances].filter(([, { rgds }]) => rgds).map(([path]) => path);
  }
}
