import { type Generated, generateApart, UserError } from "../api";
import { GENERATE, type GeneratedView } from "./ide-protocol";
import type { Session } from "./session";

export function registerGenerateRequests(session: Session): void {
  session.connection.onRequest(
    GENERATE,
    ({ uri, what }: { uri: string; what: Generated }): Promise<GeneratedView> =>
      generateApart(session.workspace, what, session.pathOf(uri)).catch((error) => {
        if (error instanceof UserError) return { documents: [], notes: [error.message] };
        throw error;
      }),
  );
}
