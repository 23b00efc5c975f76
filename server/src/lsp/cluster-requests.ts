import { kroText, pullCatalogs, pullListedSchemas } from "../api";
import {
  CONTEXTS,
  type Contexts,
  PULL_SCHEMAS,
  type Pulled,
  REFRESH,
  type Scope,
  STATUS,
  type Status,
} from "./protocol";
import type { Session } from "./session";

/** For editors that have no client of ours, and can only run a server's commands. */
export const REFRESH_COMMAND = "kro.refresh";

export function registerClusterRequests(session: Session): void {
  const { connection, workspace } = session;

  function status(scope: Scope): Status {
    const path = session.pathIn(scope);
    const unasked = session.trusted ? "disabled" : "untrusted";
    const analysis = scope.uri === undefined ? undefined : session.analysisOf(scope.uri);
    const relevant = analysis !== undefined;
    const { enabled, context } = session.settingsFor(path).cluster;
    if (relevant && enabled) void session.clusters?.poll(context);
    return {
      relevant,
      kro: kroText(analysis?.kro ?? workspace.inputs(path).kro),
      ...(session.clusterFor(path)?.status() ?? { state: unasked }),
    };
  }

  async function refresh(scope: Scope): Promise<Status> {
    const paths = [session.pathIn(scope), ...session.documents.keys().map((uri) => session.pathOf(uri))];
    const clusters = new Set(paths.map((path) => session.clusterFor(path)));
    await Promise.all([...clusters].map((cluster) => cluster?.refresh()));
    session.liveStates.clear();
    session.invalidate();
    return status(scope);
  }

  connection.onRequest(STATUS, status);
  connection.onRequest(REFRESH, refresh);
  session.commands.set(REFRESH_COMMAND, () => refresh({}));
  connection.onRequest(CONTEXTS, async (): Promise<Contexts> => (await session.clusters?.contexts()) ?? { names: [] });
  connection.onRequest(PULL_SCHEMAS, async (scope: Scope): Promise<Pulled> => {
    if (!session.trusted) return [];
    const path = session.pathIn(scope);
    const pulled = await pullListedSchemas(workspace, path);
    const { found = [], failures = [] } = (await pullCatalogs(workspace, workspace.optionsFor(path).root)) ?? {};
    session.invalidate();
    return [...pulled, ...found.map((url) => ({ url })), ...failures.map((error) => ({ url: "catalogs", error }))];
  });
}
