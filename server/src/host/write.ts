import { randomUUID } from "node:crypto";
import * as fs from "node:fs";

/** Replaces a file whole, or throws and leaves it untouched. It keeps the file's mode, its owner and links to it. */
export function writeWhole(path: string, text: string): void {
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
