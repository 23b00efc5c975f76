import * as lsp from "vscode-languageserver/node";
import type { Finding, Place, Range, TextEdit } from "../api";
import { LineIndex, rulePageUrl } from "../api";
import type { Session } from "./session";

export const SOURCE = "kro-analyzer";

/** An open document, or the lines of any other text. */
export interface Positions {
  positionAt(offset: number): lsp.Position;
  offsetAt(position: lsp.Position): number;
}

export const toRange = (lines: Positions, { start, end }: Range): lsp.Range => ({
  start: lines.positionAt(start),
  end: lines.positionAt(end),
});

export const fromRange = (lines: Positions, { start, end }: lsp.Range): Range => ({
  start: lines.offsetAt(start),
  end: lines.offsetAt(end),
});

export const toEdits = (lines: Positions, edits: readonly TextEdit[]): lsp.TextEdit[] =>
  edits.map(({ range, text }) => ({ range: toRange(lines, range), newText: text }));

/** `from` is the document that a place without a path is in. */
export function toLocation(session: Session, from: string, { path, range }: Place): lsp.Location {
  const uri = path === undefined ? from : session.uriOf(path);
  const text = () => (range.end > 0 ? (session.workspace.documents.text(session.pathOf(uri)) ?? "") : "");
  return { uri, range: toRange(session.documents.get(uri) ?? new LineIndex(text()), range) };
}

const SEVERITIES = {
  error: lsp.DiagnosticSeverity.Error,
  warning: lsp.DiagnosticSeverity.Warning,
  info: lsp.DiagnosticSeverity.Information,
};

/** `lines` saves reading a closed file again for each of its findings. */
export function toDiagnostic(session: Session, uri: string, finding: Finding, lines?: Positions): lsp.Diagnostic {
  const { rule, severity, message, range, related } = finding;
  const locate = (place: Place) =>
    lines && place.path === undefined ? { uri, range: toRange(lines, place.range) } : toLocation(session, uri, place);
  return {
    range: locate({ range }).range,
    severity: SEVERITIES[severity],
    code: rule,
    codeDescription: { href: rulePageUrl(session.host, rule) },
    source: SOURCE,
    message,
    relatedInformation: related.map((each) => ({ location: locate(each), message: each.message })),
  };
}

const LONGEST_TITLE = 120;

/** On one line, and with no `$(name)`, which an editor would draw as an icon. */
export const asTitle = (text: string): string =>
  text.replace(/\s+/g, " ").replaceAll("$(", "$ (").slice(0, LONGEST_TITLE);
