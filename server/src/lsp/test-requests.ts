import { casesIn, LineIndex, type Range, testFile } from "../api";
import type { Session } from "./session";
import { answer } from "./terraform-requests";
import { type CaseReport, type CaseSelection, LIST_CASES, type ListedCase, RUN_CASES } from "./test-protocol";

/** `ready` is when the settings are known, which decide the schemas and the kro version. */
export function registerTestRequests(session: Session, ready: Promise<void>): void {
  const { connection } = session;
  connection.onRequest(LIST_CASES, ({ uri }: { uri: string }): Promise<object> => answer(list(session, uri)));
  connection.onRequest(
    RUN_CASES,
    (selection: CaseSelection): Promise<object> => answer(ready.then(() => run(session, selection))),
  );
}

function linesOf({ workspace }: Session, path: string): (range: Range) => number {
  const lines = new LineIndex(workspace.documents.requireText(path));
  return ({ start }) => lines.positionAt(start).line;
}

async function list(session: Session, uri: string): Promise<{ cases: ListedCase[] }> {
  const path = session.pathOf(uri);
  // The editor may ask before it has passed on the file's change.
  if (!session.documents.get(uri)) session.workspace.changedOnDisk(path);
  const lineOf = linesOf(session, path);
  return { cases: casesIn(session.workspace, path).map(({ name, range }) => ({ name, line: lineOf(range) })) };
}

async function run(session: Session, { uri, names }: CaseSelection): Promise<{ results: CaseReport[] }> {
  const path = session.pathOf(uri);
  const lineOf = linesOf(session, path);
  const outcomes = await testFile(session.workspace, path, { selects: (name) => names.includes(name) });
  const results = outcomes.map(({ name, mismatches, remarks }) => ({
    name,
    failures: mismatches.map(({ range, lines }) => ({
      line: lineOf(range),
      message: [...lines, ...remarks].join("\n"),
    })),
  }));
  return { results };
}
