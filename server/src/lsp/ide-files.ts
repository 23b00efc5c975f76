import { setImmediate as nextTurn } from "node:timers/promises";
import type { TextDocumentPositionParams } from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Declared } from "../ide/occurrences";
import type { IdeFile } from "../ide/subject";
import type { FileAnalysis } from "../project/analysis";
import { isScript } from "../project/files";
import { LineIndex } from "../text/lines";
import type { Positions } from "./convert";
import type { Session } from "./session";

const isIdeFile = (analysis: FileAnalysis | undefined): analysis is FileAnalysis & IdeFile =>
  analysis?.manifests !== undefined;

/** An open document that holds RGDs or instances. TypeScript has a language service of its own. */
export function openFile(session: Session, uri: string): { file: IdeFile; document: TextDocument } | undefined {
  const document = session.documents.get(uri);
  const file = document && !isScript(session.pathOf(uri)) ? session.analysisOf(uri) : undefined;
  return document && isIdeFile(file) ? { file, document } : undefined;
}

export function cursorOf(session: Session, { textDocument, position }: TextDocumentPositionParams) {
  const open = openFile(session, textDocument.uri);
  return open && { ...open, offset: open.document.offsetAt(position) };
}

export const linesOf = (session: Session, path: string, text: string): Positions =>
  session.documents.get(session.uriOf(path)) ?? new LineIndex(text);

/** `from`, and for a field of an instance also the files that use its kind, as they may set or read it. */
export async function filesNaming(session: Session, from: IdeFile, declared: Declared): Promise<IdeFile[]> {
  if (declared.kind !== "field") return [from];
  const { workspace } = session;
  const kinds = workspace.documents.manifests(declared.path).rgds.flatMap(({ gvk }) => gvk?.kind ?? []);
  const index = workspace.folderOf(declared.path);
  await index.scan();
  const files = [from];
  for (const path of new Set([declared.path, ...index.files])) {
    if (path === from.path || isScript(path)) continue;
    await nextTurn();
    const text = workspace.documents.text(path) ?? "";
    const mayUse =
      path === declared.path || (text.includes(declared.name) && kinds.some((kind) => text.includes(kind)));
    const analysis = mayUse ? workspace.analyze(path).result : undefined;
    if (isIdeFile(analysis)) files.push(analysis);
  }
  return files;
}
