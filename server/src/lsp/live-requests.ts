import type { ClusterConnection } from "../api";
import { clusterObjects, freshView, guardFile, guardVersion, inspectInstance, instancesOf, UserError } from "../api";
import {
  GUARD_VERSION,
  INSPECT,
  type Inspected,
  type Instance,
  type Instances,
  LIST_INSTANCES,
  WRITE_GUARD,
} from "./live-protocol";
import type { Scope } from "./protocol";
import type { Session } from "./session";
import { answer } from "./terraform-requests";

export function registerLiveRequests(session: Session): void {
  const { connection } = session;
  connection.onRequest(LIST_INSTANCES, (scope: Scope) => answer(listInstances(session, scope)));
  connection.onRequest(INSPECT, ({ uri, instance }: { uri: string; instance: Instance }) =>
    answer(inspect(session, uri, instance)),
  );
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
  const rgds = (scope.uri && session.analysisOf(scope.uri)?.manifests?.rgds) || [];
  const gvks = rgds.flatMap(({ source }) => source.gvk ?? []);
  if (gvks.length === 0) throw new UserError("Open the RGD whose instance you want to inspect.");
  const cluster = clusterOf(session, scope);
  await freshView(cluster);
  const instances = await instancesOf(clusterObjects(cluster), gvks);
  return { context: cluster.status().context, instances };
}

async function inspect(session: Session, uri: string, instance: Instance): Promise<Inspected> {
  const cluster = clusterOf(session, { uri });
  const destination = session.destinationOf(uri);
  const { analysis, sides, summary } = await inspectInstance(
    session.workspace,
    clusterObjects(cluster),
    session.pathOf(uri),
    instance,
  );
  if (session.documents.get(uri)?.getText() !== analysis.text)
    throw new UserError("The RGD was edited or closed while its instance was being read. Inspect it again.");
  session.liveFindings.set(uri, { destination, findings: analysis.findings });
  session.invalidate("traced");
  return { summary, ...sides };
}

async function versionForGuard(session: Session, scope: Scope): Promise<{ version: string }> {
  return { version: guardVersion(await freshView(clusterOf(session, scope))) };
}

async function writeGuard(session: Session, request: Scope & { users: string[] }): Promise<{ text: string }> {
  return { text: guardFile(await freshView(clusterOf(session, request)), { users: request.users, groups: [] }) };
}
