import { join, resolve } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { Files } from "../../host/host";
import { ancestors, isWithin, shownPath } from "../../host/paths";
import type { Change } from "../../terraform/handover";
import type { SourceFile, Sources } from "../../terraform/modules";

const isConfiguration = (name: string): boolean => /^[^.].*\.(tf|tofu)(\.json)?$/.test(name);

export const configurationFiles = (files: Files, directory: string): string[] =>
  files
    .list(directory)
    .map(({ name }) => name)
    .filter(isConfiguration)
    .sort()
    .map((name) => join(directory, name))
    .filter((path) => files.typeOf(path) === "file");

/** The configuration whose root module is `root`, a real path. */
export function sourcesAt(files: Files, root: string): Sources {
  const { realPath, readExactly } = files;
  const read = (path: string): SourceFile => ({ path: shownPath(realPath(path), root), text: readExactly(path) });
  return {
    resolve: (directory, source) => shownPath(realPath(resolve(root, directory, source)), root),
    files: (directory) => configurationFiles(files, resolve(root, directory)).map(read),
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
