import { MessageType, ShowMessageNotification } from "vscode-languageserver/node";
import type { ClusterConnection, FileAnalysis, Source, Workspace } from "../api";
import {
  clusterObjects,
  freshView,
  GRAPH_GVK,
  guardFile,
  guardVersion,
  inspectInstance,
  inspectKind,
  inspectRgd,
  instancesOf,
  standalonesOf,
  UserError,
  verdictOf,
} from "../api";
import {
  DIAGNOSE_COMMAND,
  GUARD_VERSION,
  INSPECT,
  type Inspected,
  type Instance,
  type Instances,
  LIST_INSTANCES,
  WRITE_GUARD,
} from "./live-protocol";
import { asPlainNotice, type Scope } from "./protocol";
import type { Session } from "./session";
import { answer } from "./terraform-requests";

export function registerLiveRequests(session: Session): void {
  const { connection } = session;
  connection.onRequest(LIST_INSTANCES, (scope: Scope) => answer(listInstances(session, scope)));
  connection.onRequest(INSPECT, ({ uri, instance }: { uri: string; instance: Instance }) =>
    answer(inspect(session, uri, instance)),
  );
  session.commands.set(DIAGNOSE_COMMAND, async (uri: string, subject: string | Instance["gvk"]) => {
    const said = await answer(diagnose(session, uri, subject));
    void connection.sendNotification(ShowMessageNotification.type, {
      type: "refusal" in said ? MessageType.Warning : MessageType.Info,
      message: asPlainNotice("refusal" in said ? said.refusal : said.text),
    });
  });
  connection.onRequest(GUARD_VERSION, (scope: Scope) => answer(versionForGuard(session, scope)));
  connection.onRequest(WRITE_GUARD, (request: Scope & { users: string[] }) => answer(writeGuard(session, request)));
}

function clusterOf(session: Session, scope: Scope): ClusterConnection {
  const cluster = session.clusterFor(session.pathIn(scope));
  if (cluster) return cluster;
  throw new UserError(
    session.trusted
      ? "This needs a cluster: turn on kroAnalyzer.cluster.enabled."
      : "Trust this workspace to use a cluster.",
  );
}

async function listInstances(session: Session, scope: Scope): Promise<Instances> {
  const analysis = scope.uri ? session.analysisOf(scope.uri) : undefined;
  const graphs = standalonesOf(analysis);
  const gvks = [
    ...(analysis?.manifests?.rgds.flatMap(({ source }) => source.gvk ?? []) ?? []),
    ...(graphs.length > 0 ? [GRAPH_GVK] : []),
  ];
  if (gvks.length === 0) throw new UserError("Open the Graph, or the RGD whose instance you want to inspect.");
  const cluster = clusterOf(session, scope);
  await freshView(cluster);
  const instances = (await instancesOf(clusterObjects(cluster), gvks)).filter(
    ({ gvk, name, namespace }) => gvk !== GRAPH_GVK || graphs.some(({ source }) => source.isNamed(name, namespace)),
  );
  return { context: cluster.status().context, instances };
}

/** Runs an inspection of an open document, and shows its findings there. */
async function publishing<Result extends { analysis: FileAnalysis }>(
  session: Session,
  uri: string,
  inspection: (workspace: Workspace, source: Source, path: string) => Promise<Result>,
): Promise<Result> {
  const source = clusterObjects(clusterOf(session, { uri }));
  const destination = session.destinationOf(uri);
  const result = await inspection(session.workspace, source, session.pathOf(uri));
  if (session.documents.get(uri)?.getText() !== result.analysis.text)
    throw new UserError("The RGD was edited or closed while the cluster was being read. Inspect it again.");
  session.liveFindings.set(uri, { destination, findings: result.analysis.findings });
  for (const entry of session.liveStates.values()) entry.fresh = false;
  session.invalidate();
  return result;
}

async function inspect(session: Session, uri: string, instance: Instance): Promise<Inspected> {
  const { diagnosis, sides, summary } = await publishing(session, uri, (...where) =>
    inspectInstance(...where, instance),
  );
  return { summary: diagnosis.causes.length > 0 ? verdictOf(diagnosis) : summary, ...sides };
}

async function diagnose(session: Session, uri: string, subject: string | Instance["gvk"]): Promise<{ text: string }> {
  if (typeof subject !== "string")
    return { text: (await publishing(session, uri, (...where) => inspectKind(...where, subject))).summary };
  return { text: verdictOf((await publishing(session, uri, (...where) => inspectRgd(...where, subject))).diagnosis) };
}

async function versionForGuard(session: Session, scope: Scope): Promise<{ version: string }> {
  return { version: guardVersion(await freshView(clusterOf(session, scope))) };
}

async function writeGuard(session: Session, request: Scope & { users: string[] }): Promise<{ text: string }> {
  return { text: guardFile(await freshView(clusterOf(session, request)), { users: request.users, groups: [] }) };
}
