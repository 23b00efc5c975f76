import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { decode } from "../text/decode";
import { causeOf, codeOf, FileError } from "./errors";
import type { Files } from "./host";
import { shownPath } from "./paths";

/** In bytes. It is above the limit for an RGD's file, because CRD bundles are larger. */
const LARGEST_FILE = 128 * 1024 * 1024;

/** Makes a file system call name its path and the cause when it fails. */
const naming =
  <Rest extends unknown[], Result>(verb: "read" | "write", call: (path: string, ...rest: Rest) => Result) =>
  (path: string, ...rest: Rest): Result => {
    try {
      return call(path, ...rest);
    } catch (error) {
      throw new FileError(`Cannot ${verb} ${shownPath(path)}: ${causeOf(error)}.`, codeOf(error));
    }
  };

const orNothing =
  <Result>(call: (path: string) => Result) =>
  (path: string): Result | undefined => {
    try {
      return call(path);
    } catch {
      return undefined;
    }
  };

const readBytes = naming("read", (path) => {
  if (fs.statSync(path).size > LARGEST_FILE) throw new Error(`it is larger than ${LARGEST_FILE / 1024 / 1024} MB`);
  return fs.readFileSync(path);
});

const typeOf = orNothing((path) => {
  const entry = fs.statSync(path, { throwIfNoEntry: false });
  return entry && (entry.isDirectory() ? ("directory" as const) : ("file" as const));
});

const mayRun = orNothing((path) => {
  fs.accessSync(path, fs.constants.X_OK);
  return true;
});

export const nodeFiles: Files = {
  typeOf,
  isExecutable: (path) => typeOf(path) === "file" && mayRun(path) === true,
  list: naming("read", (path) =>
    fs.readdirSync(path, { withFileTypes: true }).map((entry) => ({
      name: entry.name,
      type: entry.isDirectory() ? "directory" : entry.isFile() ? "file" : "other",
    })),
  ),
  realPath: naming("read", (path) => fs.realpathSync(path)),
  readBytes,
  readText: (path) => decode(readBytes(path)),
  readIfPresent: orNothing((path) => typeOf(path) && decode(readBytes(path))),
  readExactly(path) {
    const bytes = readBytes(path);
    if (!isUtf8(bytes)) throw new FileError(`${shownPath(path)} is not UTF-8, so it cannot be changed safely.`);
    return bytes.toString();
  },
  write: naming("write", writeWhole),
  makeDirectory: naming("write", (path, mode?: number) => void fs.mkdirSync(path, { recursive: true, mode })),
  remove: naming("write", (path) => fs.rmSync(path, { recursive: true, force: true })),
  touch: naming("write", (path) => fs.utimesSync(path, new Date(), new Date())),
  modifiedAt: naming("read", (path) => fs.statSync(path).mtimeMs),
};

/** It keeps the file's mode, its owner and links to it. */
function writeWhole(path: string, text: string): void {
  const before = fs.statSync(path, { throwIfNoEntry: false });
  // A device or a pipe must not be replaced by a file.
  if (before && !before.isFile()) {
    fs.writeFileSync(path, text);
    return;
  }
  const target = before ? fs.realpathSync(path) : path;
  // A rename asks only the folder for permission, and root is never refused.
  if (before && (before.mode & 0o222) === 0) throw new Error("it is read-only");
  if (before) fs.accessSync(target, fs.constants.W_OK);
  const temporary = `${target}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    fs.writeFileSync(temporary, text, { flag: "wx", flush: true, mode: before?.mode });
    if (before) fs.chmodSync(temporary, before.mode);
    if (before && process.getuid?.() === 0) fs.chownSync(temporary, before.uid, before.gid);
    fs.renameSync(temporary, target);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}
