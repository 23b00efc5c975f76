import { PREVIEW, PREVIEW_CHOICES, type PreviewSubject } from "./preview-protocol";
import type { Session } from "./session";

export function registerPreviewRequests(session: Session): void {
  const { connection } = session;
  const load = () => import("./preview");
  connection.onRequest(PREVIEW_CHOICES, async ({ uri }: { uri: string }) => (await load()).choicesFor(session, uri));
  connection.onRequest(PREVIEW, async (subject: PreviewSubject) => (await load()).previewOf(session, subject));
}
