import { setTimeout } from "node:timers/promises";

/** Times are in milliseconds. */
export interface Clock {
  now(): number;
  /** Resolves early, and never rejects, when `signal` aborts. */
  sleep(duration: number, signal: AbortSignal): Promise<void>;
}

export interface Deadlines {
  readonly request: number;
  readonly plugin: number;
}

/** What cluster access takes from the process around it. */
export interface Surroundings {
  readonly env: NodeJS.ProcessEnv;
  readonly cacheDirectory: string;
  readonly clock: Clock;
  readonly deadlines: Deadlines;
}

export const systemClock: Clock = {
  now: Date.now,
  sleep: (duration, signal) => setTimeout(duration, undefined, { signal }).catch(() => {}),
};

export const DEADLINES: Deadlines = { request: 15_000, plugin: 30_000 };
export const ANSWER_LIFETIME = 5 * 60_000;
export const UNKNOWN_LIFETIME = 10_000;
export const MAX_CLUSTERS = 64;
