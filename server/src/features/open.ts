import { dirname, join, resolve } from "node:path";
import { catalogName, catalogProblem, resolveCatalog } from "../cluster/catalog-locations";
import { isUrl, printableUrl, pulledPath } from "../cluster/schema-downloads";
import type { Host } from "../host/host";
import { ancestors, isWithin, shownPath } from "../host/paths";
import { Baseline } from "../project/baseline";
import { CONFIGURATION_FILES, type Configuration } from "../project/configuration";
import { historyAt } from "../project/git-history";
import type { History } from "../project/history";
import type { ClusterSource } from "../project/options";
import { Workspace } from "../project/workspace";
import { LineIndex } from "../text/lines";
import { UserError } from "../text/user-error";

/** Which schemas, which kro and which cluster. */
export interface OpenOptions {
  readonly crds?: readonly string[];
  readonly catalog?: readonly string[];
  readonly offline?: boolean;
  readonly kroVersion?: string;
  readonly featureGates?: readonly string[];
  readonly against?: string;
  readonly baseline?: string;
  readonly updateBaseline?: boolean;
}

export function existing(host: Host, path: string): string {
  if (!host.files.typeOf(path)) throw new UserError(`There is no file or folder ${path}.`);
  return resolve(path);
}

function baselineOf(host: Host, { baseline, updateBaseline }: OpenOptions): Baseline | undefined {
  // While a baseline is being made, nothing is hidden.
  if (updateBaseline) return new Baseline(resolve(baseline ?? ""));
  return baseline === undefined ? undefined : new Baseline(resolve(baseline), host.files.readText(baseline));
}

/** The repository or configured project around a folder, as an editor would have open; else the working directory. */
function rootOf(host: Host, directory: string): string {
  const cwd = resolve();
  // A home directory is far too much to search, even when it is a repository of dotfiles.
  const projects = [...ancestors(directory)].filter((each) => !isWithin(each, host.homeDirectory));
  const marked = (names: readonly string[]) =>
    projects.find((each) => names.some((name) => host.files.typeOf(join(each, name))));
  return marked([".git"]) ?? marked(CONFIGURATION_FILES) ?? (projects.includes(cwd) ? cwd : directory);
}

/** A path as GitHub names it: from the root of the repository that we run in, or else of the file's own. */
export function pathInRepository(host: Host, path: string): string {
  const folders = [...ancestors(resolve()), ...ancestors(dirname(resolve(path)))];
  return shownPath(
    resolve(path),
    folders.find((each) => host.files.typeOf(join(each, ".git"))),
  );
}

/** `targets` are the absolute files and folders that the command was given. */
export async function openWorkspace(
  host: Host,
  options: OpenOptions,
  targets: readonly string[],
  cluster?: ClusterSource,
): Promise<Workspace> {
  const crds = options.crds?.map((path) => existing(host, path));
  const catalogs = options.catalog?.map((location) => resolveCatalog(resolve(), location));
  const [problem] = catalogProblems(host, catalogs ?? []);
  if (problem) throw new UserError(`--catalog names ${problem}`);
  const baseline = baselineOf(host, options);
  const directories = new Set(
    targets.map((target) => (host.files.typeOf(target) === "directory" ? target : dirname(target))),
  );
  const roots = [...new Set([...directories].map((each) => rootOf(host, each)))].sort((a, b) => b.length - a.length);
  const { kroVersion, featureGates, against, offline } = options;
  const histories = new Map<string, History>();
  if (against !== undefined) for (const root of roots) histories.set(root, await historyAt(host, against, root));
  return new Workspace(host, (path) => {
    const root = roots.find((each) => isWithin(each, path)) ?? dirname(path);
    return { root, crds, catalogs, offline, kroVersion, featureGates, cluster, baseline, history: histories.get(root) };
  });
}

const catalogProblems = (host: Host, locations: readonly string[]): string[] =>
  locations.flatMap((location) => {
    const problem = catalogProblem(host, location);
    return problem ? `${catalogName(location)}, which ${problem}.` : [];
  });

const vetted = new WeakSet<Configuration>();

/** A wrong configuration stops the run, since carrying on would check something other than what was asked. */
export function requireValid(host: Host, configuration: Configuration | undefined, { downloads = true } = {}): void {
  if (!configuration || vetted.has(configuration)) return;
  vetted.add(configuration);
  const name = shownPath(configuration.path);
  if (configuration.shadowed)
    host.warn(`${shownPath(configuration.shadowed)} is not read, because ${name} is beside it.`);
  const lines = new LineIndex(configuration.text);
  const problems = configuration.problems.map(({ range, message }) => {
    const { line, character } = lines.positionAt(range.start);
    return `${name}:${line + 1}:${character + 1}: ${message}`;
  });
  for (const location of configuration.crds) {
    if (!isUrl(location) && !host.files.typeOf(location))
      problems.push(`${name}: \`crds\` lists ${shownPath(location)}, which does not exist.`);
    if (isUrl(location) && downloads && !host.files.typeOf(pulledPath(location, host.cacheDirectory))) {
      host.warn(`${printableUrl(location)} has not been downloaded. Run \`kro-analyzer schemas pull\`.`);
    }
  }
  for (const problem of catalogProblems(host, configuration.catalogs))
    problems.push(`${name}: \`catalogs\` lists ${problem}`);
  if (problems.length > 0) throw new UserError(problems.join("\n"));
  const { baseline } = configuration;
  // Reading it refuses one that is broken. One that is missing is yet to be made.
  if (baseline && host.files.typeOf(baseline)) new Baseline(baseline, host.files.readText(baseline));
}
