import { basename } from "node:path";
import type { Clock } from "../host/host";
import { isScript } from "../host/paths";
import type { FolderIndex } from "./folder-index";
import type { ScriptResolver } from "./script-resolver";

/** What a script may import, from a quick search of its text. It errs towards too much; parsing decides. */
interface Summary {
  readonly specifiers: readonly string[];
  /** Its strings that could be a kind. They are looked for only when they are needed. */
  words?: readonly string[];
  /** The kind at each call of an entry point, or nothing where it is not written there. */
  readonly kinds: readonly (string | undefined)[];
}

// A file that names TypeKro or one of its entry points.
const SUSPECT = /\bfrom\s*["']typekro["'/]|\b(kubernetesComposition|toResourceGraph)\b/;
const SPECIFIER = /(?:\bfrom|\b(?:require|import)\s*\(|\)\()\s*["']([^"'\n]+)["']/g;
// A compiler's output, whose source is checked in its place.
const COMPILED = /^\/\/# sourceMappingURL=/m;

// An entry point that is called inside a function, whose callers then define compositions too.
const MAKER = /(^[ \t].{0,200}|=>\s*|\breturn\s+)\b(kubernetesComposition|toResourceGraph)\s*[(<]/m;

const ENTRY =
  /\b(?:kubernetesComposition|toResourceGraph)(?:\s*\(\s*\{[^{}]{0,500}?\bkind:\s*["'](\w+)["']\s*[,}]|\s*[(<]|\s+as\b)/g;
const WORD = /["'`]([A-Z]\w{0,62})["'`]/g;

/** A substring keeps its whole text alive, and a copy does not. */
const captured = (text: string, pattern: RegExp): (string | undefined)[] =>
  Array.from(text.matchAll(pattern), (match) => structuredClone(match[1]));

const stemOf = (path: string): string => path.replace(/^.*[\\/]|\.\w+$/g, "");

/** Scripts summarized between turns for other work. */
const SLICE = 200;

/** Who imports whom, so that a helper can be checked through the compositions that use it. */
export class ImportIndex {
  private readonly summaries = new Map<string, Summary>();
  private readonly reaches = new Map<string, { files: Set<string>; typekro: boolean }>();
  private readonly scans = new Map<FolderIndex, Promise<void>>();
  private readonly scanned = new Set<FolderIndex>();
  private readonly suspects = new Set<string>();
  private readonly makers = new Set<string>();
  private definers: Map<string, string[]> | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly read: (path: string) => string | undefined,
    private readonly resolver: ScriptResolver,
  ) {}

  isReady(folder: FolderIndex): boolean {
    return this.scanned.has(folder);
  }

  scan(folder: FolderIndex): Promise<void> {
    const scan = this.scans.get(folder) ?? this.scanAll(folder);
    this.scans.set(folder, scan);
    return scan;
  }

  private async scanAll(folder: FolderIndex): Promise<void> {
    await folder.scan();
    for (const path of folder.files) if (basename(path) === "package.json") this.resolver.packages.add(path);
    // An import that led nowhere may lead into one of those.
    this.resolver.clear();
    this.update();
    for (const [index, path] of [...folder.scripts].entries()) {
      this.summarize(path);
      if (index % SLICE === SLICE - 1) await this.clock.nextTurn();
    }
    this.scanned.add(folder);
  }

  /** A script changed or, without one, where imports lead did. */
  update(path?: string): void {
    this.reaches.clear();
    this.definers = undefined;
    if (!path) return;
    this.summaries.delete(path);
    this.suspects.delete(path);
    this.makers.delete(path);
    this.summarize(path);
  }

  /** Whether it is a script, or a JSON file that one imports. */
  knows(path: string): boolean {
    return this.summaries.has(path);
  }

  /** The files that reach both TypeKro and `path`, which may be one of them. */
  usersOf(path: string): string[] {
    this.summarize(path);
    const uses = (user: string) => this.reach(user).typekro && this.reach(user).files.has(path);
    return [...new Set([...this.suspects, ...this.callersOfMakers()])].filter(uses).sort();
  }

  /** The scripts that may define a kind of this name, in any letter case. */
  definersOf(kind: string): readonly string[] {
    if (!this.definers) {
      const definers = new Map<string, string[]>();
      const callers = new Set(this.callersOfMakers());
      for (const path of this.composers()) {
        const { kinds } = this.summarize(path);
        const isPlain = !callers.has(path) && !kinds.includes(undefined);
        const words = isPlain ? kinds : [...this.reach(path).files].flatMap((file) => this.wordsIn(file));
        for (const word of new Set(words.map((each) => each?.toLowerCase() ?? "")))
          definers.set(word, [...(definers.get(word) ?? []), path]);
      }
      this.definers = definers;
    }
    return this.definers.get(kind.toLowerCase()) ?? [];
  }

  /** The scripts that may define a composition. */
  composers(): string[] {
    const callers = this.callersOfMakers();
    const calling = [...this.suspects].filter((path) => this.summarize(path).kinds.length > 0);
    return [...new Set([...calling, ...callers])].sort();
  }

  /** The strings of a script that could be a kind. */
  wordsIn(path: string): readonly string[] {
    const summary = this.summarize(path);
    summary.words ??= captured(this.read(path) ?? "", WORD).filter((word) => word !== undefined);
    return summary.words;
  }

  /** They need not name TypeKro themselves. */
  private callersOfMakers(): string[] {
    const stems = new Set(Array.from(this.makers, stemOf));
    const importsOne = ([path, { specifiers }]: [string, Summary]) =>
      specifiers.some((each) => stems.has(stemOf(each))) &&
      [...this.reach(path).files].some((each) => this.makers.has(each));
    return stems.size > 0 ? [...this.summaries].filter(importsOne).map(([path]) => path) : [];
  }

  private summarize(path: string): Summary {
    const known = this.summaries.get(path);
    if (known) return known;
    const text = this.read(path) ?? "";
    const specifiers = captured(text, SPECIFIER).filter((each) => each !== undefined);
    const summary = { specifiers, kinds: captured(text, ENTRY) };
    this.summaries.set(path, summary);
    this.definers = undefined;
    if (isScript(path) && SUSPECT.test(text) && !COMPILED.test(text)) this.suspects.add(path);
    if (this.suspects.has(path) && MAKER.test(text)) this.makers.add(path);
    return summary;
  }

  /** All that a file imports, at any remove, and itself. */
  reach(start: string): { files: ReadonlySet<string>; typekro: boolean } {
    const known = this.reaches.get(start);
    if (known) return known;
    const reach = { files: new Set([start]), typekro: false };
    for (const file of reach.files) {
      for (const specifier of this.summarize(file).specifiers) {
        const resolved = this.resolver.resolve(specifier, file);
        if (resolved && "path" in resolved) reach.files.add(resolved.path);
        else if (resolved) reach.typekro = true;
      }
    }
    this.reaches.set(start, reach);
    return reach;
  }
}
