import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { FileError, shownPath } from "../workspace/files";

/** The file is replaced whole or not at all. */
export function writeText(path: string, text: string): void {
  try {
    writeFileAtomic.sync(path, text);
  } catch (error) {
    throw new FileError(`Cannot write ${shownPath(path)}: ${(error as NodeJS.ErrnoException).code}.`);
  }
}

/** Replaces a user's file, keeping its byte-order mark. */
export function rewriteText(path: string, text: string): void {
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw new FileError(`${shownPath(path)} is not UTF-8, and rewriting it would damage its text.`);
  writeText(path, (bytes.toString("utf8", 0, 3) === "\ufeff" ? "\ufeff" : "") + text);
}
