import type { Command } from "commander";
import type { TestOptions, Verdict } from "../../api";
import { CASE_FILE_PATTERN, count, existing, FileError, findCaseFiles, testFile, UserError } from "../../api";
import { addWorkspaceFlags, type WorkspaceFlags } from "../flags";
import { colors } from "../formats/pretty";
import { host, open } from "../setup";
import { COULD_NOT_RUN, FOUND_PROBLEMS, print, printable, warn } from "../terminal";

const LABELS = { passed: colors.green("pass"), updated: colors.yellow("updated"), failed: colors.red("FAIL") };

export function test(program: Command): void {
  const command = program
    .command("test")
    .description(`run the cases in ${CASE_FILE_PATTERN} files`)
    .argument("[paths...]", "case files, and folders to search for them", ["."])
    .option("--update", "rewrite the expectations that differ from what is rendered")
    .option("--show-secrets", "print and write the values that come from observed Secrets");
  addWorkspaceFlags(command).action(run);
}

async function run(paths: string[], flags: WorkspaceFlags & TestOptions): Promise<void> {
  const targets = paths.map((path) => existing(host, path));
  const { paths: files, unread } = findCaseFiles(host, targets);
  for (const { message } of unread) warn(message);
  if (files.length === 0) throw new UserError(`No cases: there is no ${CASE_FILE_PATTERN} in ${paths.join(", ")}.`);
  const workspace = await open(flags, targets);
  const verdicts: Verdict[] = [];
  let unfinished = 0;
  for (const path of files) {
    try {
      for (const { verdict, title, details } of await testFile(workspace, path, flags)) {
        verdicts.push(verdict);
        print(
          `${LABELS[verdict]} ${printable(title)}\n${details.map((line) => `  ${painted(printable(line))}\n`).join("")}`,
        );
      }
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      warn(error.message);
      unfinished++;
    }
  }
  const tally = (["failed", "updated", "passed"] as const).flatMap((verdict) => {
    const amount = verdicts.filter((each) => each === verdict).length;
    return amount > 0 ? `${amount} ${verdict}` : [];
  });
  if (unfinished > 0) tally.push(`${count(unfinished, "file")} could not be run`);
  print(`${count(verdicts.length, "case")} in ${count(files.length, "file")}: ${tally.join(", ")}.\n`);
  process.exitCode = unfinished + unread.length > 0 ? COULD_NOT_RUN : verdicts.includes("failed") ? FOUND_PROBLEMS : 0;
}

function painted(line: string): string {
  if (line.startsWith("@@")) return colors.bold(line);
  if (line.startsWith("-")) return colors.red(line);
  return line.startsWith("+") ? colors.green(line) : line;
}
