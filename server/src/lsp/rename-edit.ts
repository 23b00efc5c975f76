import * as lsp from "vscode-languageserver/node";
import type { Range, TextEdit } from "../api";
import { toEdits } from "./convert";
import { linesOf } from "./ide-files";
import { nameOf } from "./preview-requests";
import { asPlainNotice } from "./protocol";
import type { Session } from "./session";

interface Renamed {
  readonly edits: ReadonlyMap<string, readonly TextEdit[]>;
  readonly doubts: readonly { readonly path: string; readonly range: Range; readonly reason: string }[];
  /** What the rename breaks outside the workspace. */
  readonly breaking: string | undefined;
}

/** More would not fit in a notification. */
const MOST_LISTED = 5;

const BREAKING = "breaking";

/** The edit of a rename. It also tells the user what the rename breaks, and what it leaves as it was. */
export function renameEdit(
  session: Session,
  { edits, doubts, breaking }: Renamed,
  client: lsp.WorkspaceEditClientCapabilities | undefined,
): lsp.WorkspaceEdit {
  const { connection, documents } = session;
  const warn = (message: string) =>
    void connection.sendNotification(lsp.ShowMessageNotification.type, {
      type: lsp.MessageType.Warning,
      message: asPlainNotice(message),
    });
  const left = doubts.map(
    ({ path, range, reason }) =>
      `${nameOf(session, path)}:${linesOf(session, path).positionAt(range.start).line + 1} (${reason})`,
  );
  if (left.length > 0) {
    connection.console.warn(["Not renamed:", ...left].join("\n  "));
    const rest = left.length > MOST_LISTED ? `; and ${left.length - MOST_LISTED} more in kro-analyzer's log` : "";
    warn(`Not renamed, so check by hand: ${left.slice(0, MOST_LISTED).join("; ")}${rest}.`);
  }
  const changes = [...edits].map(
    ([path, each]) => [session.uriOf(path), toEdits(linesOf(session, path), each)] as const,
  );
  if (!breaking || !client?.documentChanges || !client.changeAnnotationSupport) {
    if (breaking) warn(`This rename is a breaking change. ${breaking}`);
    return { changes: Object.fromEntries(changes) };
  }
  return {
    changeAnnotations: { [BREAKING]: { label: "Breaking change", description: breaking, needsConfirmation: true } },
    documentChanges: changes.map(([uri, each]) => ({
      textDocument: { uri, version: documents.get(uri)?.version ?? null },
      edits: each.map((edit) => ({ ...edit, annotationId: BREAKING })),
    })),
  };
}
