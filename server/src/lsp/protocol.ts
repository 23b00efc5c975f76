/** What the VS Code client and the server say to each other beyond LSP. This file imports nothing. */

export interface InitializationOptions {
  /** In an untrusted workspace no cluster is asked and nothing is downloaded. Other editors are trusted. */
  readonly trusted?: boolean;
  /** The commands that the client implements. No code action names any other. */
  readonly commands?: readonly string[];
}

/** From the client: the workspace has become trusted. */
export const TRUST_GRANTED = "kro/trustGranted";

/** From the server: `STATUS` may now give another answer. */
export const STATUS_CHANGED = "kro/statusChanged";

/** These requests take a `Scope`. */
export const STATUS = "kro/status";
export const REFRESH = "kro/refresh";
export const CONTEXTS = "kro/contexts";
export const PULL_SCHEMAS = "kro/pullSchemas";

/** The document, and so the workspace folder, that a request is about. */
export interface Scope {
  readonly uri?: string;
}

export interface Status {
  /** Whether the document concerns kro. */
  readonly relevant: boolean;
  /** Such as `kro 0.9.3 (assumed)`. */
  readonly kro: string;
  readonly state: "disabled" | "untrusted" | "offline" | "connecting" | "ready" | "unknown";
  readonly context?: string;
  /** When the cluster answered, in milliseconds since 1970. */
  readonly answeredAt?: number;
  readonly problem?: { readonly reason: string; readonly detail: string };
}

export interface Contexts {
  readonly names: readonly string[];
  readonly current?: string;
}

export type Pulled = readonly { readonly url: string; readonly error?: string }[];

/** A notification turns `[text](target)` into a link, which may run a command. Users' text must stay text. */
export const asPlainNotice = (text: string): string => text.replaceAll("](", "] (");
