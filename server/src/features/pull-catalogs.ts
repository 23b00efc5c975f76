import { dirname, join } from "node:path";
import { fileInCatalog } from "../cluster/catalog-locations";
import { gvkName } from "../kube/gvk";
import { listSources } from "../project/source-tree";
import type { Workspace } from "../project/workspace";
import { loadKinds } from "./check/file";

export interface PulledKinds {
  /** The kinds in use whose schemas come from a catalogue. */
  readonly found: readonly string[];
  /** The host has been told of each. */
  readonly failures: readonly string[];
}

/**
 * Downloads afresh the schemas that the files in a folder take from catalogues, and copies them into `vendor`.
 * Nothing if none of those files has a catalogue.
 */
export async function pullCatalogs(
  workspace: Workspace,
  folder: string,
  vendor?: string,
): Promise<PulledKinds | undefined> {
  const { catalogs, host } = workspace;
  // The copies must not stand in for what they are copied from.
  const catalogsFor = (path: string) => workspace.catalogsFor(path).filter((location) => location !== vendor);
  const paths = listSources(host.files, [folder]).files.filter((path) => catalogsFor(path).length > 0);
  if (paths.length === 0) return undefined;
  catalogs.expire();
  const found = new Set<string>();
  for (const [path, kinds] of await loadKinds(workspace, paths, { catalogsFor })) {
    const { catalog } = workspace.inputs(path, catalogsFor(path));
    for (const gvk of kinds) {
      if (found.has(gvkName(gvk)) || catalog.lookup(gvk).definition?.origin.source !== "catalog") continue;
      found.add(gvkName(gvk));
      const { address } = catalogs.find(catalogsFor(path), gvk, true);
      if (vendor === undefined || address === undefined) continue;
      const copy = join(vendor, fileInCatalog(gvk));
      host.files.makeDirectory(dirname(copy));
      host.files.write(copy, host.files.readText(catalogs.pathOf(address)));
    }
  }
  return { found: [...found].sort(), failures: [...catalogs.failures] };
}
