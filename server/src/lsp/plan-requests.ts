import { planAgainst, planAsText, UserError } from "../api";
import { PLAN } from "./plan-protocol";
import type { Scope } from "./protocol";
import type { Session } from "./session";
import { answer } from "./terraform-requests";

export function registerPlanRequests(session: Session): void {
  session.connection.onRequest(PLAN, (scope: Scope): Promise<object> => answer(planOf(session, scope)));
}

async function planOf(session: Session, scope: Scope): Promise<{ text: string }> {
  // A repository's own configuration is read by git.
  if (!session.trusted) throw new UserError("Trust this workspace to compare it with its last commit.");
  const { root } = session.workspace.optionsFor(session.pathIn(scope));
  return { text: planAsText(await planAgainst(session.workspace, [root], "HEAD"), root) };
}
