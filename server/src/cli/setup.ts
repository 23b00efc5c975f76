import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Connection } from "../cluster/clusters";
import { printableUrl, pulledPath } from "../cluster/schema-downloads";
import { OMIT_GATE, VERSION_PATTERN } from "../kro/releases";
import { Baseline } from "../project/baseline";
import { CONFIGURATION_FILES, type Configuration, isUrl } from "../project/configuration";
import { isGateName } from "../project/configuration-schema";
import { ancestors, cacheDirectory, entryType, isWithin, readText, shownPath, UserError } from "../project/files";
import type { History } from "../project/history";
import type { ClusterSource } from "../project/options";
import { Workspace } from "../project/project";
import { LineIndex } from "../text/lines";
import { messageOf } from "../text/words";
import { warn } from "./terminal";

/** The flags that say which schemas, which kro and which cluster. */
export interface WorkspaceFlags {
  readonly crds?: readonly string[];
  readonly kroVersion?: string;
  readonly featureGates?: readonly string[];
  readonly cluster?: boolean;
  readonly context?: string;
  readonly snapshot?: string;
  readonly against?: string;
  readonly baseline?: string;
  readonly updateBaseline?: boolean;
}

export function addSchemaFlags(command: Command): Command {
  return command
    .option("--crds <path>", "a file or folder of CRDs; may be repeated", (path, earlier: string[] = []) => [
      ...earlier,
      path,
    ])
    .option("--kro-version <version>", "the kro that judges, such as 0.9.3", parseVersion)
    .option("--feature-gates <gates>", `kro's gates that are on, such as ${OMIT_GATE}`, parseGates);
}

export function addWorkspaceFlags(command: Command): Command {
  return addSchemaFlags(command)
    .option("--cluster", "ask the cluster of the current kubeconfig context")
    .option("--context <name>", "ask the cluster of this context")
    .addOption(
      new Option("--snapshot <file>", "use a snapshot in place of a cluster").conflicts(["cluster", "context"]),
    );
}

function parseVersion(version: string): string {
  if (!VERSION_PATTERN.test(version)) throw new InvalidArgumentError("Give a version such as 0.9.3.");
  return version;
}

/** Also takes kro's own spelling, `A=true,B=false`. */
function parseGates(list: string, earlier: string[] = []): string[] {
  const gates = new Set(earlier);
  for (const gate of list.split(",").filter(Boolean)) {
    const [, name = "", value] = /^\s*(\w+)(?:=(true|false))?\s*$/.exec(gate) ?? [];
    if (!isGateName(name)) throw new InvalidArgumentError(`Give gates such as ${OMIT_GATE}.`);
    if (value === "false") gates.delete(name);
    else gates.add(name);
  }
  return [...gates];
}

export function existing(path: string): string {
  if (!entryType(path)) throw new UserError(`There is no file or folder ${path}.`);
  return resolve(path);
}

/** A connection whose cluster has answered. */
export async function connect(context: string | undefined): Promise<Connection> {
  const { Clusters } = await import("../cluster/clusters");
  const clusters = new Clusters({ env: process.env, cacheDirectory: cacheDirectory() });
  // A credential plugin runs in a process group of its own, and would outlive us.
  process.once("exit", () => clusters.dispose());
  process.once("SIGINT", () => process.exit(130));
  process.once("SIGTERM", () => process.exit(143));
  const connection = clusters.connection(context);
  await connection.load([]);
  requireAnswer(connection);
  return connection;
}

function requireAnswer(connection: Connection): void {
  const { state, context, problem } = connection.status();
  if (state === "offline")
    throw new UserError("There is no kubeconfig with a current context, so no cluster can be asked.");
  const cluster = context ? `The cluster of context "${context}"` : "The cluster";
  if (problem) throw new UserError(`${cluster} cannot be asked (${problem.reason}). ${problem.detail}`);
}

export async function clusterSource({
  cluster,
  context,
  snapshot,
}: WorkspaceFlags): Promise<ClusterSource | undefined> {
  if (cluster || context !== undefined) {
    const connection = await connect(context);
    return {
      view: () => connection.view(),
      load: (used) => connection.load(used).then(() => requireAnswer(connection)),
    };
  }
  if (snapshot === undefined) return undefined;
  const { readSnapshot } = await import("../cluster/snapshot");
  const text = readText(snapshot);
  try {
    const view = readSnapshot(text);
    return { view: () => view, load: async () => {} };
  } catch (error) {
    throw new UserError(`${snapshot}: ${messageOf(error)}`);
  }
}

function baselineOf({ baseline, updateBaseline }: WorkspaceFlags): Baseline | undefined {
  // While a baseline is being made, nothing is hidden.
  if (updateBaseline) return new Baseline(resolve(baseline ?? ""));
  return baseline === undefined ? undefined : new Baseline(resolve(baseline), readText(baseline));
}

/** The repository or configured project around a folder, as an editor would have open; else the working directory. */
function rootOf(directory: string): string {
  const cwd = process.cwd();
  // A home directory is far too much to search, even when it is a repository of dotfiles.
  const projects = [...ancestors(directory)].filter((each) => !isWithin(each, homedir()));
  const marked = (names: readonly string[]) =>
    projects.find((each) => names.some((name) => entryType(join(each, name))));
  return marked([".git"]) ?? marked(CONFIGURATION_FILES) ?? (projects.includes(cwd) ? cwd : directory);
}

/** `targets` are the absolute files and folders that the command was given. */
export async function openWorkspace(
  flags: WorkspaceFlags,
  targets: readonly string[],
  connected?: ClusterSource,
): Promise<Workspace> {
  const crds = flags.crds?.map(existing);
  const baseline = baselineOf(flags);
  const cluster = connected ?? (await clusterSource(flags));
  const directories = new Set(targets.map((target) => (entryType(target) === "directory" ? target : dirname(target))));
  const roots = [...new Set([...directories].map(rootOf))].sort((a, b) => b.length - a.length);
  const { kroVersion, featureGates, against } = flags;
  const histories = new Map<string, History>();
  if (against !== undefined) {
    const { historyAt } = await import("./against");
    for (const root of roots) histories.set(root, historyAt(against, root));
  }
  return new Workspace((path) => {
    const root = roots.find((each) => isWithin(each, path)) ?? dirname(path);
    return { root, crds, kroVersion, featureGates, cluster, baseline, history: histories.get(root) };
  });
}

/** Says which of the places that were given for CRDs hold none, or cannot be read. */
export async function noteEmptyCrds(workspace: Workspace, files: readonly string[]): Promise<void> {
  for (const index of new Set(files.flatMap((path) => workspace.listed(path)))) {
    await index.scan();
    if (index.unread[0]) throw index.unread[0];
    if (index.definesNothing && entryType(index.root))
      warn(`${shownPath(index.root)} was given for CRDs, but holds none.`);
  }
}

const vetted = new WeakSet<Configuration>();

/** A wrong configuration stops the run, since carrying on would check something other than what was asked. */
export function requireValid(configuration: Configuration | undefined, { downloads = true } = {}): void {
  if (!configuration || vetted.has(configuration)) return;
  vetted.add(configuration);
  const name = shownPath(configuration.path);
  if (configuration.shadowed) warn(`${shownPath(configuration.shadowed)} is not read, because ${name} is beside it.`);
  const lines = new LineIndex(configuration.text);
  const problems = configuration.problems.map(({ range, message }) => {
    const { line, character } = lines.positionAt(range.start);
    return `${name}:${line + 1}:${character + 1}: ${message}`;
  });
  for (const location of configuration.crds) {
    if (!isUrl(location) && !entryType(location))
      problems.push(`${name}: \`crds\` lists ${shownPath(location)}, which does not exist.`);
    if (isUrl(location) && downloads && !entryType(pulledPath(location, cacheDirectory()))) {
      warn(`${printableUrl(location)} has not been downloaded. Run \`kro-analyzer schemas pull\`.`);
    }
  }
  if (problems.length > 0) throw new UserError(problems.join("\n"));
  const { baseline } = configuration;
  // Reading it refuses one that is broken. One that is missing is yet to be made.
  if (baseline && entryType(baseline)) new Baseline(baseline, readText(baseline));
}
