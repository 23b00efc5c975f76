import { join } from "node:path";
import type { Connection } from "../cluster/clusters";
import { OFFLINE } from "../cluster/connection";
import { fieldOf } from "../kube/ownership/managed-fields";
import { CONFIGURATION_FILE } from "../project/configuration";
import { cacheDirectory, UserError } from "../project/files";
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

function clusterOf(session: Session, { uri }: Scope): Connection {
  const path = uri ? session.pathOf(uri) : join(session.folders[0] ?? cacheDirectory(), CONFIGURATION_FILE);
  const cluster = session.clusterFor(path);
  if (cluster) return cluster;
  throw new UserError(
    session.trusted
      ? "This needs a cluster: turn on kroAnalyzer.cluster.enabled."
      : "Trust this workspace to use a cluster.",
  );
}

/** Asked anew, because the user may have only just applied the RGD or turned the API on. */
async function freshView(cluster: Connection) {
  await cluster.refresh();
  const view = cluster.view();
  if (!view) throw new UserError(OFFLINE.detail);
  return view;
}

async function listInstances(session: Session, scope: Scope): Promise<Instances> {
  const rgds = (scope.uri && session.analysisOf(scope.uri)?.manifests?.rgds) || [];
  const gvks = rgds.flatMap(({ source }) => source.gvk ?? []);
  if (gvks.length === 0) throw new UserError("Open the RGD whose instance you want to inspect.");
  const cluster = clusterOf(session, scope);
  await freshView(cluster);
  const { instancesOf } = await import("../features/inspect/inspect");
  const text = (value: unknown) => (typeof value === "string" ? value : undefined);
  const instances = (await instancesOf(cluster, gvks)).map(({ gvk, object }) => ({
    gvk,
    name: object.metadata.name,
    namespace: text(object.metadata.namespace),
    state: text(fieldOf(object, "status", "state")),
  }));
  return { context: cluster.status().context, instances };
}

async function inspect(session: Session, uri: string, instance: Instance): Promise<Inspected> {
  const { inspectInstance } = await import("../features/inspect/inspect");
  const cluster = clusterOf(session, { uri });
  const { analysis, sides, summary } = await inspectInstance(session.workspace, cluster, session.pathOf(uri), instance);
  if (session.documents.get(uri)?.getText() !== analysis.text)
    throw new UserError("The RGD was edited or closed while its instance was being read. Inspect it again.");
  session.liveFindings.set(uri, analysis.findings);
  session.invalidate();
  return { summary, ...sides };
}

async function versionForGuard(session: Session, scope: Scope): Promise<{ version: string }> {
  const { guardVersion } = await import("../features/label-guard");
  return { version: guardVersion(await freshView(clusterOf(session, scope))) };
}

async function writeGuard(session: Session, request: Scope & { users: string[] }): Promise<{ text: string }> {
  const { guardFile } = await import("../features/label-guard");
  return { text: guardFile(await freshView(clusterOf(session, request)), { users: request.users, groups: [] }) };
}
