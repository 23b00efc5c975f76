import { gvkOfObject, isSuspended } from "../../kube/ownership/applyset";
import { isGraphKind } from "../read/standalone";
import { asData, type Data, metadataOf, objectName, valueAt } from "../render/data";
import type { Diagnosis } from "./model";

export interface Condition {
  readonly type: string;
  readonly status: string;
  readonly reason: string;
  readonly message: string;
}

export const textOf = (value: unknown): string => (typeof value === "string" ? value : "");

export const listAt = (object: unknown, ...path: string[]): unknown[] => {
  const value = valueAt(object, path);
  return Array.isArray(value) ? value : [];
};

export const conditionsOf = (object: Data): Condition[] =>
  listAt(object, "status", "conditions")
    .map(asData)
    .map(({ type, status, reason, message }) => ({
      type: textOf(type),
      status: textOf(status),
      reason: textOf(reason),
      message: textOf(message),
    }));

export const isDeleting = (object: Data): boolean => !!metadataOf(object).deletionTimestamp;

export const isGraph = (object: Data): boolean =>
  isGraphKind(gvkOfObject(object)) && listAt(object, "spec", "nodes").length > 0;

/** A Graph has no `state`, so its condition `Ready` stands in. */
export function stateOf(object: Data): string | undefined {
  if (!isGraph(object)) return textOf(valueAt(object, ["status", "state"])) || undefined;
  const ready = conditionsOf(object).find(({ type }) => type === "Ready");
  return ready && (ready.status === "True" ? "ready" : "not ready");
}

/** An instance's word is `ACTIVE`, an RGD's `Active` and a Graph's `ready`. */
export const isActive = (object: Data): boolean =>
  /^(active|ready)$/i.test(stateOf(object) ?? "") && !isDeleting(object);

/** kro leaves the state `ACTIVE` while an instance is suspended, or a prune or a condition of the RGD's own is unmet. */
export const isReady = (instance: Data): boolean =>
  isActive(instance) &&
  !isSuspended(instance) &&
  !headingOf(instance).stale &&
  conditionsOf(instance).every(({ type, status }) => type !== "Ready" || status === "True");

export function headingOf(object: Data): Pick<Diagnosis, "name" | "state" | "stale"> {
  const seen = listAt(object, "status", "conditions").flatMap((each) => Number(asData(each).observedGeneration) || []);
  const stale = seen.length > 0 && Math.max(...seen) < Number(metadataOf(object).generation);
  return { name: objectName(object), state: stateOf(object), stale };
}

const LONGEST_QUOTE = 500;

/** Someone else's words as the end of a sentence: on one line, and of bounded length. */
export function quoted(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}…` : line.replace(/(?<![.!?])$/, ".");
}
