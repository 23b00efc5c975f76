import { setFlagsFromString } from "node:v8";

/**
 * The analysis is many small rules, none of them hot for long, so V8's eager optimising costs more than it saves. A
 * large young heap speeds up a single run, but would add 40 MB to a server that stays for the day, and a small one is
 * not worth collecting on several threads.
 */
export function tuneEngine(saving: "memory" | "time"): void {
  // V8 prints an error for a flag that it lacks, and this one changed its name after Node 20.
  const patience = process.versions.v8.startsWith("11.3.")
    ? "--interrupt-budget=700000"
    : "--invocation-count-for-turbofan=10000";
  const heap =
    saving === "memory" ? "--semi-space-growth-factor=1 --no-parallel-scavenge" : "--semi-space-growth-factor=16";
  setFlagsFromString(`--no-turbo-inlining ${heap} ${patience}`);
}
