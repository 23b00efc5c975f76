import { type Command, Option } from "commander";
import type { CheckOptions } from "../../api";
import { checkPaths, count, type Report, tuneEngine } from "../../api";
import { addWorkspaceFlags, type WorkspaceFlags } from "../flags";
import { github } from "../formats/github";
import { json } from "../formats/json";
import { pretty } from "../formats/pretty";
import { sarif } from "../formats/sarif";
import { open, pathOf, STDIN } from "../setup";
import { COULD_NOT_RUN, FOUND_PROBLEMS, print, progress, warn } from "../terminal";

export const FORMATS = { pretty, json, sarif, github };

export interface ReportFlags extends WorkspaceFlags {
  readonly format: keyof typeof FORMATS;
  readonly failOn: "error" | "warning";
  readonly requireSchemas?: boolean;
}

interface Flags extends ReportFlags, CheckOptions {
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

async function run(paths: string[], flags: Flags): Promise<void> {
  tuneEngine("time");
  const targets = paths.map(pathOf);
  const workspace = await open(flags, targets);
  const meter = progress();
  const report = await checkPaths(workspace, targets, { ...flags, onFile: meter.step }).finally(meter.end);
  const output = FORMATS[flags.format](report);
  const printsText = flags.fix && targets.includes(STDIN);
  if (printsText) process.stderr.write(output);
  print(printsText ? workspace.documents.requireText(STDIN) : output);
  if (report.files === 0) warn(`Nothing to check: found no RGD, instance or composition in ${paths.join(", ")}.`);
  process.exitCode = exitStatus(report, flags) || (report.files === 0 && flags.failOnEmpty ? FOUND_PROBLEMS : 0);
}

export function exitStatus(report: Report, { failOn, requireSchemas }: ReportFlags): number {
  if (report.incomplete) return COULD_NOT_RUN;
  const untyped = requireSchemas ? report.resources - report.withSchema : 0;
  if (untyped > 0) warn(`${count(untyped, "resource")} had no schema, which --require-schemas forbids.`);
  const failures = report.count("error") + (failOn === "warning" ? report.count("warning") : 0);
  return failures + untyped > 0 ? FOUND_PROBLEMS : 0;
}
