import { dirname } from "node:path";
import { isScript } from "../host/paths";
import type { ManifestFile } from "../kro/read/file";
import type { FolderIndex } from "./folder-index";
import type { PendingLoads } from "./pending-loads";

/** A larger folder is a collection of examples or of tenants, and reading it all would delay the file that is open. */
const LARGEST_FOLDER = 40;

/** The other manifests in a file's folder, which are likely to be applied with it. It holds one folder at a time. */
export class Neighbours {
  private folder: string | undefined;
  private readonly files = new Map<string, ManifestFile | undefined>();

  constructor(
    private readonly loads: PendingLoads,
    private readonly read: (path: string) => ManifestFile | undefined,
  ) {}

  of(from: string, index: FolderIndex): { path: string; file: ManifestFile }[] {
    if (!index.ready) this.loads.add(index, () => index.scan());
    const siblings = index.childrenOf(dirname(from));
    if (!index.ready || siblings.size > LARGEST_FOLDER || !siblings.has(from)) return [];
    if (this.folder !== dirname(from)) this.files.clear();
    this.folder = dirname(from);
    return [...siblings].sort().flatMap((path) => {
      if (path === from || isScript(path)) return [];
      if (!this.files.has(path)) this.loads.add(`neighbour ${path}`, () => void this.files.set(path, this.read(path)));
      const file = this.files.get(path);
      return file ? { path, file } : [];
    });
  }

  /** Whether a folder's files are compared with each other, or were until its last file came. */
  areCompared(folder: string, index: FolderIndex): boolean {
    return index.childrenOf(folder).size <= LARGEST_FOLDER + 1;
  }

  release(): void {
    this.files.clear();
  }

  forget(path: string): void {
    this.files.delete(path);
  }
}
