import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, extname, isAbsolute, join, relative, sep } from "node:path";
import { causeOf } from "../host/errors";
import { writeWhole } from "../host/write";
import { decode } from "../text/decode";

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

/** Runs a file system call, and names `path` and the cause if it fails. */
export function attempt<Result>(verb: "read" | "write", path: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw new FileError(`Cannot ${verb} ${shownPath(path)}: ${causeOf(error)}.`);
  }
}

export const readText = (path: string): string =>
  attempt("read", path, () => {
    if (statSync(path).size > LARGEST_FILE) throw new Error(`it is larger than ${LARGEST_FILE / 1024 / 1024} MB`);
    return decode(readFileSync(path));
  });

export const writeText = (path: string, text: string): void => attempt("write", path, () => writeWhole(path, text));

/** Replaces a user's file, keeping its byte-order mark. */
export function rewriteText(path: string, text: string): void {
  const bytes = attempt("read", path, () => readFileSync(path));
  if (!isUtf8(bytes)) throw new FileError(`${shownPath(path)} is not UTF-8, so it was not rewritten.`);
  writeText(path, (bytes.toString("utf8", 0, 3) === "\ufeff" ? "\ufeff" : "") + text);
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
