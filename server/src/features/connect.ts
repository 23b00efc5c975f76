import type { Clusters } from "../cluster/clusters";
import type { Connection } from "../cluster/connection";
import { OFFLINE } from "../cluster/connection";
import { readSnapshot, takeSnapshot } from "../cluster/snapshot";
import type { Host } from "../host/host";
import type { ClusterSource } from "../project/options";
import { UserError } from "../text/user-error";
import { messageOf } from "../text/words";

/** A connection whose cluster has answered. */
export async function connect(clusters: Clusters, context: string | undefined): Promise<Connection> {
  const connection = clusters.connection(context);
  await connection.load([]);
  requireAnswer(connection);
  return connection;
}

function requireAnswer(connection: Connection): void {
  const { state, context, problem } = connection.status();
  if (state === "offline")
    throw new UserError("There is no kubeconfig with a current context, so no cluster can be asked.");
  const cluster = context ? `The cluster of context "${context}"` : "The cluster";
  if (problem) throw new UserError(`${cluster} cannot be asked (${problem.reason}). ${problem.detail}`);
}

export interface ClusterChoice {
  readonly cluster?: boolean;
  readonly context?: string;
  readonly snapshot?: string;
}

export async function clusterSource(
  host: Host,
  clusters: () => Clusters,
  { cluster, context, snapshot }: ClusterChoice,
): Promise<ClusterSource | undefined> {
  if (cluster || context !== undefined) {
    const connection = await connect(clusters(), context);
    return {
      view: () => connection.view(),
      load: (used) => connection.load(used).then(() => requireAnswer(connection)),
    };
  }
  if (snapshot === undefined) return undefined;
  const text = host.files.readText(snapshot);
  try {
    const view = readSnapshot(text);
    return { view: () => view, load: async () => {} };
  } catch (error) {
    throw new UserError(`${snapshot}: ${messageOf(error)}`);
  }
}

/** The text of a snapshot of the cluster. */
export async function snapshotOf(host: Host, connection: Connection): Promise<string> {
  const { text, unanswered } = await takeSnapshot(connection).catch((error) => {
    throw new UserError(messageOf(error));
  });
  if (unanswered.length > 0) host.warn(`The cluster did not answer for ${unanswered.join(", ")}, which stay unknown.`);
  return text;
}

/** Asked anew, because the user may have only just applied the RGD or turned the API on. */
export async function freshView(cluster: Connection) {
  await cluster.refresh();
  const view = cluster.view();
  if (!view) throw new UserError(OFFLINE.detail);
  return view;
}
