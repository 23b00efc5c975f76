import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { fixAll } from "../../features/fix";
import { tuneEngine } from "../../host/v8-flags";
import type { FileAnalysis } from "../../project/analysis";
import { FileError, readText, rewriteText } from "../../project/files";
import type { Workspace } from "../../project/project";
import { listSources } from "../../project/source-tree";
import { INTERNAL_ERROR } from "../../rules/engine/run";
import { count } from "../../text/words";
import { BaselineUpdate } from "../baseline";
import { github } from "../formats/github";
import { json } from "../formats/json";
import { pretty } from "../formats/pretty";
import { sarif } from "../formats/sarif";
import { Report } from "../report";
import { addWorkspaceFlags, existing, noteEmptyCrds, openWorkspace, requireValid, type WorkspaceFlags } from "../setup";
import { COULD_NOT_RUN, FOUND_PROBLEMS, print, progress, readInput, warn } from "../terminal";

export const FORMATS = { pretty, json, sarif, github };

export interface ReportFlags extends WorkspaceFlags {
  readonly format: keyof typeof FORMATS;
  readonly failOn: "error" | "warning";
  readonly requireSchemas?: boolean;
}

interface Flags extends ReportFlags {
  readonly fix?: boolean;
  readonly failOnEmpty?: boolean;
}

export const addReportFlags = (command: Command): Command =>
  command
    .addOption(new Option("--format <format>", "how to print findings").choices(Object.keys(FORMATS)).default("pretty"))
    .addOption(
      new Option("--fail-on <severity>", "the least severity that fails")
        .choices(["error", "warning"])
        .default("error"),
    );

export function check(program: Command): void {
  const command = program
    .command("check")
    .description("check RGDs, their instances and TypeKro compositions")
    .argument("[paths...]", "files and folders, or - for standard input", ["."]);
  addReportFlags(command)
    .option("--fix", "apply the safe fixes; for standard input, print the fixed text")
    .option("--against <git-ref>", "also report the schema edits since this commit that kro refuses")
    .option("--baseline <file>", "hide the findings recorded in this file")
    .option("--update-baseline", "record the present findings in the baseline")
    .option("--fail-on-empty", "fail when there is no RGD, instance or composition to check")
    .option("--require-schemas", "fail when a resource has no schema");
  addWorkspaceFlags(command).action(run);
}

const STDIN = resolve("<stdin>");

async function run(paths: string[], flags: Flags): Promise<void> {
  tuneEngine("time");
  const targets = paths.map((path) => (path === "-" ? STDIN : existing(path)));
  const workspace = await openWorkspace(flags, targets);
  const piped = targets.includes(STDIN);
  if (piped) workspace.setText(STDIN, await readInput());
  const { files, unread } = listSources(targets);
  for (const { message } of unread) warn(message);
  for (const path of files) requireValid(workspace.configuration(path));
  await noteEmptyCrds(workspace, files);

  const report = new Report((path) => workspace.documents.text(path));
  const update = flags.updateBaseline ? new BaselineUpdate(workspace, flags.baseline, targets) : undefined;
  const meter = progress(files.length);
  let incomplete = unread.length > 0;
  // One file that cannot be read or written does not hide any findings.
  const failed = (error: unknown): undefined => {
    if (!(error instanceof FileError)) throw error;
    warn(error.message);
    incomplete = true;
  };
  for (const path of files) {
    meter.step();
    try {
      const found = await workspace.check(path, path === STDIN ? undefined : readText(path));
      const analysis =
        found && flags.fix ? await fix(workspace, found, report).catch((error) => failed(error) ?? found) : found;
      if (analysis) report.add(update?.record(analysis) ?? analysis);
    } catch (error) {
      failed(error);
    }
  }
  meter.end();
  update?.write();

  const output = FORMATS[flags.format](report);
  if (piped && flags.fix) process.stderr.write(output);
  print(piped && flags.fix ? (workspace.documents.text(STDIN) ?? "") : output);
  if (report.files === 0) warn(`Nothing to check: found no RGD, instance or composition in ${paths.join(", ")}.`);
  if (incomplete) process.exitCode = COULD_NOT_RUN;
  else process.exitCode = report.files === 0 && flags.failOnEmpty ? FOUND_PROBLEMS : exitStatus(report, flags);
}

async function fix(workspace: Workspace, analysis: FileAnalysis, report: Report): Promise<FileAnalysis | undefined> {
  const { path } = analysis;
  const { text, fixed } = fixAll(workspace, analysis);
  if (fixed === 0) return analysis;
  if (path === STDIN) workspace.setText(path, text);
  else {
    rewriteText(path, text);
    workspace.changedOnDisk(path);
  }
  report.fixed += fixed;
  return workspace.check(path);
}

export function exitStatus(report: Report, { failOn, requireSchemas }: ReportFlags): number {
  if (report.findings.some(({ rule }) => rule === INTERNAL_ERROR)) return COULD_NOT_RUN;
  const untyped = requireSchemas ? report.resources - report.withSchema : 0;
  if (untyped > 0) warn(`${count(untyped, "resource")} had no schema, which --require-schemas forbids.`);
  const failures = report.count("error") + (failOn === "warning" ? report.count("warning") : 0);
  return failures + untyped > 0 ? FOUND_PROBLEMS : 0;
}
