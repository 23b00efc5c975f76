// From 0.9.4 an RGD may write `status.conditions` itself, in place of kro's.

import { code, series } from "../../text/words";
import { typeMadeBy } from "../model/possible-values";
import { isCondition } from "../model/scope";
import type { Field } from "../read/node";
import { Halt, orHalt } from "../render/halt";
import type { Cause, Evidence } from "./model";
import { objectNamed } from "./objects";
import { placeOfField } from "./places";
import { readingsOf } from "./readings";
import { conditionsOf, quoted } from "./status";

const conditionFields = ({ graph }: Evidence): Field[] =>
  graph.source.fields.filter((field) => isCondition(field, graph.release));

/** kro drops a condition that fails, sets the state to `ERROR`, and says why only in its log. */
export const failingConditions = (evidence: Evidence): Halt[] =>
  conditionFields(evidence)
    .map((field) => orHalt(() => evidence.run.evaluation.value(field)))
    .filter((result) => result instanceof Halt)
    .filter(({ state }) => state === "failed");

/** Every resource is ready, but the RGD's own `Ready`, which kubectl shows, is not true. */
export function unmetReady(evidence: Evidence): Cause[] {
  const { instance, conceal } = evidence;
  const ready = conditionsOf(instance).find(({ type, status }) => type === "Ready" && status !== "True");
  const field = conditionFields(evidence).find(({ whole }) => typeMadeBy(whole) === "Ready");
  if (!ready || !field) return [];
  const readings = readingsOf(field.expressions, (name) => objectNamed(evidence, name), conceal);
  const values = readings.length > 0 ? `: ${series(readings.map(({ text }) => text))}` : "";
  const said = ready.message ? ` It says: ${quoted(conceal(ready.message))}` : "";
  const message = `The RGD's own condition ${code(ready.type)} is ${ready.status}${values}.${said}`;
  return [{ kind: "not-ready", range: placeOfField(field), message }];
}
