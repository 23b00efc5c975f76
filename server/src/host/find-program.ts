import { basename, delimiter, extname, isAbsolute, join } from "node:path";
import type { Host } from "./host";

/** The file that a command names, found as Go's `exec.LookPath` finds it, and so never in the working directory. */
export function findProgram({ env, files, platform }: Host, command: string): string | undefined {
  const stems =
    basename(command) === command
      ? (env.PATH ?? "").split(delimiter).map((folder) => join(folder, command))
      : [command];
  const extensions = (env.PATHEXT || ".com;.exe;.bat;.cmd").toLowerCase().split(";").filter(Boolean);
  const endings = platform === "win32" ? [...(extname(command) ? [""] : []), ...extensions] : [""];
  return stems
    .filter((stem) => isAbsolute(stem))
    .flatMap((stem) => endings.map((ending) => stem + ending))
    .find((path) => files.isExecutable(path));
}
