import { resolve } from "node:path";
import type { Host } from "../host/host";
import { isScript, isSourceFile, shownPath } from "../host/paths";
import type { GitResult } from "../host/program";
import { RGD_KIND } from "../kro/read/rgd";
import { decode } from "../text/decode";
import { UserError } from "../text/user-error";
import { History } from "./history";

/** Reads the RGDs that the repository around `directory` had at `ref`. */
export const historyAt = async (host: Host, ref: string, directory: string): Promise<History> =>
  new History(ref, await textsAt(host, ref, directory, RGD_KIND), host.files);

/** The YAML and JSON files that held a word at `ref`, by absolute path. */
export const textsAt = (host: Host, ref: string, directory: string, word: string): Promise<Map<string, string>> =>
  // git searches bytes, and UTF-16 has a zero between the letters.
  matchingAt(host, ref, directory, [...word].join("[^a-z]?"), (name) => isSourceFile(name) && !isScript(name));

/** The scripts that matched a pattern at `ref`, and the JSON files, which they may import. */
export const scriptsAt = (host: Host, ref: string, directory: string, pattern: string): Promise<Map<string, string>> =>
  matchingAt(host, ref, directory, pattern, (name) => isScript(name) || name.endsWith(".json"));

async function matchingAt(
  { git }: Host,
  ref: string,
  directory: string,
  pattern: string,
  isWanted: (name: string) => boolean,
): Promise<Map<string, string>> {
  const way = await git(directory, ["rev-parse", "--show-cdup"]);
  if (way.status !== 0)
    throw new UserError(`--against needs a git repository around ${shownPath(directory)}. ${said(way)}`);
  const top = resolve(directory, way.stdout.toString().trim());
  const found = await git(top, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);
  if (found.status !== 0)
    throw new UserError(`--against: git knows no commit ${ref}. A shallow clone may need to fetch it.`);
  const commit = found.stdout.toString().trim();

  const listed = await git(top, ["grep", "--no-color", "-lzE", "-e", pattern, commit]);
  // 1 means that nothing matched.
  if (listed.status !== 0 && listed.status !== 1) throw new UserError(`git cannot read ${ref}. ${said(listed)}`);
  const objects = listed.stdout
    .toString()
    .split("\0")
    .filter((name) => isWanted(name) && !name.includes("\n"));
  const read = await git(top, ["cat-file", "--batch=%(objectsize)"], objects.map((name) => `${name}\n`).join(""));
  if (read.status !== 0) throw new UserError(`git cannot read ${ref}. ${said(read)}`);

  const texts = new Map<string, string>();
  let at = 0;
  for (const name of objects) {
    const start = read.stdout.indexOf("\n", at) + 1;
    const end = start + Number(read.stdout.subarray(at, start).toString());
    texts.set(resolve(top, name.slice(commit.length + 1)), decode(read.stdout.subarray(start, end)));
    at = end + 1;
  }
  return texts;
}

const said = ({ stderr }: GitResult): string => `git said: ${stderr}`;
