import type { KubeConfig } from "@kubernetes/client-node";
import type { Reply, Request } from "./http";
import type { GitResult, Program, ProgramResult } from "./program";
import type { Watch } from "./watch";

/** All that the product takes from the machine it runs on. A face makes one and hands it to the facade. */
export interface Host {
  readonly env: NodeJS.ProcessEnv;
  readonly platform: NodeJS.Platform;
  readonly homeDirectory: string;
  readonly cacheDirectory: string;
  /** The installed package, which holds `docs` and `dist`. */
  readonly packageDirectory: string;
  readonly files: Files;
  readonly clock: Clock;
  /** Throws if git cannot be started. */
  git(directory: string, args: readonly string[], input?: string): Promise<GitResult>;
  /** One GET, the only method that the product sends. Redirects are not followed. */
  httpGet(url: URL, request: Request): Promise<Reply>;
  /** An empty one. The first call loads a large library. */
  newKubeConfig(): KubeConfig;
  /** Only for a credential plugin of the user's kubeconfig. */
  runProgram(program: Program): Promise<ProgramResult>;
  /** Once the watch has begun, gives the function that ends it. */
  watchFolder(folder: string, watch: Watch): Promise<() => void>;
  /** Tells the user something that does not stop the work. */
  warn(message: string): void;
}

export type EntryType = "file" | "directory";

/** What fails throws a `FileError`. */
export interface Files {
  /** Follows links. Nothing if there is no such entry. */
  typeOf(path: string): EntryType | undefined;
  isExecutable(path: string): boolean;
  list(directory: string): { readonly name: string; readonly type: EntryType | "other" }[];
  realPath(path: string): string;
  readBytes(path: string): Uint8Array;
  readText(path: string): string;
  /** Nothing for a file that cannot be read, whatever the cause. */
  readIfPresent(path: string): string | undefined;
  /** For text that is written back or patched: only UTF-8, with any byte-order mark kept. */
  readExactly(path: string): string;
  /** Replaces the file whole, or leaves it untouched. */
  write(path: string, text: string): void;
  makeDirectory(path: string, mode?: number): void;
  remove(path: string): void;
  touch(path: string): void;
  modifiedAt(path: string): number;
}

/** Times are in milliseconds. */
export interface Clock {
  now(): number;
  /** Resolves early, and never rejects, when `signal` aborts. */
  sleep(duration: number, signal: AbortSignal): Promise<void>;
  /** Lets other work run, such as the answer to a keystroke. */
  nextTurn(): Promise<void>;
  /** Gives the function that ends the calls. They do not keep the process alive. */
  every(interval: number, action: () => void): () => void;
}
