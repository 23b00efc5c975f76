import * as v from "valibot";
import { codeOf, Failure } from "../host/errors";
import type { Unknown, UnknownReason } from "../kube/discovery/served";

// Every sentence is written here from codes alone. The text of an error, a reply or a plugin can hold credentials.

export const unknown = (reason: UnknownReason, detail: string): Unknown => ({ state: "unknown", reason, detail });

export interface Verdict {
  readonly problem: Unknown;
  /** Whether the same request may succeed a moment later. */
  readonly retryable: boolean;
  /** Set only by the API server's own 404: it lacks the object, or the whole type. */
  readonly absent?: "object" | "type";
}

const NETWORK_CAUSES: readonly (readonly [RegExp, UnknownReason, string])[] = [
  [/^ECONNREFUSED$/, "unreachable", "The connection was refused"],
  [/^(ECONNRESET|EPIPE)$/, "unreachable", "The connection was cut"],
  [/^(ENOTFOUND|EAI_AGAIN)$/, "unreachable", "The host name could not be resolved"],
  [/^E(HOST|NET)(UNREACH|DOWN)$/, "unreachable", "There is no route to the server"],
  [/^ETIMEDOUT$/, "timeout", "The connection timed out"],
  [/^ERR_TLS_CERT_ALTNAME_INVALID$/, "unreachable", "The server's certificate is for another name"],
  [/^CERT_(HAS_EXPIRED|NOT_YET_VALID)$/, "unreachable", "The server's certificate is out of date"],
  [/^ERR_OSSL_/, "other", "The client certificate or its key cannot be used"],
  [/^(EPROTO|ERR_SSL_)/, "unreachable", "The TLS handshake failed"],
  [/CERT|SIGNATURE/, "unreachable", "The server's certificate is not signed by a trusted certificate authority"],
  [/^ERR_INVALID_CHAR$/, "other", "The credentials hold a character that cannot be sent"],
];

/** Classifies a request that got no reply. */
export function classifyError(error: unknown): Verdict {
  if (error instanceof Failure) return { problem: unknown(error.reason, error.message), retryable: false };
  const code = codeOf(error);
  const [, reason = "other", cause = "The request failed"] = NETWORK_CAUSES.find(([codes]) => codes.test(code)) ?? [];
  return { problem: unknown(reason, `${cause} (${code}).`), retryable: code === "ECONNRESET" || code === "EPIPE" };
}

export const foreignReply = (path: string): Unknown =>
  unknown(
    "other",
    `The reply to ${path} is not from a Kubernetes API server; a proxy or sign-in page may be in the way.`,
  );

const Status = v.object({ kind: v.literal("Status"), details: v.nullish(v.object({ name: v.optional(v.string()) })) });

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function absence(body: string): Verdict["absent"] {
  const status = parseJson(body);
  if (v.is(Status, status)) return status.details?.name ? "object" : "type";
  // What the server says of a group that it does not know, and of anything unknown in a CRD's group.
  return body.trim() === "404 page not found" ? "type" : undefined;
}

/** Classifies a reply that is not the JSON that was asked for. */
export function classifyReply(path: string, status: number, body: string, renewal = ""): Verdict {
  const verdict = (reason: UnknownReason, cause: string, retryable = false): Verdict => ({
    problem: unknown(reason, `${cause} (HTTP ${status}). ${status === 401 ? renewal : ""}`.trim()),
    retryable,
  });
  if (status === 401) return verdict("unauthorized", "The server did not accept the credentials");
  if (status === 403) return verdict("forbidden", `This user may not read ${path}`);
  if (status === 407) return verdict("unauthorized", "The proxy did not accept its credentials");
  if (status === 429) return verdict("other", "The server is limiting requests", true);
  if (status === 408 || status === 504) return verdict("timeout", `The server gave up on ${path}`, true);
  if (status === 502 || status === 503)
    return verdict("unreachable", `The service behind ${path} is unavailable`, true);
  if (status >= 500) return verdict("other", `The server failed on ${path}`, status === 500);
  const absent = status === 404 ? absence(body) : undefined;
  if (absent) return { ...verdict("other", `The server has nothing at ${path}`), absent };
  if (v.is(Status, parseJson(body))) return verdict("other", `The server refused the request for ${path}`);
  return { problem: foreignReply(path), retryable: false };
}
