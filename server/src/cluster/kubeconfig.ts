import { delimiter, dirname, join, resolve } from "node:path";
import * as v from "valibot";
import { codeOf, Failure } from "../host/errors";
import type { Files, Host } from "../host/host";
import { LineIndex } from "../text/lines";
import { readValues } from "../yaml/values";

/** A cluster, user or context. Its body is checked only when it is used, so a broken neighbour does no harm. */
export interface Entry {
  readonly name: string;
  readonly body: unknown;
  /** Of the file that holds it: relative paths start here. */
  readonly directory: string;
  /** Where the files that it names are read from. */
  readonly files: Files;
}

export interface Kubeconfig {
  readonly current?: string;
  readonly clusters: ReadonlyMap<string, Entry>;
  readonly users: ReadonlyMap<string, Entry>;
  readonly contexts: ReadonlyMap<string, Entry>;
}

const Entries = v.nullish(v.array(v.looseObject({ name: v.nullish(v.string(), "") })), []);
const File = v.nullish(
  v.object({ "current-context": v.nullish(v.string()), clusters: Entries, users: Entries, contexts: Entries }),
  {},
);

/** On Windows, kubectl prefers the one of several that has a kubeconfig. */
export function homeOf({ env, files, platform }: Host): string | undefined {
  if (platform !== "win32") return env.HOME || undefined;
  const onDrive = env.HOMEDRIVE && env.HOMEPATH && env.HOMEDRIVE + env.HOMEPATH;
  const withKubeconfig = [env.HOME, onDrive, env.USERPROFILE].find(
    (home) => home && files.typeOf(join(home, ".kube", "config")),
  );
  return withKubeconfig ?? [env.HOME, env.USERPROFILE, onDrive].find((home) => home && files.typeOf(home));
}

/** The files that kubectl would read. `setting` replaces `KUBECONFIG`, and starts from the home directory. */
export function kubeconfigPaths(host: Host, setting?: string): string[] {
  const { env } = host;
  const home = homeOf(host);
  const split = (list: string) => list.split(delimiter).filter(Boolean);
  if (setting) return split(setting).map((path) => resolve(home ?? "", path.replace(/^~[/\\]/, "")));
  if (env.KUBECONFIG) return split(env.KUBECONFIG).map((path) => resolve(path));
  return home ? [join(home, ".kube", "config")] : [];
}

/** Like `v.parse`, but the error names only the key: the value may be a credential. */
export function parseShape<Shape extends v.GenericSchema>(shape: Shape, value: unknown, subject: string) {
  const parsed = v.safeParse(shape, value);
  if (parsed.success) return parsed.output;
  const key = v.getDotPath(parsed.issues[0]);
  throw new Failure("other", key ? `${subject} has no valid \`${key}\`.` : `${subject} is not a mapping.`);
}

function readIfPresent(files: Files, path: string): string {
  try {
    return files.readText(path);
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes(codeOf(error))) return "";
    throw new Failure("other", `The kubeconfig ${path} cannot be read (${codeOf(error)}).`);
  }
}

function parseFile(files: Files, path: string, text: string) {
  const subject = `The kubeconfig ${path}`;
  // Every scalar stays text, so that a name or a token made of digits is kept as written.
  const read = readValues(text, "text");
  if (read.documents)
    return { ...parseShape(File, read.documents[0] ?? null, subject), directory: dirname(path), files };
  if (read.offset === undefined)
    throw new Failure("other", `${subject} has a YAML alias or tag that cannot be resolved.`);
  throw new Failure(
    "other",
    `${subject} is not valid YAML (line ${new LineIndex(text).positionAt(read.offset).line + 1}).`,
  );
}

/** As in kubectl, the first file to set the current context, or to define a name, wins. */
function merge(parsed: readonly ReturnType<typeof parseFile>[]): Kubeconfig {
  const entries = (key: "cluster" | "user" | "context") => {
    const merged = new Map<string, Entry>();
    for (const { [`${key}s` as const]: list, directory, files } of parsed) {
      for (const { name, [key]: body } of list) {
        if (!merged.has(name)) merged.set(name, { name, body: body ?? {}, directory, files });
      }
    }
    return merged;
  };
  const current = parsed.map((file) => file["current-context"]).find(Boolean) ?? undefined;
  return { current, clusters: entries("cluster"), users: entries("user"), contexts: entries("context") };
}

/** Returns a function that reads the files as they are now, and parses them only when they have changed. */
export function kubeconfigReader(files: Files, paths: readonly string[]): () => Kubeconfig {
  let last: { texts: string[]; kubeconfig: Kubeconfig } | undefined;
  return () => {
    const texts = paths.map((path) => readIfPresent(files, path));
    if (!last?.texts.every((text, index) => text === texts[index])) {
      last = { texts, kubeconfig: merge(paths.map((path, index) => parseFile(files, path, texts[index] ?? ""))) };
    }
    return last.kubeconfig;
  };
}
