import type { Host } from "../host/host";

/** In milliseconds, as the lifetimes below are. */
export interface Deadlines {
  readonly request: number;
  /** For a credential plugin, which may be waiting for a sign-in in the browser. */
  readonly plugin: number;
  /** How long a question waits for that plugin where there is no terminal. */
  readonly patience: number;
}

/** A command line, whose standard error a credential plugin shares. */
export interface Terminal {
  readonly canPrompt: boolean;
}

export interface ClusterHost extends Host {
  readonly deadlines: Deadlines;
  readonly terminal?: Terminal;
}

export const DEADLINES: Deadlines = { request: 15_000, plugin: 5 * 60_000, patience: 30_000 };
export const ANSWER_LIFETIME = 5 * 60_000;
export const UNKNOWN_LIFETIME = 10_000;
export const MAX_CLUSTERS = 64;
