import { dirname } from "node:path";
import { importTerraform, surveyTerraform, UserError } from "../api";
import type { Session } from "./session";
import {
  type Answer,
  IMPORT_TERRAFORM,
  type ImportDone,
  type ImportRequest,
  SURVEY_TERRAFORM,
  type Survey,
} from "./terraform-protocol";

export function registerTerraformRequests(session: Session): void {
  session.connection.onRequest(SURVEY_TERRAFORM, ({ state }: { state: string }) =>
    answer(survey(session, session.pathOf(state))),
  );
  session.connection.onRequest(IMPORT_TERRAFORM, (request: ImportRequest) => answer(runImport(session, request)));
}

export const answer = <Result>(work: Promise<Result>): Promise<Answer<Result>> =>
  work.catch((error) => {
    if (error instanceof UserError) return { refusal: error.message };
    throw error;
  });

async function survey(session: Session, state: string): Promise<Survey> {
  return surveyTerraform(session.host, state);
}

async function runImport(session: Session, { kind, except, ...uris }: ImportRequest): Promise<ImportDone> {
  const [state, out] = [session.pathOf(uris.state), session.pathOf(uris.out)];
  const options = { out, kind, except, config: uris.config && session.pathOf(uris.config) };
  const from = session.folderOf(out) ?? dirname(state);
  // The same `terraform apply` may have only just installed a CRD.
  await session.clusterFor(out)?.refresh();
  const result = await importTerraform(session.workspace, session.host.files.readText(state), options, from);
  session.invalidate();
  return { ...result, rgd: session.uriOf(result.rgd) };
}
