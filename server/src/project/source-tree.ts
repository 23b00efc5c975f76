import { readdirSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { attempt, entryType, FileError, isSourceFile, isWithin, readIfPresent, shownPath } from "./files";

const SKIPPED = new Set(["node_modules", ".git"]);

/** The YAML, JSON and TypeScript files under a folder. Only the `.gitignore` files within it count. */
export class SourceTree {
  private readonly ignoreFiles = new Map<string, Ignore | undefined>();

  constructor(
    readonly root: string,
    private readonly withIgnored = false,
  ) {}

  /** Gives an error in place of a folder that cannot be read. Links to folders are not followed, as they can loop. */
  *walk(directory = this.root): Generator<string | FileError> {
    try {
      const entries = attempt("read", directory, () => readdirSync(directory, { withFileTypes: true }));
      for (const entry of entries) {
        const path = join(directory, entry.name);
        const isFolder = entry.isDirectory();
        if (!(isFolder || isSourceFile(path)) || this.leavesOut(path, isFolder)) continue;
        if (isFolder) yield* this.walk(path);
        else if (entry.isFile() || this.leadsOutside(path)) yield path;
      }
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      yield error;
    }
  }

  /** Whether a walk would give this file, if it exists. */
  holds(file: string): boolean {
    if (file === this.root) return true;
    if (!isWithin(this.root, file) || !isSourceFile(file)) return false;
    for (let path = file; path !== this.root; path = dirname(path)) {
      if (this.leavesOut(path, path !== file)) return false;
    }
    return true;
  }

  /** The nearest `.gitignore` that speaks of the path decides. */
  private leavesOut(path: string, isFolder: boolean): boolean {
    if (SKIPPED.has(basename(path))) return true;
    for (let directory = path; !this.withIgnored && directory !== this.root; ) {
      directory = dirname(directory);
      const verdict = this.ignoreFileIn(directory)?.test(shownPath(path, directory) + (isFolder ? "/" : ""));
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  }

  private ignoreFileIn(directory: string): Ignore | undefined {
    if (!this.ignoreFiles.has(directory)) {
      const path = join(directory, ".gitignore");
      const text = entryType(path) && readIfPresent(path);
      this.ignoreFiles.set(
        directory,
        text ? ignore({ ignorecase: false, allowRelativePaths: true }).add(text) : undefined,
      );
    }
    return this.ignoreFiles.get(directory);
  }

  /** A link to a file that the walk finds anyway would double its findings. */
  private leadsOutside(link: string): boolean {
    return entryType(link) === "file" && !isWithin(realpathSync(this.root), realpathSync(link));
  }
}

/** The files that `targets` are or hold, each folder's sorted, and the folders that could not be read. */
export function listSources(targets: readonly string[]): { files: string[]; unread: FileError[] } {
  const found = targets.flatMap((target) =>
    entryType(target) === "directory" ? [...new SourceTree(target).walk()].sort() : target,
  );
  return {
    files: [...new Set(found.filter((each) => typeof each === "string"))],
    unread: found.filter((each) => each instanceof FileError),
  };
}
