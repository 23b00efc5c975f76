import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { folder, writeFiles } from "./files";

export function commitAll(root) {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], ["commit", "-m", "before"]]) {
    execFileSync("git", [...identity, ...args], { cwd: root, stdio: "ignore" });
  }
}

/** A repository that has `before` committed, and `after` written over it. An empty text deletes its file. */
export function repository(before, after = {}) {
  const root = folder(before);
  commitAll(root);
  for (const [name, text] of Object.entries(after)) {
    if (text === "") rmSync(join(root, name));
    else writeFiles(root, { [name]: text });
  }
  return root;
}
