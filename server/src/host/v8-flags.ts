import { setFlagsFromString } from "node:v8";

/**
 * The analysis is many small rules, none of them hot for long, so V8's eager optimising costs more than it saves: the
 * more so for an edit of YAML, which runs little code. A large young heap speeds up heavier work, but would add 40 MB
 * to a server that stays for the day, and a small one is not worth collecting on several threads.
 */
const SETTINGS = {
  memory: { patience: 10, heap: "--semi-space-growth-factor=1 --no-parallel-scavenge" },
  time: { patience: 3, heap: "--semi-space-growth-factor=16" },
};

let current: keyof typeof SETTINGS | undefined;

export function tuneEngine(saving: keyof typeof SETTINGS): void {
  if (saving === current) return;
  current = saving;
  const { patience, heap } = SETTINGS[saving];
  // A multiple of V8's default. It prints an error for a flag that it lacks, and this one was renamed after Node 20.
  const threshold = process.versions.v8.startsWith("11.3.")
    ? `--interrupt-budget=${patience * 67_584}`
    : `--invocation-count-for-turbofan=${patience * 3000}`;
  setFlagsFromString(`--no-turbo-inlining ${heap} ${threshold}`);
}
