import { type Command, InvalidArgumentError, Option } from "commander";
import {
  connect,
  existing,
  findRgd,
  inspectInstance,
  openWorkspace,
  Report,
  requireValid,
  unifiedDiff,
} from "../../api";
import { addSchemaFlags } from "../flags";
import { clusters, host } from "../setup";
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
  const target = existing(host, where);
  const connection = await connect(clusters(), flags.context);
  const workspace = await openWorkspace(host, flags, [target], connection);
  const { path, gvk } = await findRgd(workspace, target, kind, connection.view()?.kinds ?? []);
  requireValid(host, workspace.configuration(path));
  const instance = { gvk, name, namespace: flags.namespace };
  const { analysis, quotable, sides, summary, partial } = await inspectInstance(workspace, connection, path, instance);
  const report = new Report((path) => workspace.documents.text(path));
  report.add({ ...analysis, text: quotable });
  print(flags.diff ? printable(unifiedDiff(sides)) : FORMATS[flags.format](report));
  warn(summary);
  process.exitCode = partial ? COULD_NOT_RUN : exitStatus(report, flags);
}
