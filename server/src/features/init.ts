import { join } from "node:path";
import type { Host } from "../host/host";
import { isScript, shownPath } from "../host/paths";
import { isBaseline } from "../project/baseline";
import { CONFIGURATION_FILE, CONFIGURATION_FILES } from "../project/configuration";
import { installationIn } from "../project/installation";
import { listSources } from "../project/source-tree";
import { UserError } from "../text/user-error";
import { series } from "../text/words";
import { checkPaths } from "./check/paths";
import type { Report } from "./check/report";
import { openWorkspace } from "./open";

/** By value, the first file that states it. */
type Sightings = Map<string, string>;

/** Writes a configuration from what the folder holds. `report` is what a check now gives. */
export async function init(host: Host, directory: string): Promise<{ path: string; text: string; report: Report }> {
  if (host.files.typeOf(directory) !== "directory") throw new UserError(`${shownPath(directory)} is not a folder.`);
  const present = CONFIGURATION_FILES.map((name) => join(directory, name)).find((each) => host.files.typeOf(each));
  if (present) throw new UserError(`${shownPath(present)} exists already, and is not overwritten.`);
  const { versions, gates, baseline } = survey(host, directory);
  const kroVersion = versions.size === 1 ? [...versions.keys()][0] : undefined;
  const options = {
    kroVersion,
    featureGates: gates.size > 0 ? [...gates.keys()] : undefined,
    baseline: baseline && join(directory, baseline),
    offline: true,
  };
  const report = await checkPaths(await openWorkspace(host, options, [directory]), [directory], {});
  const sections = [
    versionSection(versions),
    gates.size > 0 && `# Turned on in ${filesOf(gates)}.\nfeatureGates: [${[...gates.keys()].join(", ")}]`,
    baseline && `baseline: ${JSON.stringify(baseline)}`,
    // Downloads are the user's decision.
    report.withSchema < report.resources &&
      "# Some kinds here have no schema. List the folders or URLs of their CRDs, or let the public catalogue be asked.\n# crds: []\n# catalogs: [default]",
    "# Files that are not checked, and the severity of a rule or a family. `kro-analyzer explain` lists the rules.\nexclude: []\nrules: {}",
  ];
  const [path, text] = [join(directory, CONFIGURATION_FILE), `${sections.filter(Boolean).join("\n\n")}\n`];
  host.files.write(path, text);
  return { path, text, report };
}

function survey(host: Host, directory: string) {
  const [versions, gates]: [Sightings, Sightings] = [new Map(), new Map()];
  let baseline: string | undefined;
  for (const path of listSources(host.files, [directory]).files.filter((each) => !isScript(each))) {
    const [text, name] = [host.files.readIfPresent(path) ?? "", shownPath(path, directory)];
    const found = installationIn(text);
    for (const version of found.versions) versions.set(version, versions.get(version) ?? name);
    for (const gate of found.gates) gates.set(gate, gates.get(gate) ?? name);
    if (path.endsWith(".json") && isBaseline(text)) baseline ??= name;
  }
  return { versions, gates, baseline };
}

/** For a comment, which a line break in a file's name must not end. */
const inComment = (path: string): string => path.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, "?");

const filesOf = (sightings: Sightings): string => series([...new Set(sightings.values())].map(inComment));

function versionSection(versions: Sightings): string {
  const [first] = versions.keys();
  if (!first) return "# No file here installs kro. Say which version your cluster runs, such as:\n# kroVersion: 0.9.3";
  if (versions.size === 1) return `# Installed by ${filesOf(versions)}.\nkroVersion: ${first}`;
  const choices = [...versions].map(([version, path]) => `# kroVersion: ${version} # ${inComment(path)}`);
  return `# Several versions of kro are installed from here. Choose one, or give each its files in \`overrides\`.\n${choices.join("\n")}`;
}
