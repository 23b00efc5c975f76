import { setFlagsFromString } from "node:v8";

/**
 * The analysis is many small rules, none of them hot for long, so inlining costs V8 more than it saves. A large young
 * heap speeds up a single run, but would add 40 MB to a server that stays for the day.
 */
export function tuneEngine(saving: "memory" | "time"): void {
  setFlagsFromString(`--no-turbo-inlining --semi-space-growth-factor=${saving === "memory" ? 1 : 16}`);
}
