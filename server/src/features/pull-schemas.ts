import type { Pulled } from "../cluster/schema-downloads";
import { isUrl, pulledPath, pullSchemas } from "../cluster/schema-downloads";
import type { Workspace } from "../project/workspace";

/** Downloads the CRDs that a file's configuration lists by URL, and gives a result for each. */
export async function pullListedSchemas(workspace: Workspace, path: string): Promise<Pulled[]> {
  const { host } = workspace;
  const urls = workspace.configuration(path)?.crds.filter(isUrl) ?? [];
  const pulled = await pullSchemas(host, urls);
  for (const url of urls) workspace.changedOnDisk(pulledPath(url, host.cacheDirectory));
  return pulled;
}
