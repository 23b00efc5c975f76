import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, extname, isAbsolute, join, relative, resolve, sep } from "node:path";

/** A reason, fit to show as it is, why a command cannot run. */
export class UserError extends Error {}

/** One that concerns a single file. */
export class FileError extends UserError {}

const SCRIPT_EXTENSIONS = ["ts", "mts", "cts", "tsx"];
const MANIFEST_EXTENSIONS = ["yaml", "yml", "json"];

export const isScript = (path: string): boolean => SCRIPT_EXTENSIONS.includes(extname(path).slice(1));

export const isSourceFile = (path: string): boolean =>
  isScript(path) || MANIFEST_EXTENSIONS.includes(extname(path).slice(1).toLowerCase());

/** In bytes. It is above the limit for an RGD's file, because CRD bundles are larger. */
const LARGEST_FILE = 128 * 1024 * 1024;

export function readText(path: string): string {
  try {
    if (statSync(path).size > LARGEST_FILE) throw new Error(`it is larger than ${LARGEST_FILE / 1024 / 1024} MB`);
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new FileError(
      `Cannot read ${shownPath(path)}: ${code === "ENOENT" ? "there is no such file" : (code ?? message)}.`,
    );
  }
}

export function readIfPresent(path: string): string | undefined {
  try {
    return readText(path);
  } catch {
    return undefined;
  }
}

export function entryType(path: string): "file" | "directory" | undefined {
  try {
    const entry = statSync(path, { throwIfNoEntry: false });
    return entry && (entry.isDirectory() ? "directory" : "file");
  } catch {
    return undefined;
  }
}

/** The YAML, JSON and TypeScript files under a folder, sorted. Links are not followed, so they cannot loop. */
export async function sourceFiles(directory: string, { ignored = false } = {}): Promise<string[]> {
  const { globby } = await import("globby");
  const found = await globby(`**/*.{${[...MANIFEST_EXTENSIONS, ...SCRIPT_EXTENSIONS]}}`, {
    cwd: directory,
    dot: true,
    caseSensitiveMatch: false,
    followSymbolicLinks: false,
    suppressErrors: true,
    ignore: ["**/node_modules/**", "**/.git/**"],
    // Only ignore files within the folder count, so that naming an ignored folder checks it.
    ignoreFiles: ignored ? undefined : "**/.gitignore",
  });
  return found.sort().map((name) => resolve(directory, name));
}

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

export const cacheDirectory = (env = process.env): string =>
  join(env.XDG_CACHE_HOME || env.LOCALAPPDATA || join(homedir(), ".cache"), "kro-analyzer");
