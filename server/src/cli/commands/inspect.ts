import { type Command, InvalidArgumentError, Option } from "commander";
import {
  clusterObjects,
  connect,
  diagnosisData,
  existing,
  findGraph,
  findRgd,
  type Inspected,
  inspectInstance,
  inspectKind,
  inspectRgd,
  instanceLines,
  isStuck,
  meansGraph,
  meansRgd,
  openWorkspace,
  overviewOf,
  Report,
  requireValid,
  savedObjects,
  UserError,
  unifiedDiff,
} from "../../api";
import { addSchemaFlags, collect } from "../flags";
import { json } from "../formats/json";
import { clusters, host, pathOf, STDIN } from "../setup";
import { COULD_NOT_RUN, print, printable, readInput, warn } from "../terminal";
import { addReportFlags, exitStatus, FORMATS, type ReportFlags } from "./check";

interface Flags extends ReportFlags {
  readonly context?: string;
  readonly namespace?: string;
  readonly from?: readonly string[];
  readonly diff?: boolean;
}

interface Subject {
  readonly kind: string;
  readonly name: string | undefined;
}

export function inspect(program: Command): void {
  const command = program
    .command("inspect")
    .description("say why an instance, an RGD or a Graph is not ready, and how live objects differ from the RGD")
    .argument("<kind[/name]>", "an instance such as webapp/shop, rgd/NAME, graph/NAME, or a kind to list", parseSubject)
    .argument("[path]", "its RGD, or a folder to find that in; failing that, the cluster's is used", ".")
    .option("-n, --namespace <name>", "the instance's namespace; by default the context's, or all for a list")
    .option("--context <name>", "the kubeconfig context; by default the current one")
    .addOption(
      new Option("--from <file>", "read the output of `kubectl get -o yaml`, or - for standard input; may be repeated")
        .argParser(collect)
        .conflicts("context"),
    )
    .addOption(new Option("--diff", "print a diff in place of the findings").conflicts("format"));
  addSchemaFlags(addReportFlags(command)).action(run);
}

function parseSubject(text: string): Subject {
  const [, kind, name] = /^([^/]+)(?:\/([^/]+))?$/.exec(text) ?? [];
  if (!kind) throw new InvalidArgumentError("Give a kind, or a kind and a name such as webapp/shop.");
  if (meansRgd(kind) && !name) throw new InvalidArgumentError("Name the RGD, as in rgd/webapp.");
  return { kind, name };
}

async function open(target: string, flags: Flags) {
  const files = flags.from?.map(pathOf);
  if (!files) {
    const connection = await connect(clusters(), flags.context);
    return { workspace: await openWorkspace(host, flags, [target], connection), source: clusterObjects(connection) };
  }
  // The files may hold the CRDs of their objects too.
  const crds = [...(flags.crds ?? []), ...files.filter((path) => path !== STDIN)];
  const workspace = await openWorkspace(host, { ...flags, crds }, [target]);
  if (files.includes(STDIN)) workspace.setText(STDIN, await readInput());
  return { workspace, source: savedObjects(workspace, files) };
}

const linesOf = (lines: readonly string[]): string => printable(lines.map((line) => `${line}\n`).join(""));

async function run({ kind, name }: Subject, where: string, flags: Flags, command: Command): Promise<void> {
  const rgdName = meansRgd(kind) ? name : undefined;
  if (flags.diff && (!name || rgdName)) command.error("error: --diff needs an instance, such as webapp/shop");
  const target = existing(host, where);
  const { workspace, source } = await open(target, flags);
  const isGraph = await meansGraph(workspace, target, kind);
  if (isGraph && !name) command.error("error: name the Graph, as in graph/shop");
  const graph = isGraph && name ? await findGraph(workspace, source, target, name, flags.namespace) : undefined;
  const namespace = graph?.namespace ?? flags.namespace;
  const { path, gvk, fromCluster } =
    graph ?? (await findRgd(workspace, source, target, rgdName ? { name: rgdName } : { kind }));
  requireValid(host, workspace.configuration(path));
  if (fromCluster) warn(`No file here has this ${graph ? "Graph" : "RGD"}, so the one in ${source.title} is used.`);

  function finish(
    { analysis, quotable, summary }: Pick<Inspected, "analysis" | "quotable" | "summary">,
    stuck: boolean,
    data: object,
    text: (report: Report) => string,
  ) {
    const report = new Report((path) => workspace.documents.text(path));
    report.add({ ...analysis, text: quotable });
    print(
      flags.format === "pretty"
        ? text(report)
        : flags.format === "json"
          ? json(report, {}, data)
          : FORMATS[flags.format](report),
    );
    warn(summary);
    // Drift fails only on request, but what is stuck fails unless told otherwise.
    const failOn = stuck && command.getOptionValueSource("failOn") === "default" ? "warning" : flags.failOn;
    process.exitCode = exitStatus(report, { ...flags, failOn });
  }

  function show(inspected: Inspected): void {
    const { diagnosis, sides, partial } = inspected;
    finish(inspected, isStuck(diagnosis), { diagnosis: diagnosisData(diagnosis) }, (report) =>
      flags.diff ? printable(unifiedDiff(sides)) : `${linesOf(overviewOf(diagnosis))}\n${FORMATS.pretty(report)}`,
    );
    if (partial) process.exitCode = COULD_NOT_RUN;
  }

  if (rgdName) return show(await inspectRgd(workspace, source, path, rgdName));
  if (!gvk) throw new UserError("The RGD has no `apiVersion` and `kind` for its instances.");
  if (name) return show(await inspectInstance(workspace, source, path, { gvk, name, namespace }));
  const list = await inspectKind(workspace, source, path, gvk, flags.namespace);
  const instances = list.instances.map(({ name, namespace, diagnosis }) => ({
    kind: gvk.kind,
    namespace,
    name,
    ...diagnosisData(diagnosis),
  }));
  finish(list, true, { instances }, () => linesOf(instanceLines(list)));
}
