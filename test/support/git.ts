import { execFileSync } from "node:child_process";
import { folder, writeFiles } from "./files";

export function commitAll(root) {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], ["commit", "-m", "before"]]) {
    execFileSync("git", [...identity, ...args], { cwd: root, stdio: "ignore" });
  }
}

/** A repository that has `before` committed, and `after` written over it. */
export function repository(before, after = {}) {
  const root = folder(before);
  commitAll(root);
  writeFiles(root, after);
  return root;
}
