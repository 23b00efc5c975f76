import { dirname, extname, isAbsolute, relative, sep } from "node:path";

const SCRIPT_EXTENSIONS = ["ts", "mts", "cts", "tsx", "js", "mjs", "cjs"];
const MANIFEST_EXTENSIONS = ["yaml", "yml", "json"];

export const isScript = (path: string): boolean => SCRIPT_EXTENSIONS.includes(extname(path).slice(1));

export const isSourceFile = (path: string): boolean =>
  isScript(path) || MANIFEST_EXTENSIONS.includes(extname(path).slice(1).toLowerCase());

/** From the folder itself up to the file system's root. */
export function* ancestors(directory: string): Generator<string> {
  for (let current = directory; ; current = dirname(current)) {
    yield current;
    if (dirname(current) === current) return;
  }
}

export function isWithin(directory: string, path: string): boolean {
  if (path.startsWith(directory + sep) && !path.includes("..")) return true;
  const way = relative(directory, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Relative, and with forward slashes on every system. */
export const shownPath = (path: string, from = process.cwd()): string =>
  relative(from, path).split(sep).join("/") || ".";
