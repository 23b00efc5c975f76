import { type Command, InvalidArgumentError, Option } from "commander";
import type { Sides } from "../../features/inspect/sides";
import type { ServedKind } from "../../kube/discovery/served";
import type { Gvk } from "../../kube/gvk";
import { groupKindName } from "../../kube/ownership/applyset";
import { entryType, isWithin, shownPath, UserError } from "../../project/files";
import type { Workspace } from "../../project/project";
import { advice, code, nearest, series } from "../../text/words";
import { Report } from "../report";
import { addSchemaFlags, connect, existing, openWorkspace, requireValid } from "../setup";
import { COULD_NOT_RUN, print, printable, warn } from "../terminal";
import { addReportFlags, exitStatus, FORMATS, type ReportFlags } from "./check";

interface Flags extends ReportFlags {
  readonly context?: string;
  readonly namespace?: string;
  readonly diff?: boolean;
}

export function inspect(program: Command): void {
  const command = program
    .command("inspect")
    .description("compare an instance's live objects with what its RGD renders")
    .argument("<kind/name>", "the instance, such as webapp/shop", parseInstance)
    .argument("[path]", "its RGD, or a folder to find that in", ".")
    .option("-n, --namespace <name>", "the instance's namespace; by default the context's")
    .option("--context <name>", "the kubeconfig context; by default the current one")
    .addOption(new Option("--diff", "print a diff in place of the findings").conflicts("format"));
  addSchemaFlags(addReportFlags(command)).action(run);
}

function parseInstance(text: string): { kind: string; name: string } {
  const [, kind, name] = /^([^/]+)\/([^/]+)$/.exec(text) ?? [];
  if (!kind || !name) throw new InvalidArgumentError("Give a kind and a name, such as webapp/shop.");
  return { kind, name };
}

async function run({ kind, name }: ReturnType<typeof parseInstance>, where: string, flags: Flags): Promise<void> {
  const target = existing(where);
  const connection = await connect(flags.context);
  const workspace = await openWorkspace(flags, [target], connection);
  const { path, gvk } = await findRgd(workspace, target, kind, connection.view()?.kinds ?? []);
  requireValid(workspace.configuration(path));
  const { inspectInstance } = await import("../../features/inspect/inspect");
  const instance = { gvk, name, namespace: flags.namespace };
  const { analysis, quotable, sides, summary, partial } = await inspectInstance(workspace, connection, path, instance);
  const report = new Report((path) => workspace.documents.text(path));
  report.add({ ...analysis, text: quotable });
  print(flags.diff ? await unifiedDiff(sides) : FORMATS[flags.format](report));
  warn(summary);
  process.exitCode = partial ? COULD_NOT_RUN : exitStatus(report, flags);
}

/** `name` is a kind as kubectl takes it: in any case, singular or plural, with or without its group. */
async function findRgd(workspace: Workspace, target: string, name: string, served: readonly ServedKind[]) {
  const index = workspace.folderOf(target);
  await index.scan();
  const paths = entryType(target) === "file" ? [target] : index.rgdFiles().filter((path) => isWithin(target, path));
  const all = paths.flatMap((path) =>
    workspace.documents.manifests(path).rgds.flatMap(({ gvk }) => (gvk ? { path, gvk } : [])),
  );
  const namesOf = (gvk: Gvk) =>
    [gvk.kind, ...served.filter((kind) => groupKindName(kind) === groupKindName(gvk)).map(({ plural }) => plural)]
      .flatMap((word) => [word, `${word}.${gvk.group}`])
      .map((word) => word.toLowerCase());
  const matching = all.filter(({ gvk }) => namesOf(gvk).includes(name.toLowerCase()));
  const [first, second] = matching;
  if (second) {
    const files = series([...new Set(matching.map(({ path }) => shownPath(path)))]);
    throw new UserError(
      `${code(name)} is defined more than once, in ${files}. Name the RGD's file after the instance.`,
    );
  }
  if (first) return first;
  const kinds = [...new Set(all.map(({ gvk }) => gvk.kind))];
  throw new UserError(
    `No RGD in ${shownPath(target)} defines ${code(name)}.${advice(nearest(name, kinds), kinds, "kinds")}`,
  );
}

async function unifiedDiff({ rendered, live }: Sides): Promise<string> {
  if (rendered === "" && live === "") return "";
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import("diff");
  // The sides hold only what differs, so every line is needed as context.
  const options = { context: Number.MAX_SAFE_INTEGER, headerOptions: FILE_HEADERS_ONLY };
  return printable(createTwoFilesPatch("rendered", "live", rendered, live, undefined, undefined, options));
}
