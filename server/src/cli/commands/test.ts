import type { Command } from "commander";
import { CASE_FILE_PATTERN, isCaseFile } from "../../features/test/format";
import { entryType, FileError, readText, rewriteText, shownPath, UserError } from "../../project/files";
import type { Workspace } from "../../project/project";
import { listSources } from "../../project/source-tree";
import { count } from "../../text/words";
import type { Verdict } from "../formats/cases";
import { addWorkspaceFlags, existing, openWorkspace, requireValid, type WorkspaceFlags } from "../setup";
import { COULD_NOT_RUN, FOUND_PROBLEMS, print, warn } from "../terminal";

interface Flags extends WorkspaceFlags {
  readonly update?: boolean;
  readonly showSecrets?: boolean;
}

export function test(program: Command): void {
  const command = program
    .command("test")
    .description(`run the cases in ${CASE_FILE_PATTERN} files`)
    .argument("[paths...]", "case files, and folders to search for them", ["."])
    .option("--update", "rewrite the expectations that differ from what is rendered")
    .option("--show-secrets", "print and write the values that come from observed Secrets");
  addWorkspaceFlags(command).action(run);
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const targets = paths.map(existing);
  const other = targets.find((target) => entryType(target) === "file" && !isCaseFile(target));
  if (other) throw new UserError(`${shownPath(other)} is not a case file, which is named ${CASE_FILE_PATTERN}.`);
  const sources = listSources(targets);
  const files = sources.files.filter(isCaseFile);
  for (const { message } of sources.unread) warn(message);
  if (files.length === 0) throw new UserError(`No cases: there is no ${CASE_FILE_PATTERN} in ${paths.join(", ")}.`);
  const workspace = await openWorkspace(flags, targets);
  const verdicts: Verdict[] = [];
  let unfinished = 0;
  for (const path of files) {
    try {
      verdicts.push(...(await runFile(workspace, path, flags)));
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
  process.exitCode =
    unfinished + sources.unread.length > 0 ? COULD_NOT_RUN : verdicts.includes("failed") ? FOUND_PROBLEMS : 0;
}

async function runFile(workspace: Workspace, path: string, { update, showSecrets = false }: Flags): Promise<Verdict[]> {
  const { readCaseFile } = await import("../../features/test/file");
  const { runCases, updatedText } = await import("../../features/test/run");
  const { concealed, revealed } = await import("../../kro/render/secrets");
  const { describeCase } = await import("../formats/cases");

  const file = readCaseFile(path, readText(path));
  requireValid(workspace.configuration(file.rgd));
  const results = await runCases(workspace, file);
  const text = update ? updatedText(file, results, showSecrets ? revealed : concealed) : file.text;
  if (text !== file.text) rewriteText(path, text);
  const said = new Set<string>();
  return results.map((result) => {
    const verdict = result.passed ? "passed" : update && result.rendering ? "updated" : "failed";
    print(describeCase(file, result, verdict, { showSecrets, said }));
    return verdict;
  });
}
