import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { isRemoteCatalog } from "../../cluster/catalog-locations";
import { FileError } from "../../host/errors";
import { shownPath } from "../../host/paths";
import type { FileAnalysis } from "../../project/analysis";
import { listSources } from "../../project/source-tree";
import type { Workspace } from "../../project/workspace";
import { fixAll } from "../fix";
import { requireValid } from "../open";
import { BaselineUpdate } from "./baseline-update";
import { check, loadKinds } from "./file";
import { Report } from "./report";
import { entriesOfDeleted, unusedIn } from "./unused";

export interface CheckOptions {
  readonly fix?: boolean;
  /** Put the fixes in the report, and write nothing. */
  readonly diff?: boolean;
  readonly unsafeFixes?: boolean;
  readonly baseline?: string;
  readonly updateBaseline?: boolean;
  onFile?(done: number, total: number): void;
}

/** Checks files and folders. One that cannot be read or written is named, and hides no other findings. */
export async function checkPaths(
  workspace: Workspace,
  targets: readonly string[],
  options: CheckOptions,
): Promise<Report> {
  const { host, documents } = workspace;
  const report = new Report((path) => documents.text(path));
  const failed = (error: unknown): undefined => {
    if (!(error instanceof FileError)) throw error;
    host.warn(error.message);
    report.incomplete = true;
  };
  const { files, unread } = listSources(host.files, targets);
  unread.forEach(failed);
  for (const path of files) requireValid(host, workspace.configuration(path));
  await noteEmptyCrds(workspace, files);
  const downloading = files.filter(
    (path) => !workspace.optionsFor(path).offline && workspace.catalogsFor(path).some(isRemoteCatalog),
  );
  // This only lets the downloads run side by side. What fails here fails again below, where its file is named.
  await loadKinds(workspace, downloading).catch(() => {});
  const update = options.updateBaseline ? new BaselineUpdate(workspace, options.baseline, targets) : undefined;
  for (const [done, path] of files.entries()) {
    options.onFile?.(done + 1, files.length);
    try {
      const found = await check(workspace, path, documents.requireText(path));
      const analysis =
        found && (options.fix || options.diff)
          ? await fix(workspace, found, report, options).catch((error) => failed(error) ?? found)
          : found;
      if (!analysis) continue;
      report.add(update?.record(analysis) ?? analysis);
      report.unused.push(...unusedIn(workspace, analysis));
    } catch (error) {
      failed(error);
    }
  }
  report.unused.push(...entriesOfDeleted(workspace, targets, files));
  update?.write();
  return report;
}

async function fix(
  workspace: Workspace,
  analysis: FileAnalysis,
  report: Report,
  { diff, unsafeFixes }: CheckOptions,
): Promise<FileAnalysis | undefined> {
  const { path } = analysis;
  const { text, fixed } = fixAll(workspace, analysis, unsafeFixes);
  if (fixed === 0) return analysis;
  if (diff) {
    const [name, options] = [shownPath(path), { headerOptions: FILE_HEADERS_ONLY }];
    const mark = workspace.documents.isOpen(path) ? "" : workspace.byteOrderMark(path);
    const patch = createTwoFilesPatch(
      `a/${name}`,
      `b/${name}`,
      mark + analysis.text,
      mark + text,
      undefined,
      undefined,
      options,
    );
    report.patches.push({ patch, fixed });
    return analysis;
  }
  if (workspace.documents.isOpen(path)) workspace.setText(path, text);
  else workspace.rewrite(path, text);
  report.fixed += fixed;
  return check(workspace, path);
}

/** Says which of the places that were given for CRDs hold none, or cannot be read. */
async function noteEmptyCrds(workspace: Workspace, files: readonly string[]): Promise<void> {
  const { host } = workspace;
  for (const index of new Set(files.flatMap((path) => workspace.listed(path)))) {
    await index.scan();
    if (index.unread[0]) throw index.unread[0];
    if (index.definesNothing && host.files.typeOf(index.root))
      host.warn(`${shownPath(index.root)} was given for CRDs, but holds none.`);
  }
}
