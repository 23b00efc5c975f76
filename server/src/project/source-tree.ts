import { basename, dirname, join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { FileError } from "../host/errors";
import type { Files } from "../host/host";
import { isSourceFile, isWithin, shownPath } from "../host/paths";

const SKIPPED = new Set(["node_modules", ".git"]);

export const isIgnoreFile = (path: string): boolean => basename(path) === ".gitignore";

/** The YAML files, JSON files and scripts under a folder. Only the `.gitignore` files within it count. */
export class SourceTree {
  private readonly ignoreFiles = new Map<string, Ignore | undefined>();

  constructor(
    private readonly files: Files,
    readonly root: string,
    private readonly withIgnored = false,
  ) {}

  /** Gives an error in place of a folder that cannot be read. Links to folders are not followed, as they can loop. */
  *walk(directory = this.root): Generator<string | FileError> {
    try {
      for (const entry of this.files.list(directory)) {
        const path = join(directory, entry.name);
        const isFolder = entry.type === "directory";
        if (!(isFolder || isSourceFile(path)) || this.leavesOut(path, isFolder)) continue;
        if (isFolder) yield* this.walk(path);
        else if (entry.type === "file" || this.leadsOutside(path)) yield path;
      }
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      yield error;
    }
  }

  /** Whether a walk would reach this file or folder, if it exists. */
  holds(entry: string, isFolder = false): boolean {
    if (entry === this.root) return true;
    if (!isWithin(this.root, entry) || !(isFolder || isSourceFile(entry))) return false;
    for (let path = entry; path !== this.root; path = dirname(path)) {
      if (this.leavesOut(path, isFolder || path !== entry)) return false;
    }
    return true;
  }

  forgetIgnoreFiles(): void {
    this.ignoreFiles.clear();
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
      const text = this.files.readIfPresent(join(directory, ".gitignore"));
      this.ignoreFiles.set(
        directory,
        text ? ignore({ ignorecase: false, allowRelativePaths: true }).add(text) : undefined,
      );
    }
    return this.ignoreFiles.get(directory);
  }

  /** A link to a file that the walk finds anyway would double its findings. */
  private leadsOutside(link: string): boolean {
    const { typeOf, realPath } = this.files;
    return typeOf(link) === "file" && !isWithin(realPath(this.root), realPath(link));
  }
}

/** The files that `targets` are or hold, each folder's sorted, and the folders that could not be read. */
export function listSources(files: Files, targets: readonly string[]): { files: string[]; unread: FileError[] } {
  const found = targets.flatMap((target) =>
    files.typeOf(target) === "directory" ? [...new SourceTree(files, target).walk()].sort() : target,
  );
  return {
    files: [...new Set(found.filter((each) => typeof each === "string"))],
    unread: found.filter((each) => each instanceof FileError),
  };
}
