import type { FileError } from "../../host/errors";
import type { Host } from "../../host/host";
import { shownPath } from "../../host/paths";
import { concealed, revealed } from "../../kro/render/secrets";
import { listSources } from "../../project/source-tree";
import type { Workspace } from "../../project/workspace";
import type { Range } from "../../text/range";
import { UserError } from "../../text/user-error";
import type { CaseOutcome } from "./describe";
import { describeCase } from "./describe";
import { readCaseFile } from "./file";
import { CASE_FILE_PATTERN, isCaseFile } from "./format";
import { type CaseOptions, runCases, updatedText } from "./run";

export interface TestOptions extends CaseOptions {
  readonly update?: boolean;
}

/** The case files that `targets` are or hold, and the folders that could not be read. */
export function findCaseFiles({ files }: Host, targets: readonly string[]): { paths: string[]; unread: FileError[] } {
  const other = targets.find((target) => files.typeOf(target) === "file" && !isCaseFile(target));
  if (other) throw new UserError(`${shownPath(other)} is not a case file, which is named ${CASE_FILE_PATTERN}.`);
  const sources = listSources(files, targets);
  return { paths: sources.files.filter(isCaseFile), unread: sources.unread };
}

export async function testFile(workspace: Workspace, path: string, options: TestOptions): Promise<CaseOutcome[]> {
  const { update = false, showSecrets = false } = options;
  const file = readCaseFile(path, workspace.documents.requireText(path));
  const results = await runCases(workspace, file, options);
  const text = update ? updatedText(file, results, showSecrets ? revealed : concealed) : file.text;
  if (text !== file.text) workspace.rewrite(path, text);
  const said = new Set<string>();
  return results.flatMap((result) => (result ? describeCase(file, result, { update, showSecrets, said }) : []));
}

/** The cases of a file, and where each is written. */
export const casesIn = (workspace: Workspace, path: string): { name: string; range: Range }[] =>
  readCaseFile(path, workspace.documents.requireText(path)).cases.map(({ name, node }) => ({ name, range: node }));
