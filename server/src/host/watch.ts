import { resolve } from "node:path";

export interface Watch {
  /** Whether a file or folder matters. Nothing in a folder that does not is watched. */
  includes(path: string, isFolder: boolean): boolean;
  /** A file or a folder was created, changed or deleted. */
  onChange(path: string): void;
  onError(error: unknown): void;
}

/** Node's own recursive watch cannot leave out folders such as `node_modules`. */
export async function watchFolder(folder: string, { includes, onChange, onError }: Watch): Promise<() => void> {
  const { watch } = await import("chokidar");
  const watcher = watch(folder, {
    ignoreInitial: true,
    followSymlinks: false,
    ignorePermissionErrors: true,
    // Without this, the second of two writes in quick succession is dropped.
    awaitWriteFinish: { stabilityThreshold: 50, pollInterval: 25 },
    ignored: (path, entry) => entry !== undefined && !includes(resolve(path), entry.isDirectory()),
  });
  watcher.on("all", (_event, path) => onChange(path)).on("error", onError);
  await new Promise<void>((ready) => watcher.once("ready", ready));
  return () => void watcher.close();
}
