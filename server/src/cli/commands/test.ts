import { type Command, Option } from "commander";
import { CASE_FILE_PATTERN, Coverage, count, existing, FileError, findCaseFiles, testFile, UserError } from "../../api";
import { addWorkspaceFlags, type WorkspaceFlags } from "../flags";
import { junit, type Suite } from "../formats/junit";
import { colors } from "../formats/pretty";
import { host, open } from "../setup";
import { COULD_NOT_RUN, FOUND_PROBLEMS, print, printable, warn } from "../terminal";

interface Flags extends WorkspaceFlags {
  readonly update?: boolean;
  readonly showSecrets?: boolean;
  readonly filter?: string;
  readonly coverage?: boolean;
  readonly format: "pretty" | "junit";
}

const LABELS = { passed: colors.green("pass"), updated: colors.yellow("updated"), failed: colors.red("FAIL") };

export function test(program: Command): void {
  const command = program
    .command("test")
    .description(`run the cases in ${CASE_FILE_PATTERN} files`)
    .argument("[paths...]", "case files, and folders to search for them", ["."])
    .option("--filter <text>", "run only the cases with this text in their name")
    .option("--coverage", "list the resources and branches that no case reaches")
    .addOption(
      new Option("--format <format>", "how to print the results").choices(["pretty", "junit"]).default("pretty"),
    )
    .option("--update", "rewrite the expectations that differ from what is rendered")
    .option("--show-secrets", "print and write the values that come from observed Secrets");
  addWorkspaceFlags(command).action(run);
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const targets = paths.map((path) => existing(host, path));
  const { paths: files, unread } = findCaseFiles(host, targets);
  for (const { message } of unread) warn(message);
  if (files.length === 0) throw new UserError(`No cases: there is no ${CASE_FILE_PATTERN} in ${paths.join(", ")}.`);
  const workspace = await open(flags, targets);
  const { filter = "", format } = flags;
  const coverage = flags.coverage ? new Coverage() : undefined;
  const options = { ...flags, coverage, selects: (name: string) => name.toLowerCase().includes(filter.toLowerCase()) };
  // Standard output holds the XML alone.
  const say = format === "junit" ? (text: string) => process.stderr.write(text) : print;
  const suites: Suite[] = [];
  for (const path of files) {
    try {
      const cases = await testFile(workspace, path, options);
      if (cases.length > 0) suites.push({ path, cases });
      for (const { verdict, title, details } of cases) {
        say(
          `${LABELS[verdict]} ${printable(title)}\n${details.map((line) => `  ${painted(printable(line))}\n`).join("")}`,
        );
      }
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      warn(error.message);
      suites.push({ path, cases: [], error: error.message });
    }
  }
  if (suites.length === 0) throw new UserError(`No cases: none has "${filter}" in its name.`);
  const verdicts = suites.flatMap(({ cases }) => cases.map(({ verdict }) => verdict));
  const unfinished = suites.filter(({ error }) => error !== undefined).length;
  const tally = (["failed", "updated", "passed"] as const).flatMap((verdict) => {
    const amount = verdicts.filter((each) => each === verdict).length;
    return amount > 0 ? `${amount} ${verdict}` : [];
  });
  if (unfinished > 0) tally.push(`${count(unfinished, "file")} could not be run`);
  say(`${count(verdicts.length, "case")} in ${count(suites.length, "file")}: ${tally.join(", ")}.\n`);
  for (const line of coverage?.report() ?? []) say(`${printable(line)}\n`);
  if (format === "junit") print(junit(suites));
  process.exitCode = unfinished + unread.length > 0 ? COULD_NOT_RUN : verdicts.includes("failed") ? FOUND_PROBLEMS : 0;
}

function painted(line: string): string {
  if (line.startsWith("@@")) return colors.bold(line);
  if (line.startsWith("-")) return colors.red(line);
  return line.startsWith("+") ? colors.green(line) : line;
}
