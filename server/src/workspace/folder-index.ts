import { setImmediate } from "node:timers/promises";
import type { Gvk } from "../kube/gvk";
import { RGD_KIND } from "../rgd/model";
import { definedKinds } from "./defined-kinds";
import { entryType, isScript, isSourceFile, isWithin, sourceFiles } from "./files";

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
  const pattern = new RegExp(String.raw`${key}["']?[ \t]*:[ \t]*(?:[&!]\S+[ \t]+)?["']?([\w./-]+)`, "g");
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

/** Milliseconds of scanning between turns for other work. */
const SLICE = 15;

/** The source files under one folder, or one file alone, and which of them may define a kind. */
export class FolderIndex {
  readonly files = new Set<string>();
  private readonly glances = new Map<string, Glance>();
  private readonly byKind = new Map<string, Set<string>>();
  private readonly defined = new WeakMap<Glance, readonly Gvk[]>();
  private scanning: Promise<void> | undefined;
  ready = false;

  constructor(
    readonly root: string,
    private readonly read: (path: string) => string | undefined,
    /** Whether files that git ignores count too. */
    private readonly ignored: boolean,
  ) {}

  scan(): Promise<void> {
    this.scanning ??= this.scanAll();
    return this.scanning;
  }

  private async scanAll(): Promise<void> {
    const paths =
      entryType(this.root) === "directory" ? await sourceFiles(this.root, { ignored: this.ignored }) : [this.root];
    let sliceStart = performance.now();
    for (const path of paths) {
      this.update(path);
      if (performance.now() - sliceStart < SLICE) continue;
      await setImmediate();
      sliceStart = performance.now();
    }
    this.ready = true;
  }

  covers(path: string): boolean {
    const inside =
      isWithin(this.root, path) && isSourceFile(path) && !/[\\/]node_modules[\\/]/.test(path.slice(this.root.length));
    return inside || path === this.root;
  }

  update(path: string): void {
    for (const kind of this.glances.get(path)?.kinds ?? []) this.byKind.get(kind)?.delete(path);
    this.glances.delete(path);
    const text = isScript(path) ? undefined : this.read(path);
    if (text !== undefined || entryType(path)) this.files.add(path);
    else this.files.delete(path);
    const found = text && glance(text);
    if (!found) return;
    this.glances.set(path, found);
    for (const kind of found.kinds) this.byKind.set(kind, (this.byKind.get(kind) ?? new Set<string>()).add(path));
  }

  candidates({ group, kind }: Omit<Gvk, "version">): Candidate[] {
    return [...(this.byKind.get(kind) ?? [])].flatMap((path) => {
      const found = this.glances.get(path);
      const named = found?.groups.has(group) ?? false;
      const rgds = !!found?.rgds && (named || group === "kro.run");
      const crds = !!found?.crds && named;
      return rgds || crds ? { path, rgds, crds } : [];
    });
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
