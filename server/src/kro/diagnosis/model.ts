import type { Related } from "../../text/finding";
import type { Range } from "../../text/range";
import type { TypedGraph } from "../model/typed-graph";
import type { GraphNode } from "../read/node";
import type { Data } from "../render/data";
import type { Run } from "../render/run";

/** Takes Secrets' values out of a text that the cluster wrote. */
export type Conceal = (text: string) => string;

/** What an instance is diagnosed from. It is the same for a cluster and for saved objects. */
export interface Evidence {
  readonly graph: TypedGraph;
  readonly instance: Data;
  /** The RGD as the cluster has it, if that could be read. */
  readonly definition: Data | undefined;
  /** The instance's resources, taken through kro's steps with the objects that were read. */
  readonly run: Run;
  /** The objects that carry the instance's ApplySet label, or that a Graph's status lists. */
  readonly members: readonly Data[];
  /** The resources with an object that was not seen, and may exist all the same. */
  readonly unread: ReadonlySet<GraphNode>;
  readonly conceal: Conceal;
}

/** Each is the name of the `live/` rule that reports it. */
export type CauseKind =
  | "blocked-deletion"
  | "failed-expression"
  | "foreign-object"
  | "inactive-rgd"
  | "missing-object"
  | "missing-permission"
  | "not-ready"
  | "pending-field"
  | "refused-object"
  | "stalled"
  | "suspended";

export interface Cause {
  readonly kind: CauseKind;
  readonly resource?: GraphNode | undefined;
  readonly range: Range;
  readonly message: string;
  readonly related?: readonly Related[];
  /** The live object that is waited for. Its conditions and events may tell more. */
  readonly subject?: Data | undefined;
  /** What they told, in sentences. */
  readonly details?: readonly string[];
  /** The subject's own diagnosis, if it is an instance. */
  readonly nested?: Diagnosis | undefined;
  /** For a refused update: the edit below the refused field. */
  readonly change?: Related | undefined;
}

export interface ResourceStatus {
  readonly id: string;
  readonly state: "ready" | "waiting" | "skipped" | "failed" | "deleting" | "gone" | "unknown";
  /** Its objects, or why it has none. */
  readonly note: string;
}

export interface Diagnosis {
  /** `WebApp shop/web`. */
  readonly name: string;
  /** Absent until kro has written a status. */
  readonly state: string | undefined;
  /** kro wrote that status for an earlier spec. */
  readonly stale: boolean;
  /** In the order of creation. */
  readonly resources: readonly ResourceStatus[];
  /** The first cause comes first. None of them merely follows from another. */
  readonly causes: readonly Cause[];
}

/** Whether it may pass by itself. kro goes on applying the other resources meanwhile. */
export const isWait = ({ kind }: Cause): boolean => ["not-ready", "pending-field", "missing-object"].includes(kind);

/** Whether kro applies nothing at all while it lasts. */
export const haltsAll = (cause: Cause): boolean =>
  !isWait(cause) && cause.kind !== "refused-object" && cause.kind !== "foreign-object";

export const fullMessage = ({ message, details = [] }: Cause): string => [message, ...details].join(" ");

/** With no state, kro may not have got to it yet, so only what cannot pass by itself counts. */
export const isStuck = ({ state, causes }: Diagnosis): boolean => causes.some((cause) => !!state || !isWait(cause));
