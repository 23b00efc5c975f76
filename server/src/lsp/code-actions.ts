import { type CodeAction, CodeActionKind, type CodeActionParams, type WorkspaceEdit } from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { FileAnalysis, TextEdit } from "../api";
import { editor, LineIndex } from "../api";
import { fromRange, toDiagnostic, toEdits } from "./convert";
import { GUARD_COMMAND } from "./live-protocol";
import type { Session } from "./session";

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.kro`;

export function registerCodeActions(session: Session): void {
  session.connection.onCodeAction((params) => {
    const document = session.documents.get(params.textDocument.uri);
    session.paused();
    const analysis = session.analysisOf(params.textDocument.uri);
    return document && analysis ? codeActions(session, document, analysis, params) : [];
  });
}

function codeActions(
  session: Session,
  document: TextDocument,
  analysis: FileAnalysis,
  params: CodeActionParams,
): CodeAction[] {
  const { only } = params.context;
  const asksFor = (kind: string) => only?.some((wanted) => kind === wanted || kind.startsWith(`${wanted}.`));
  const editOf = (edits: readonly TextEdit[]) => ({ changes: { [document.uri]: toEdits(document, edits) } });
  const actions: CodeAction[] = [];
  if (asksFor(FIX_ALL)) {
    const { edit, fixed } = editor.fixAllEdit(session.workspace, analysis);
    if (fixed > 0)
      actions.push({ title: "Fix all kro findings that have a safe fix", kind: FIX_ALL, edit: editOf([edit]) });
  }
  if (only && !asksFor(CodeActionKind.QuickFix)) return actions;
  for (const action of editor.actionsAt(session.workspace, analysis, fromRange(document, params.range))) {
    const { title, finding, preferred, edits, otherFile, labelGuard } = action;
    if (labelGuard && !session.clientCommands.includes(GUARD_COMMAND)) continue;
    actions.push({
      title,
      kind: CodeActionKind.QuickFix,
      diagnostics: [toDiagnostic(session, document.uri, finding)],
      isPreferred: preferred,
      edit: edits ? editOf(edits) : otherFile && otherFileEdit(session, otherFile),
      command: labelGuard && { title, command: GUARD_COMMAND },
    });
  }
  return actions;
}

function otherFileEdit(session: Session, { path, text, edit }: NonNullable<editor.Action["otherFile"]>): WorkspaceEdit {
  const uri = session.uriOf(path);
  const change = { textDocument: { uri, version: null }, edits: toEdits(new LineIndex(text ?? ""), [edit]) };
  return { documentChanges: text === undefined ? [{ kind: "create", uri }, change] : [change] };
}
