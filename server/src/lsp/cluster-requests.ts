import { join } from "node:path";
import { pulledPath, pullSchemas } from "../cluster/schema-downloads";
import { kroText } from "../kro/releases";
import { CONFIGURATION_FILE, isUrl } from "../project/configuration";
import { cacheDirectory } from "../project/files";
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
  const pathOf = ({ uri }: Scope) =>
    uri ? session.pathOf(uri) : join(session.folders[0] ?? cacheDirectory(), CONFIGURATION_FILE);

  function status(scope: Scope): Status {
    const path = pathOf(scope);
    const unasked = session.trusted ? "disabled" : "untrusted";
    return {
      relevant: scope.uri !== undefined && session.analysisOf(scope.uri) !== undefined,
      kro: kroText(workspace.inputs(path).kro),
      ...(session.clusterFor(path)?.status() ?? { state: unasked }),
    };
  }

  async function refresh(scope: Scope): Promise<Status> {
    const paths = [pathOf(scope), ...session.documents.keys().map((uri) => session.pathOf(uri))];
    const clusters = new Set(paths.map((path) => session.clusterFor(path)));
    await Promise.all([...clusters].map((cluster) => cluster?.refresh()));
    session.invalidate();
    return status(scope);
  }

  connection.onRequest(STATUS, status);
  connection.onRequest(REFRESH, refresh);
  connection.onExecuteCommand(({ command }) => (command === REFRESH_COMMAND ? refresh({}) : null));
  connection.onRequest(CONTEXTS, async (): Promise<Contexts> => (await session.clusters?.contexts()) ?? { names: [] });
  connection.onRequest(PULL_SCHEMAS, async (scope: Scope): Promise<Pulled> => {
    const urls = session.trusted ? (workspace.configuration(pathOf(scope))?.crds.filter(isUrl) ?? []) : [];
    const pulled = await pullSchemas(urls, cacheDirectory());
    for (const url of urls) workspace.changedOnDisk(pulledPath(url, cacheDirectory()));
    session.invalidate();
    return pulled;
  });
}
