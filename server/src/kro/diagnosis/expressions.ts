import { code, series } from "../../text/words";
import { isCondition } from "../model/scope";
import type { Expression, Field, GraphNode } from "../read/node";
import { type Data, objectName } from "../render/data";
import { Halt } from "../render/halt";
import { conditionText, firstUnready } from "../render/readiness";
import type { Cause, Evidence } from "./model";
import { memberName, membersOf, objectNamed } from "./objects";
import { placeOfField } from "./places";
import { namesSecret, readingsOf } from "./readings";
import { quoted } from "./status";

/** A `readyWhen` that is false, or reads what is not there yet. */
export function notReady(evidence: Evidence, resource: GraphNode, field: Field): Cause {
  const { graph, conceal } = evidence;
  const members = membersOf(evidence, resource);
  const unready = members.filter((member) => firstUnready(graph, resource, [member]));
  const member = unready[0] ?? (resource.collection ? undefined : members[0]);
  const subject = member?.observed;
  const own = resource.collection ? "each" : resource.id;
  const readings = readingsOf(field.expressions, (name) => (name === own ? subject : undefined), conceal);
  const values = readings.length > 0 ? `: ${series(readings.map(({ text }) => text))}` : "";
  const others = unready.length > 1 ? ` ${unready.length} of its ${members.length} members are not ready.` : "";
  return {
    kind: "not-ready",
    resource,
    subject,
    range: placeOfField(field),
    message: `${member ? memberName(member) : code(resource.path)} is not ready. kro waits for ${conditionText(field)}${values}.${others}`,
  };
}

/** The expression of a field at which our own rendering stopped. */
export function haltedIn({ run }: Evidence, field: Field): Expression | undefined {
  const outcome = field.resource && run.outcomes.get(field.resource);
  return outcome instanceof Halt && outcome.cause?.field === field ? outcome.cause.expression : undefined;
}

/** A field that reads what is not there. */
export function pendingField(evidence: Evidence, field: Field, named: Expression | undefined): Cause {
  const { resource } = field;
  const suspect = named ?? haltedIn(evidence, field);
  const objectOf = (name: string) => objectNamed(evidence, name, resource);
  const readings = readingsOf(suspect ? [suspect] : field.expressions, objectOf, evidence.conceal);
  const lacking = readings.find(({ absent }) => absent);
  const expression = suspect ?? lacking?.expression;
  const isInput = lacking?.object === evidence.instance;
  const wanted = code((expression?.text ?? field.scalar.value).trim());
  const where = (object: Data) =>
    isInput ? "the instance. Set it there, or give it a default" : evidence.conceal(objectName(object));
  return {
    kind: "pending-field",
    resource,
    subject: isInput ? undefined : lacking?.object,
    range: placeOfField(field, expression),
    message: `${code(resource?.path ?? "status")} waits for ${wanted}${lacking ? `: ${lacking.text} from ${where(lacking.object)}` : ", which has no value yet"}.`,
  };
}

export function failedExpression(
  { graph, conceal, run }: Evidence,
  field: Field,
  expression: Expression | undefined,
  reason: string,
): Cause {
  const { resource } = field;
  const secret = namesSecret(graph, field) || run.evaluation.readsSecret(field) || resource?.gvk?.kind === "Secret";
  const why = secret ? "the reason is not shown, because it may quote a Secret." : quoted(conceal(reason));
  const outlook =
    resource || isCondition(field, graph.release) ? "" : " kro cannot write the instance's status meanwhile.";
  return {
    kind: "failed-expression",
    resource,
    range: placeOfField(field, expression),
    message: `kro cannot evaluate ${code((expression?.text ?? field.scalar.value).trim())} for this ${graph.source.grammar.words.reconciled}: ${why}${outlook}`,
  };
}
