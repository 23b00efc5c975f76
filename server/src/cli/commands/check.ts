import { type Command, Option } from "commander";
import type { CheckOptions } from "../../api";
import { checkPaths, count, type Report, tuneEngine } from "../../api";
import { addWorkspaceFlags, type WorkspaceFlags } from "../flags";
import { github } from "../formats/github";
import { json } from "../formats/json";
import type { FormatOptions } from "../formats/options";
import { pretty } from "../formats/pretty";
import { sarif } from "../formats/sarif";
import { open, pathOf, STDIN } from "../setup";
import { COULD_NOT_RUN, FOUND_PROBLEMS, print, printable, progress, warn } from "../terminal";

export const FORMATS = { pretty, json, sarif, github };

export interface ReportFlags extends WorkspaceFlags {
  readonly format: keyof typeof FORMATS;
  readonly failOn: "error" | "warning";
  readonly requireSchemas?: boolean;
}

interface Flags extends ReportFlags, CheckOptions, FormatOptions {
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
    .addOption(
      new Option("--diff", "print the fixes as a patch and write nothing; fail if there are any").conflicts([
        "updateBaseline",
        "statistics",
        "format",
      ]),
    )
    .option("--unsafe-fixes", "with --fix or --diff, also take the fixes that may change the meaning")
    .option("-q, --quiet", "print the findings and no summary")
    .option("--statistics", "count the findings of each rule")
    .option("--against <git-ref>", "also report the schema edits since this commit that kro refuses")
    .option("--baseline <file>", "hide the findings recorded in this file")
    .option("--update-baseline", "record the present findings in the baseline")
    .option("--fail-on-empty", "fail when there is no RGD, instance or composition to check")
    .option("--require-schemas", "fail when a resource has no schema");
  addWorkspaceFlags(command).action(run);
}

async function run(paths: string[], flags: Flags, command: Command): Promise<void> {
  if (flags.unsafeFixes && !flags.fix && !flags.diff) command.error("error: --unsafe-fixes needs --fix or --diff");
  if (flags.statistics && !["pretty", "json"].includes(flags.format))
    command.error("error: --statistics needs --format pretty or json");
  tuneEngine("time");
  const targets = paths.map(pathOf);
  const workspace = await open(flags, targets);
  const meter = progress();
  const report = await checkPaths(workspace, targets, { ...flags, onFile: meter.step }).finally(meter.end);
  const output = flags.diff ? patchOf(report) : FORMATS[flags.format](report, flags);
  const printsText = flags.fix && !flags.diff && targets.includes(STDIN);
  if (printsText) process.stderr.write(output);
  print(printsText ? workspace.documents.requireText(STDIN) : output);
  if (flags.diff && !flags.quiet) warn(diffSummary(report, flags));
  const status = flags.diff ? diffStatus(report) : exitStatus(report, flags);
  if (report.files === 0) warn(`Nothing to check: found no RGD, instance or composition in ${paths.join(", ")}.`);
  process.exitCode = status || (report.files === 0 && flags.failOnEmpty ? FOUND_PROBLEMS : 0);
}

function patchOf({ patches }: Report): string {
  const text = patches.map(({ patch }) => patch).join("");
  // Anywhere but on a terminal it must apply, and so keeps every character.
  return process.stdout.isTTY ? printable(text.replaceAll("\r\n", "\n")) : text;
}

function diffSummary({ patches, findings }: Report, { unsafeFixes }: Flags): string {
  const fixed = patches.reduce((sum, each) => sum + each.fixed, 0);
  const guesses = findings.filter(({ fixes }) => fixes.length > 0 && fixes.every(({ safety }) => safety !== "safe"));
  const hint = guesses.length > 0 && !unsafeFixes ? ` --unsafe-fixes would try ${guesses.length} more.` : "";
  return `Would fix ${count(fixed, "finding")}.${hint}`;
}

function diffStatus({ incomplete, patches }: Report): number {
  if (incomplete) return COULD_NOT_RUN;
  return patches.length > 0 ? FOUND_PROBLEMS : 0;
}

export function exitStatus(report: Report, { failOn, requireSchemas }: ReportFlags): number {
  if (report.incomplete) return COULD_NOT_RUN;
  const untyped = requireSchemas ? report.resources - report.withSchema : 0;
  if (untyped > 0) warn(`${count(untyped, "resource")} had no schema, which --require-schemas forbids.`);
  const failures = report.count("error") + (failOn === "warning" ? report.count("warning") : 0);
  return failures + untyped > 0 ? FOUND_PROBLEMS : 0;
}
