import { getSystemErrorMap } from "node:util";
import type { UnknownReason } from "../kube/discovery/served";
import { UserError } from "../text/user-error";
import { messageOf } from "../text/words";

/** A refusal that concerns a single file. `code` is the system's, if it gave one. */
export class FileError extends UserError {
  constructor(
    message: string,
    readonly code?: string,
  ) {
    super(message);
  }
}

/** A request or a program that failed, in words that hold no credentials. */
export class Failure extends Error {
  constructor(
    readonly reason: UnknownReason,
    detail: string,
  ) {
    super(detail);
  }
}

export function codeOf(error: unknown): string {
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  return typeof code === "string" ? code : "no error code";
}

/** Why a system call failed, without its path: `no space left on device (ENOSPC)`. */
export function causeOf(error: unknown): string {
  const [code, words] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  if (code === "ENOENT") return "there is no such file";
  return code ? `${words} (${code})` : messageOf(error);
}
