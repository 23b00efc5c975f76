import { causeOf } from "../../host/errors";
import { affectsRoles } from "../../project/roles";
import { isIgnoreFile, SourceTree } from "../../project/source-tree";
import type { Workspace } from "../../project/workspace";

/** Watches the workspace folders for an editor that cannot. */
export class DiskWatch {
  /** By folder, what ends its watch. */
  private readonly watches = new Map<string, Promise<() => void>>();

  constructor(
    private readonly workspace: Workspace,
    private readonly onChange: (path: string) => void,
  ) {}

  /** Watches these folders and no others. It resolves once no change in them can be missed. */
  async follow(folders: readonly string[]): Promise<void> {
    for (const [folder, watch] of this.watches) {
      if (folders.includes(folder)) continue;
      this.watches.delete(folder);
      void watch.then((end) => end());
    }
    for (const folder of folders) if (!this.watches.has(folder)) this.start(folder);
    await Promise.all(this.watches.values());
  }

  private start(folder: string): void {
    const { host } = this.workspace;
    const tree = new SourceTree(host.files, folder);
    const earlier = this.watches.get(folder);
    let warned = false;
    const watch = host.watchFolder(folder, {
      includes: (path, isFolder) => isIgnoreFile(path) || affectsRoles(path) || tree.holds(path, isFolder),
      onChange: (path) => {
        // What was ignored has not been watched.
        if (isIgnoreFile(path) && this.watches.get(folder) === watch) this.start(folder);
        this.onChange(path);
      },
      onError(error) {
        if (!warned) host.warn(`Some changes on disk in ${folder} will be missed: ${causeOf(error)}.`);
        warned = true;
      },
    });
    this.watches.set(folder, watch);
    void watch.then(() => earlier).then((end) => end?.());
  }
}
