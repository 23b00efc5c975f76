import { isUtf8 } from "node:buffer";
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { ancestors, attempt, entryType, FileError, isWithin, shownPath } from "../../project/files";
import type { Change } from "../../terraform/handover";
import type { SourceFile, Sources } from "../../terraform/modules";

const isConfiguration = (name: string): boolean => /^[^.].*\.(tf|tofu)(\.json)?$/.test(name);

export const realPath = (path: string): string => attempt("read", path, () => realpathSync(path));

export const configurationFiles = (directory: string): string[] =>
  attempt("read", directory, () => readdirSync(directory))
    .filter(isConfiguration)
    .sort()
    .map((name) => join(directory, name))
    .filter((path) => entryType(path) === "file");

/** The configuration whose root module is `root`, a real path. */
export function sourcesAt(root: string): Sources {
  const read = (path: string): SourceFile => {
    const bytes = attempt("read", path, () => readFileSync(path));
    if (!isUtf8(bytes)) throw new FileError(`${shownPath(path)} is not UTF-8, so a patch would not match it.`);
    // A byte-order mark is kept, for the same reason.
    return { path: shownPath(realPath(path), root), text: bytes.toString() };
  };
  return {
    resolve: (directory, source) => shownPath(realPath(resolve(root, directory, source)), root),
    files: (directory) => configurationFiles(resolve(root, directory)).map(read),
  };
}

/** A unified diff, and the folder to apply it in. That is above `root` if a module is, since git refuses `..`. */
export function toPatch(root: string, changes: readonly Change[]): { text: string; directory: string } {
  const paths = changes.map(({ path }) => resolve(root, path));
  const directory = [...ancestors(root)].find((each) => paths.every((path) => isWithin(each, path))) ?? root;
  const diffs = changes.map(({ path, before, after }) => {
    const name = shownPath(resolve(root, path), directory);
    // The least context that `git apply` takes, because a neighbouring line may hold a secret.
    const options = { context: 1, headerOptions: FILE_HEADERS_ONLY };
    return createTwoFilesPatch(`a/${name}`, `b/${name}`, before, after, undefined, undefined, options);
  });
  return { text: diffs.join(""), directory };
}
