import type { BaseIssue } from "valibot";
import type { Range } from "../text/range";
import { advice, code, nearest } from "../text/words";
import { entryAt, headOf, type Node, nearestNode, type Path, pathText } from "../yaml/tree";

/** Words what valibot found wrong in one of our own YAML formats, and says where. `whole` names the root. */
export function locateIssue(
  root: Node,
  issue: BaseIssue<unknown>,
  whole: string,
  validKeys: (path: Path) => string[],
): { range: Range; message: string } {
  const path: Path = issue.path?.map(({ key }) => (typeof key === "number" ? key : String(key))) ?? [];
  if (issue.path?.at(-1)?.origin !== "key") {
    const problem = issue.message.startsWith("must")
      ? issue.message
      : `must be ${issue.expected}, not ${issue.received}`;
    return { range: headOf(nearestNode(root, path)), message: `${code(pathText(path) || whole)} ${problem}.` };
  }
  const owner = nearestNode(root, path.slice(0, -1));
  const name = String(path.at(-1));
  const key = entryAt(owner, name)?.key;
  if (!key) return { range: headOf(owner), message: `${code(pathText(path))} is missing.` };
  const valid = validKeys(path.slice(0, -1));
  const noun = path.at(-2) === "rules" ? "rule or family" : "key";
  return { range: key, message: `There is no ${noun} ${code(name)}.${advice(nearest(name, valid), valid, "keys")}` };
}
