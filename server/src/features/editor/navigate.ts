import { isScript } from "../../host/paths";
import { definitionInScript, type Script } from "../../ide/composed";
import { definitionAt, occurrencesOf } from "../../ide/navigation";
import { type Declared, declares, type Names, occurrenceAt } from "../../ide/occurrences";
import type { Heading } from "../../ide/outline";
import { outlineOf, searchOutline } from "../../ide/outline";
import { rename } from "../../ide/rename";
import type { IdeFile } from "../../ide/subject";
import type { Workspace } from "../../project/workspace";
import type { Place } from "../../text/finding";
import type { Range } from "../../text/range";
import { code } from "../../text/words";
import { declaredInCode } from "./composed";
import { findUses } from "./uses";

export function definition(workspace: Workspace, file: IdeFile | Script, offset: number): Place | undefined {
  const textOf = (path: string) => workspace.documents.text(path) ?? "";
  return "emitted" in file ? definitionInScript(file, offset, textOf) : definitionAt(file, offset, textOf);
}

/** The name at an offset, if it can be renamed. */
export function nameAt(file: Names, offset: number): { declared: Declared; range: Range } | undefined {
  return occurrenceAt(file, offset);
}

const usesIn = (file: Names, declared: Declared) =>
  occurrencesOf(file, declared).map((each) => ({ range: each.range, isDeclaration: declares(each, file.path) }));

export function highlights(file: Names, offset: number) {
  const declared = occurrenceAt(file, offset)?.declared;
  return declared && usesIn(file, declared);
}

/** The places that only may use it come last. */
export async function references(workspace: Workspace, declared: Declared) {
  const uses = await findUses(workspace, declared);
  if (!uses) return undefined;
  return [
    ...uses.files.map((file) => ({ path: file.path, uses: usesIn(file, declared) })),
    ...uses.doubts.map(({ path, range }) => ({ path, uses: [{ range, isDeclaration: false }] })),
  ];
}

/** The edits by path with what they leave undone, or why there are none. `stale` means that a file changed meanwhile. */
export async function renameTo(workspace: Workspace, declared: Declared, name: string) {
  if (isScript(declared.path)) return { refusal: declaredInCode(declared) };
  const uses = await findUses(workspace, declared);
  if (!uses) return { refusal: `The file that declares ${code(declared.name)} is not checked.` };
  const { home, files, doubts } = uses;
  if (files.some(({ path, yaml }) => workspace.documents.text(path) !== yaml.text)) return "stale";
  const others = files.filter(({ path }) => path !== home.path);
  const renamed = rename(home, others, declared, name);
  if ("refusal" in renamed) return renamed;
  return renamed.edits.size > 0 ? { ...renamed, doubts, breaking: breakage(declared) } : undefined;
}

function breakage({ kind, name }: Declared): string | undefined {
  if (kind === "status") return `Whatever reads the status field ${code(name)} from a cluster no longer finds it.`;
  return kind === "field" ? `Instances in a cluster that set ${code(name)} lose its value.` : undefined;
}

/** The symbols that match, in all the RGDs and Graphs of these folders. It gives each file's in turn. */
export async function* workspaceSymbols(workspace: Workspace, folders: readonly string[], query: string) {
  const indexes = folders.map((folder) => workspace.folderOf(folder));
  await Promise.all(indexes.map((index) => index.scan()));
  for (const path of new Set(indexes.flatMap((index) => [...index.rgdFiles(), ...index.graphFiles]))) {
    await workspace.host.clock.nextTurn();
    if (workspace.configuration(path)?.excludes(path)) continue;
    const symbols = workspace.documents
      .manifests(path)
      .sources.map(outlineOf)
      .flatMap((root) =>
        searchOutline(root, query).map((heading) => ({
          ...heading,
          container: heading === root ? root.detail : root.name,
        })),
      );
    yield { path, symbols };
  }
}

export const outline = ({ manifests }: IdeFile): Heading[] => manifests.models.map(({ source }) => outlineOf(source));
