import { basename, dirname, join } from "node:path";
import type { Host } from "../../host/host";
import { shownPath } from "../../host/paths";
import type { Workspace } from "../../project/workspace";
import { MANIFEST } from "../../terraform/address";
import { type Choice, choose, identityOf, kindOf, type Selection, type Skipped } from "../../terraform/choose";
import { handOver, removedFile } from "../../terraform/handover";
import { loadHclParser } from "../../terraform/hcl";
import { isKindName, KIND_ADVICE, kindFor } from "../../terraform/names";
import { toRgd } from "../../terraform/rgd";
import { secretValues } from "../../terraform/secrets";
import { type Instance, readState } from "../../terraform/state";
import { UserError } from "../../text/user-error";
import { code, count, series } from "../../text/words";
import { check } from "../check/file";
import { configurationFiles, sourcesAt, toPatch } from "./terraform-sources";

/** Paths are absolute. */
export interface ImportOptions extends Selection {
  readonly out: string;
  readonly kind: string;
  /** The root module's folder. */
  readonly config?: string;
}

export interface ImportResult {
  /** The path of the RGD. */
  readonly rgd: string;
  /** What was done, what to look out for, and what to do next. */
  readonly report: string;
}

/** What makes Terraform let go. */
interface Release {
  readonly name: string;
  readonly text: string;
  readonly notes: readonly string[];
  /** What the user does with the file. */
  readonly step: string;
}

const RGD_FILE = "rgd.yaml";
const INSTANCE_FILE = "instance.yaml";

/** Writes new files into `out`, and nothing else. The report's paths are relative to `from`. */
export async function importTerraform(
  workspace: Workspace,
  stateText: string,
  options: ImportOptions,
  from: string,
): Promise<ImportResult> {
  const { out, kind, config } = options;
  if (!isKindName(kind)) throw new UserError(KIND_ADVICE);
  const shown = (name: string) => shownPath(join(out, name), from);
  const state = readState(stateText);
  const { chosen, skipped } = chooseSome(state, options);
  const release = config ? await patchOf(workspace.host, chosen, state, config, out, from) : removedOf(chosen, shown);

  const path = join(out, RGD_FILE);
  await workspace.askCluster(path, chosen.map(kindOf));
  const { rgd, instance, fields, resources } = await workspace.settle(() => {
    const { catalog } = workspace.inputs(path);
    return toRgd(chosen, kind, (gvk) => catalog.lookup(gvk).definition);
  });
  const files = new Map([
    [RGD_FILE, rgd],
    [INSTANCE_FILE, instance],
    [release.name, release.text],
  ]);
  writeNew(workspace.host, out, files, shown);
  for (const name of files.keys()) workspace.changedOnDisk(join(out, name));

  const notes = [
    ...resources.flatMap(({ id, notes }) => notes.map((note) => `${id}: ${note}`)),
    ...release.notes,
    ...providerNotes(chosen),
    ...sizeNotes(rgd),
    ...(await checkNotes(workspace, path, shown(RGD_FILE))),
  ];
  const report = [
    section(
      `Imported ${count(chosen.length, "object")} into ${shown(RGD_FILE)}:`,
      resources.map(({ address, id }) => `${address} as ${id}`),
    ),
    section("Skipped, and still Terraform's:", skipped.map(skipLine)),
    section("Notes:", notes),
    section("Next:", [
      `1. ${release.step}`,
      "2. Run `terraform plan`, see that it destroys nothing, and apply it.",
      `3. Run \`kubectl create -f\` on ${shown(RGD_FILE)} and, once it is active, on ${shown(INSTANCE_FILE)}.`,
      ...valueSteps(fields),
    ]),
  ];
  return { rgd: path, report: report.filter(Boolean).join("\n") };
}

/** What the editor needs to ask its questions about the state file at `path`. */
export function surveyTerraform({ files }: Host, path: string) {
  const objects = new Map<string, string[]>();
  for (const instance of chooseSome(readState(files.readText(path)), {}).chosen) {
    const object = `${identityOf(instance, "kind")} ${identityOf(instance, "name")}`;
    objects.set(instance.block, [...(objects.get(instance.block) ?? []), object]);
  }
  return {
    blocks: [...objects].map(([address, objects]) => ({ address, objects })),
    kind: kindFor(basename(dirname(path))),
    besideConfiguration: configurationFiles(files, dirname(path)).length > 0,
  };
}

function chooseSome(state: readonly Instance[], selection: Selection): Choice {
  const choice = choose(state, selection);
  if (choice.chosen.length > 0) return choice;
  throw new UserError([`There is no ${MANIFEST} to import.`, ...choice.skipped.map(skipLine)].join("\n  "));
}

const skipLine = ({ address, reason }: Skipped): string => `${address}: ${reason}.`;

const section = (title: string, lines: readonly string[]): string =>
  lines.length > 0 ? `${title}\n${lines.map((line) => `  ${line}\n`).join("")}` : "";

const valueSteps = (fields: readonly string[]): string[] =>
  fields.length > 0
    ? [
        `4. With \`kubectl edit\`, set ${series(fields.map((name) => code(`spec.${name}`)))} in the instance to what the live objects hold. Until then, kro waits.`,
      ]
    : [];

function removedOf(chosen: readonly Instance[], shown: (name: string) => string): Release {
  const name = "removed.tf";
  const step = `Add ${shown(name)} to the root module, and delete those \`resource\` blocks and the references to them.`;
  return { name, text: removedFile(chosen), notes: [], step };
}

async function patchOf(
  { files, packageDirectory }: Host,
  chosen: readonly Instance[],
  state: readonly Instance[],
  config: string,
  out: string,
  from: string,
): Promise<Release> {
  const root = files.realPath(config);
  if (configurationFiles(files, root).length === 0)
    throw new UserError(`${shownPath(config, from)} holds no .tf file.`);
  const parse = await loadHclParser(files.readBytes(join(packageDirectory, "dist/lib/tree-sitter-hcl.wasm")));
  const { changes, notes } = handOver(chosen, state, sourcesAt(files, root), parse);
  const { text, directory } = toPatch(root, changes);
  const name = "handover.patch";
  const place = shownPath(directory, from);
  const step = `${place === "." ? "Run" : `In ${place}, run`} \`git apply ${shownPath(join(out, name), directory)}\`.`;
  const outside = changes.filter(({ path }) => path.startsWith("../"));
  const shared = outside.map(({ path }) => `${path} is patched too. Any other state that uses it lets go as well.`);
  const quotesSecret = chosen.flatMap(secretValues).some((secret) => text.includes(secret));
  const secrecy = quotesSecret
    ? [`${name} quotes a secret that is written in the configuration. Do not commit it.`]
    : [];
  return { name, text, notes: [...notes, ...shared, ...secrecy], step };
}

function providerNotes(chosen: readonly Instance[]): string[] {
  const { size } = new Set(chosen.map(({ provider }) => provider));
  return size > 1 ? [`The objects come from ${size} provider configurations, but an RGD serves one cluster.`] : [];
}

// etcd's default limit. As JSON the RGD is somewhat smaller than its file.
const LARGEST_OBJECT = 1.5 * 1024 * 1024;

const sizeNotes = (rgd: string): string[] =>
  rgd.length > LARGEST_OBJECT
    ? ["The RGD is over 1.5 MB, so the cluster may refuse it. Import it in parts, each with its own kind."]
    : [];

async function checkNotes(workspace: Workspace, path: string, shown: string): Promise<string[]> {
  const findings = (await check(workspace, path))?.findings ?? [];
  return [...new Set(findings.map(({ severity, message }) => `${shown}: ${severity}: ${message}`))];
}

function writeNew(host: Host, out: string, files: ReadonlyMap<string, string>, shown: (name: string) => string): void {
  host.files.makeDirectory(out);
  const existing = host.files.list(out).find(({ name }) => files.has(name))?.name;
  if (existing) throw new UserError(`${shown(existing)} exists, so nothing was written. Choose another folder.`);
  try {
    for (const [name, text] of files) host.files.write(join(out, name), text);
  } catch (error) {
    // An RGD without its handover would leave two owners, and would stand in the way of the next try.
    for (const name of files.keys()) host.files.remove(join(out, name));
    throw error;
  }
}
