import { code } from "../../text/words";
import { asData, type Data, metadataOf, valueAt } from "../render/data";
import { type Cause, type Conceal, type Diagnosis, fullMessage } from "./model";
import { type Condition, conditionsOf, quoted, textOf } from "./status";

const MOST_SHOWN = 3;

/** For these, `True` is the bad news. */
const TROUBLE = /Fail|Error|Degraded|Stalled|Terminal|Recoverable|Pressure|Unavailable|Remaining|Suspended|Paused/;

const isBadNews = ({ type, status }: Condition): boolean => (status === "True") === TROUBLE.test(type);

/** An Event has two forms, one for each of the groups that serve it. */
const timeOf = (event: Data): string =>
  textOf(
    valueAt(event, ["series", "lastObservedTime"]) ??
      event.lastTimestamp ??
      event.deprecatedLastTimestamp ??
      event.eventTime ??
      metadataOf(event).creationTimestamp,
  );

function isAbout(event: Data, object: Data): boolean {
  const { uid, kind, name, namespace } = asData(event.involvedObject ?? event.regarding);
  const own = metadataOf(object);
  return uid && own.uid ? uid === own.uid : kind === object.kind && name === own.name && namespace === own.namespace;
}

/** A cause with what its subject says for itself. `nested` is the subject's diagnosis, if it is an instance. */
export function withDetails(
  cause: Cause,
  events: readonly Data[],
  nested: Diagnosis | undefined,
  conceal: Conceal,
): Cause {
  const { subject } = cause;
  if (!subject) return cause;
  const said = (reason: unknown, message: unknown) =>
    `${reason ? ` (${textOf(reason)})` : ""}${message ? `: ${quoted(conceal(textOf(message)))}` : "."}`;
  const [inner] = nested?.causes ?? [];
  const conditions = conditionsOf(subject)
    .filter(isBadNews)
    // `Ready` often repeats another.
    .filter(({ message }, at, all) => !message || all.findIndex((each) => each.message === message) === at)
    .slice(0, MOST_SHOWN)
    .map(({ type, status, reason, message }) => `Its condition ${code(type)} is ${status}${said(reason, message)}`);
  const warnings = events
    .filter((event) => event.type === "Warning" && isAbout(event, subject))
    .sort((a, b) => timeOf(b).localeCompare(timeOf(a)))
    .map((event) => `It has a warning event${said(event.reason, event.message ?? event.note)}`);
  const own = inner ? [`It is an instance itself, and its first cause is: ${fullMessage(inner)}`] : conditions;
  return { ...cause, nested, details: [...own, ...[...new Set(warnings)].slice(0, MOST_SHOWN)] };
}
