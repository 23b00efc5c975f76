import type { FileError } from "../../host/errors";
import type { Host } from "../../host/host";
import { shownPath } from "../../host/paths";
import { concealed, revealed } from "../../kro/render/secrets";
import { listSources } from "../../project/source-tree";
import type { Workspace } from "../../project/workspace";
import { UserError } from "../../text/user-error";
import { requireValid } from "../open";
import type { CaseOutcome } from "./describe";
import { describeCase } from "./describe";
import { readCaseFile } from "./file";
import { CASE_FILE_PATTERN, isCaseFile } from "./format";
import { runCases, updatedText } from "./run";

export interface TestOptions {
  readonly update?: boolean;
  readonly showSecrets?: boolean;
}

/** The case files that `targets` are or hold, and the folders that could not be read. */
export function findCaseFiles({ files }: Host, targets: readonly string[]): { paths: string[]; unread: FileError[] } {
  const other = targets.find((target) => files.typeOf(target) === "file" && !isCaseFile(target));
  if (other) throw new UserError(`${shownPath(other)} is not a case file, which is named ${CASE_FILE_PATTERN}.`);
  const sources = listSources(files, targets);
  return { paths: sources.files.filter(isCaseFile), unread: sources.unread };
}

export async function testFile(
  workspace: Workspace,
  path: string,
  { update, showSecrets = false }: TestOptions,
): Promise<CaseOutcome[]> {
  const file = readCaseFile(path, workspace.documents.requireText(path));
  requireValid(workspace.host, workspace.configuration(file.rgd));
  const results = await runCases(workspace, file);
  const text = update ? updatedText(file, results, showSecrets ? revealed : concealed) : file.text;
  if (text !== file.text) workspace.rewrite(path, text);
  const said = new Set<string>();
  return results.map((result) => {
    const verdict = result.passed ? "passed" : update && result.rendering ? "updated" : "failed";
    return describeCase(file, result, verdict, { showSecrets, said });
  });
}
