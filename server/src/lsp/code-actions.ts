import { dirname, join } from "node:path";
import { type CodeAction, CodeActionKind, type CodeActionParams, type WorkspaceEdit } from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { type SettingOffer, withSetting } from "../features/configure";
import { fixAll } from "../features/fix";
import type { FileAnalysis } from "../project/analysis";
import { CONFIGURATION_FILE } from "../project/configuration";
import { commonEnd, commonStart } from "../text/common";
import { replace, type TextEdit } from "../text/edit";
import type { Finding } from "../text/finding";
import { LineIndex, lineStart, nextLineStart } from "../text/lines";
import { touches } from "../text/range";
import { safeEdits } from "../text/safe-edits";
import { suppressionEdit } from "../text/suppression";
import { fromRange, toDiagnostic, toEdits } from "./convert";
import { GUARD_COMMAND } from "./live-protocol";
import type { Session } from "./session";

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.kro`;

export function registerCodeActions(session: Session): void {
  session.connection.onCodeAction((params) => {
    const document = session.documents.get(params.textDocument.uri);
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
    const { text, fixed } = fixAll(session.workspace, analysis);
    const edit = editOf([difference(analysis.text, text)]);
    if (fixed > 0) actions.push({ title: "Fix all kro findings that have a safe fix", kind: FIX_ALL, edit });
  }
  if (only && !asksFor(CodeActionKind.QuickFix)) return actions;

  const selection = fromRange(document, params.range);
  const findings = analysis.findings.filter(({ range }) => touches(range, selection));
  const quickFix = (finding: Finding, title: string, rest: Partial<CodeAction>) => {
    const diagnostics = [toDiagnostic(session, document.uri, finding)];
    actions.push({ title, kind: CodeActionKind.QuickFix, diagnostics, ...rest });
  };
  for (const finding of findings) {
    for (const [index, { title, edits }] of finding.fixes.entries())
      quickFix(finding, title, { edit: editOf(edits), isPreferred: index === 0 });
    for (const offer of finding.offers) {
      if (offer.kind !== "label-guard") {
        const edit = settingEdit(session, analysis.path, offer);
        if (edit) quickFix(finding, settingTitle(offer), { edit });
      } else if (session.clientCommands.includes(GUARD_COMMAND)) {
        const title = "Write a label guard for the cluster…";
        quickFix(finding, title, { command: { title, command: GUARD_COMMAND } });
      }
    }
  }
  const [safe] = findings.filter(({ fixes }) => fixes.some(({ safety }) => safety === "safe"));
  const all = safe && safeEdits(analysis.findings).fixed > 1 && fixAll(session.workspace, analysis);
  if (safe && all && all.fixed > 1) {
    const edit = editOf([difference(analysis.text, all.text)]);
    quickFix(safe, `Apply all ${all.fixed} safe fixes in this file`, { edit });
  }
  const { comments, text } = analysis;
  for (const finding of new Map(findings.map((each) => [each.rule, each])).values()) {
    for (const scope of comments ? (["line", "file"] as const) : []) {
      const edit = comments && editOf([suppressionEdit(finding, text, comments, scope)]);
      quickFix(finding, `Ignore ${finding.rule} ${scope === "line" ? "on this line" : "in this file"}`, { edit });
    }
  }
  return actions;
}

const settingTitle = (offer: SettingOffer): string =>
  `${offer.kind === "kro-version" ? `Set kro's version to ${offer.version}` : `Turn on ${offer.gate}`} in ${CONFIGURATION_FILE}`;

/** Nothing when an editor setting would outrank the configuration, or when that is broken. */
function settingEdit(session: Session, path: string, offer: SettingOffer): WorkspaceEdit | undefined {
  const configuration = session.workspace.configuration(path);
  const options = session.workspace.optionsFor(path);
  const outranked = offer.kind === "kro-version" ? options.kroVersion : options.featureGates;
  if (outranked || configuration?.problems.length) return undefined;
  const uri = session.uriOf(configuration?.path ?? join(session.folderOf(path) ?? dirname(path), CONFIGURATION_FILE));
  const before = configuration?.text ?? "";
  const edits = toEdits(new LineIndex(before), [difference(before, withSetting(configuration, path, offer))]);
  const change = { textDocument: { uri, version: null }, edits };
  return { documentChanges: configuration ? [change] : [{ kind: "create", uri }, change] };
}

/** One edit that leaves the common start and end alone, so that the cursor stays where it was. */
function difference(before: string, after: string): TextEdit {
  const head = lineStart(before, commonStart(before, after));
  const tail = commonEnd(before, after, head);
  // Whole lines, so that the edit splits neither a CRLF nor a surrogate pair.
  const end = nextLineStart(before, before.length - tail);
  return replace({ start: head, end }, after.slice(head, after.length - (before.length - end)));
}
