import { isScript } from "../../host/paths";
import { definitionAt, occurrencesOf } from "../../ide/navigation";
import type { Declared } from "../../ide/occurrences";
import { declares, occurrenceAt } from "../../ide/occurrences";
import type { Heading } from "../../ide/outline";
import { outlineOf, searchOutline } from "../../ide/outline";
import { rename } from "../../ide/rename";
import type { IdeFile } from "../../ide/subject";
import type { FileAnalysis } from "../../project/analysis";
import type { Workspace } from "../../project/workspace";
import type { Place } from "../../text/finding";
import type { Range } from "../../text/range";
import { analyze } from "../check/file";

export const isIdeFile = (analysis: FileAnalysis | undefined): analysis is FileAnalysis & IdeFile =>
  analysis?.manifests !== undefined;

/** `from`, and for a field of an instance also the files that use its kind, as they may set or read it. */
async function filesNaming(workspace: Workspace, from: IdeFile, declared: Declared): Promise<IdeFile[]> {
  if (declared.kind !== "field") return [from];
  const kinds = workspace.documents.manifests(declared.path).rgds.flatMap(({ gvk }) => gvk?.kind ?? []);
  const index = workspace.folderOf(declared.path);
  await index.scan();
  const files = [from];
  for (const path of new Set([declared.path, ...index.files])) {
    if (path === from.path || isScript(path)) continue;
    await workspace.host.clock.nextTurn();
    const text = workspace.documents.text(path) ?? "";
    const mayUse =
      path === declared.path || (text.includes(declared.name) && kinds.some((kind) => text.includes(kind)));
    const analysis = mayUse ? analyze(workspace, path).result : undefined;
    if (isIdeFile(analysis)) files.push(analysis);
  }
  return files;
}

export const definition = (workspace: Workspace, file: IdeFile, offset: number): Place | undefined =>
  definitionAt(file, offset, (path) => workspace.documents.text(path) ?? "");

/** The name at an offset, if it can be renamed. */
export function nameAt(file: IdeFile, offset: number): { name: string; range: Range } | undefined {
  const occurrence = occurrenceAt(file, offset);
  return occurrence && { name: occurrence.declared.name, range: occurrence.range };
}

const usesIn = (file: IdeFile, declared: Declared) =>
  occurrencesOf(file, declared).map((each) => ({ range: each.range, isDeclaration: declares(each, file.path) }));

export function highlights(file: IdeFile, offset: number) {
  const declared = occurrenceAt(file, offset)?.declared;
  return declared && usesIn(file, declared);
}

export async function references(workspace: Workspace, from: IdeFile, offset: number) {
  const declared = occurrenceAt(from, offset)?.declared;
  return (
    declared &&
    (await filesNaming(workspace, from, declared)).map((file) => ({ path: file.path, uses: usesIn(file, declared) }))
  );
}

/** The edits by path, or why there are none. `stale` means that a file changed meanwhile. */
export async function renameAt(workspace: Workspace, from: IdeFile, offset: number, name: string) {
  const declared = occurrenceAt(from, offset)?.declared;
  if (!declared) return undefined;
  const files = await filesNaming(workspace, from, declared);
  const stale = files.some(({ path, manifests }) => workspace.documents.text(path) !== manifests.file.yaml.text);
  return stale ? "stale" : rename(files, declared, name);
}

/** The symbols that match, in all the RGDs of these folders. It gives each file's in turn. */
export async function* workspaceSymbols(workspace: Workspace, folders: readonly string[], query: string) {
  const indexes = folders.map((folder) => workspace.folderOf(folder));
  await Promise.all(indexes.map((index) => index.scan()));
  for (const path of new Set(indexes.flatMap((index) => index.rgdFiles()))) {
    await workspace.host.clock.nextTurn();
    if (workspace.configuration(path)?.excludes(path)) continue;
    const symbols = workspace.documents
      .manifests(path)
      .rgds.map(outlineOf)
      .flatMap((root) =>
        searchOutline(root, query).map((heading) => ({
          ...heading,
          container: heading === root ? root.detail : root.name,
        })),
      );
    yield { path, symbols };
  }
}

export const outline = ({ manifests }: IdeFile): Heading[] => manifests.rgds.map(({ source }) => outlineOf(source));
