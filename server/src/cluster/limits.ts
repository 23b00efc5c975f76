import type { Host } from "../host/host";

/** In milliseconds, as the lifetimes below are. */
export interface Deadlines {
  readonly request: number;
  readonly plugin: number;
}

export interface ClusterHost extends Host {
  readonly deadlines: Deadlines;
}

export const DEADLINES: Deadlines = { request: 15_000, plugin: 30_000 };
export const ANSWER_LIFETIME = 5 * 60_000;
export const UNKNOWN_LIFETIME = 10_000;
export const MAX_CLUSTERS = 64;
