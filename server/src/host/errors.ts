import { getSystemErrorMap } from "node:util";
import { messageOf } from "../text/words";

/** Why a system call failed, without its path: `no space left on device (ENOSPC)`. */
export function causeOf(error: unknown): string {
  const [code, words] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  if (code === "ENOENT") return "there is no such file";
  return code ? `${words} (${code})` : messageOf(error);
}
