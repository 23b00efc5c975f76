import { dirname, join, relative, resolve, sep } from "node:path";
import { parse } from "jsonc-parser";
import type { Files } from "../host/host";
import { ancestors, isScript, shownPath } from "../host/paths";
import type { Resolved } from "../typekro/interpreter/host";
import { entriesOf, mapped, type PackageFile } from "./package-entries";

interface Aliases {
  readonly base: string;
  readonly paths: Readonly<Record<string, unknown>>;
  /** With `baseUrl`, any specifier may be a path. */
  readonly baseUrl?: string | undefined;
}

interface Settings extends PackageFile {
  readonly version?: unknown;
  readonly extends?: unknown;
  readonly compilerOptions?: { readonly baseUrl?: unknown; readonly paths?: Aliases["paths"] };
}

// In TypeKro's own repository, these are the library, and the rest of its source is compositions and their helpers.
const OWN_LIBRARY =
  /^src\/(index\.ts|advanced|alchemy|core\/(?!config)|utils\/(type-guards|index)|factories\/(index\.ts|shared|simple|kubernetes|flux|helm\/(index|helm-re)))/;

const MOST_EXTENDS = 8;

export const affectsResolution = (path: string): boolean => /(^|[\\/])(package|[tj]sconfig[^\\/]*)\.json$/.test(path);

/** Finds the file that an import means, as TypeScript would. Of other packages, it looks only into the workspace's own. */
export class ScriptResolver {
  private readonly settings = new Map<string, Settings | undefined>();
  private readonly resolved = new Map<string, Resolved | undefined>();
  /** The workspace's `package.json` files. */
  readonly packages = new Set<string>();

  constructor(
    private readonly files: Files,
    private readonly read: (path: string) => string | undefined,
    /** Whether a file has text that need not be on disk. */
    private readonly isOpen: (path: string) => boolean,
  ) {}

  clear(): void {
    this.settings.clear();
    this.resolved.clear();
  }

  resolve(specifier: string, from: string): Resolved | undefined {
    if (/^typekro($|\/)/.test(specifier)) return { library: specifier };
    const key = `${dirname(from)}\0${specifier}`;
    if (!this.resolved.has(key)) this.resolved.set(key, this.search(specifier, dirname(from)));
    return this.resolved.get(key);
  }

  /** The version of TypeKro that a file would load. */
  installedVersion(path: string): string | undefined {
    const { version } = this.nearest(dirname(path), join("node_modules", "typekro", "package.json"))?.settings ?? {};
    return typeof version === "string" ? version : undefined;
  }

  private search(specifier: string, directory: string): Resolved | undefined {
    const stems = specifier.startsWith(".")
      ? [resolve(directory, specifier)]
      : [...this.aliased(specifier, directory), ...this.inPackage(specifier, directory)];
    const path = stems.flatMap(candidates).find((each) => this.isOpen(each) || this.files.typeOf(each) === "file");
    const owner = path ? this.nearest(dirname(path), "package.json") : undefined;
    const inside = path && owner?.settings.name === "typekro" ? shownPath(path, dirname(owner.path)) : "";
    if (OWN_LIBRARY.test(inside))
      return { library: inside.startsWith("src/factories/simple") ? "typekro/simple" : "typekro" };
    return path ? { path } : undefined;
  }

  private inPackage(specifier: string, directory: string): string[] {
    const [, name = "", rest = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
    const isOwn = specifier.startsWith("#");
    const path = isOwn ? this.nearest(directory, "package.json")?.path : this.packageNamed(name, directory);
    const entries = path ? entriesOf(this.settingsIn(path) ?? {}, isOwn ? specifier : `.${rest}`) : [];
    return entries.map((entry) => resolve(dirname(path ?? ""), entry));
  }

  /** A package manager links the workspace's packages into `node_modules`. Before it has, their names tell. */
  private packageNamed(name: string, directory: string): string | undefined {
    const installed = this.nearest(directory, join("node_modules", name, "package.json"))?.path;
    const real = installed && this.files.realPath(installed);
    if (real?.split(sep).includes("node_modules")) return undefined;
    const distance = (path: string) => relative(directory, path).split(sep).length;
    const named = [...this.packages].filter((path) => this.settingsIn(path)?.name === name);
    // The workspace's own spelling of the path, which may itself go through a link.
    return (
      named.find((path) => this.files.realPath(path) === real) ??
      real ??
      named.sort((a, b) => distance(a) - distance(b))[0]
    );
  }

  private aliased(specifier: string, directory: string): string[] {
    const configuration = this.nearest(directory, "tsconfig.json")?.path;
    const { base = "", paths = {}, baseUrl } = configuration ? this.aliases(configuration, 0) : {};
    const stems = mapped(paths, specifier).map((target) => resolve(baseUrl ?? base, target));
    return baseUrl ? [...stems, resolve(baseUrl, specifier)] : stems;
  }

  private aliases(path: string, depth: number): Partial<Aliases> {
    const settings = depth < MOST_EXTENDS ? this.settingsIn(path) : undefined;
    const { baseUrl, paths } = settings?.compilerOptions ?? {};
    const parents = strings(settings?.extends).map((name) =>
      resolve(dirname(path), name.replace(/(\.json)?$/, ".json")),
    );
    return Object.assign(
      {},
      ...parents.map((parent) => this.aliases(parent, depth + 1)),
      paths && { paths, base: dirname(path) },
      typeof baseUrl === "string" && { baseUrl: resolve(dirname(path), baseUrl) },
    );
  }

  private nearest(directory: string, name: string): { path: string; settings: Settings } | undefined {
    for (const each of ancestors(directory)) {
      const path = join(each, name);
      const settings = this.settingsIn(path);
      if (settings) return { path, settings };
    }
    return undefined;
  }

  private settingsIn(path: string): Settings | undefined {
    if (!this.settings.has(path)) this.settings.set(path, parse(this.read(path) ?? "") ?? undefined);
    return this.settings.get(path);
  }
}

const strings = (value: unknown): string[] => [value].flat().filter((each) => typeof each === "string");

/** TypeScript comes before the JavaScript that it may have been compiled to. */
function candidates(stem: string): string[] {
  const compiled = /\.([cm]?)jsx?$/.exec(stem);
  const name = compiled ? stem.slice(0, compiled.index) : stem;
  const exact = isScript(stem) || stem.endsWith(".json") ? [stem] : [];
  const indexes = ["index.ts", "index.js"].map((index) => join(stem, index));
  return [`${name}.${compiled?.[1] ?? ""}ts`, `${name}.tsx`, ...exact, `${name}.ts`, `${name}.js`, ...indexes];
}
