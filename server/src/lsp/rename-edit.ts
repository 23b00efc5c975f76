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

/** The edit of a rename. It also tells the user what the rename breaks, and what it leaves as it was. */
export function renameEdit(session: Session, { edits, doubts, breaking }: Renamed): lsp.WorkspaceEdit {
  const { connection } = session;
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
  // A change annotation will not do: VS Code hides its label, and has each file ticked by hand.
  if (breaking) warn(`This rename is a breaking change. ${breaking}`);
  const changes = [...edits].map(([path, each]) => [session.uriOf(path), toEdits(linesOf(session, path), each)]);
  return { changes: Object.fromEntries(changes) };
}
