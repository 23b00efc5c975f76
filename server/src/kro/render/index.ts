import { code, series } from "../../text/words";
import type { TypedRgd } from "../model/typed-rgd";
import type { GraphNode } from "../read/node";
import { asData, type Data, metadataOf } from "./data";
import { Halt, orHalt } from "./halt";
import { DEFAULT_NAMESPACE, storedInstance } from "./instance";
import { refusalsOfRendered, refusalsWithoutSchema, refusalText } from "./refusals";
import { Run } from "./run";
import { revealed } from "./secrets";
import { statusOf } from "./status";

export interface RenderedObject {
  readonly resource: GraphNode;
  /** As kro would apply it, without the labels that it stamps. An integer beyond 2^53 is a `bigint`. */
  readonly object: Data;
  /** The same, with a `SecretValue` in place of each field that was computed from an observed Secret. */
  readonly marked: Data;
}

export interface Unrendered {
  readonly id: string;
  readonly reason: string;
}

export interface Rendering {
  /** In the order of creation. */
  readonly objects: readonly RenderedObject[];
  readonly skipped: readonly Unrendered[];
  readonly waiting: readonly Unrendered[];
  /** A status field that fails has the id `status`. A resource whose `readyWhen` fails still has its objects. */
  readonly failed: readonly Unrendered[];
  /** The resources with an object that the API server would refuse. Those are among `objects` too. */
  readonly refused: readonly Unrendered[];
  /** The instance's status fields that have a value, marked as in `RenderedObject.marked`. */
  readonly status: Data;
  /** What was assumed, or is easily overlooked. */
  readonly notes: readonly string[];
}

/**
 * What kro would apply for an instance. A resource reads another from `observed` if it is there, and otherwise from
 * what was rendered for it. Neither the RGD nor the instance itself is validated.
 */
export function render(rgd: TypedRgd, instance: object, observed?: readonly object[]): Rendering {
  const run = new Run(rgd, storedInstance(rgd, instance), { observed });
  const objects: RenderedObject[] = [];
  const rest: Record<Halt["state"], Unrendered[]> = { skipped: [], waiting: [], failed: [] };
  const record = (id: string, { state, reason }: Halt) => rest[state].push({ id, reason });
  for (const [resource, outcome] of run.outcomes) {
    if (outcome instanceof Halt) {
      record(resource.id, outcome);
      continue;
    }
    for (const { applied } of outcome.members) {
      if (applied) objects.push({ resource, object: asData(revealed(applied)), marked: applied });
    }
    if (outcome.unready && (resource.external || outcome.unready.state === "failed"))
      record(resource.id, outcome.unready);
  }
  const status = orHalt(() => statusOf(rgd, run.evaluation));
  if (status instanceof Halt) record("status", status);
  const doubts = new Set<string>();
  const refused = objects.flatMap(({ resource, marked }) => {
    const all = refusalsOfRendered(rgd, resource, marked).map(refusalText);
    const origin = rgd.definitionOf(resource)?.origin;
    // A catalogue may differ from the operator, so what only it refuses fails no rendering.
    const catalog = origin?.source === "catalog" ? origin.name : undefined;
    const reasons = catalog ? refusalsWithoutSchema(resource, marked).map(refusalText) : all;
    for (const reason of all.filter((each) => !reasons.includes(each)))
      doubts.add(`By the catalogue ${catalog}, the API server would refuse ${code(resource.id)}: ${reason}`);
    return reasons.length > 0 ? { id: resource.id, reason: reasons.join(" ") } : [];
  });
  return {
    objects,
    ...rest,
    refused,
    status: status instanceof Halt ? {} : status,
    notes: [...notesOn(rgd, instance, run), ...doubts],
  };
}

function notesOn(rgd: TypedRgd, instance: object, run: Run): string[] {
  const unjudged = [...run.outcomes].flatMap(([{ id, readyWhen }, outcome]) =>
    readyWhen.length > 0 && !(outcome instanceof Halt) && outcome.members.some(({ observed }) => !observed) ? id : [],
  );
  const listing = (lead: string, names: Iterable<string>) => {
    const quoted = Array.from(names, code);
    return quoted.length > 0 ? [`${lead}: ${series(quoted)}.`] : [];
  };
  const homeless = rgd.source.namespaced && !metadataOf(instance).namespace;
  return [
    ...(homeless ? [`The instance names no namespace, so it is put in ${code(DEFAULT_NAMESPACE)}.`] : []),
    ...listing("Taken to be namespaced, for lack of a schema", run.guessedKinds),
    ...listing("Not observed, so taken to become ready", unjudged),
    ...listing("Observed, but read by no resource", run.observed?.unused ?? []),
    ...listing("kro drops every label of an object if one is not a string, as in", run.lostLabels),
  ];
}
