import { capitalised, code, series } from "../../text/words";
import type { TypedGraph } from "../model/typed-graph";
import { unknownsIn } from "../read/emitted";
import type { GraphNode } from "../read/node";
import { asData, type Data, metadataOf } from "./data";
import { Halt, orHalt } from "./halt";
import { DEFAULT_NAMESPACE, storedInstance } from "./instance";
import { withNested } from "./nested";
import { refusalsOfRendered, refusalsWithoutSchema, refusalText } from "./refusals";
import type { RenderedObject, Rendering, Unrendered } from "./rendering";
import { Run } from "./run";
import { revealed, secretsOf } from "./secrets";
import { statusOf } from "./status";

export type { RenderedObject, Rendering, Unrendered };

export interface RenderOptions {
  /** Go on past what only a cluster can give, with a `Pending` in its place. */
  readonly placeholders?: boolean;
  /** Also render the objects that are instances of other RGDs. */
  readonly recursive?: boolean;
}

/**
 * What kro would apply for an instance. A resource reads another from `observed` if it is there, and otherwise from
 * what was rendered for it. Neither the RGD nor the instance itself is validated.
 */
export function render(
  graph: TypedGraph,
  instance: object,
  observed?: readonly object[],
  options: RenderOptions = {},
): Rendering {
  const { placeholders = false, recursive } = options;
  // Each RGD of a nest leaves the others' objects unread.
  let unused: readonly string[] | undefined;
  const one = (each: TypedGraph, marked: Data): Rendering => {
    const secrets = secretsOf(marked, undefined);
    const stored = storedInstance(each, secrets.length > 0 ? asData(revealed(marked)) : marked);
    const run = new Run(each, stored, { observed, secrets, partial: placeholders, strict: placeholders });
    const unread = [...(run.observed?.unused ?? [])];
    unused = unused?.filter((name) => unread.includes(name)) ?? unread;
    return renderingOf(each, run, notesOn(each, marked, run, recursive ? [] : unread), placeholders);
  };
  if (!recursive) return one(graph, instance as Data);
  const whole = withNested(graph, instance as Data, one);
  return { ...whole, notes: [...whole.notes, ...listing(UNREAD, unused ?? [])] };
}

function renderingOf(graph: TypedGraph, run: Run, notes: readonly string[], placeholders: boolean): Rendering {
  const objects: RenderedObject[] = [];
  const defined = new Map<GraphNode, readonly Data[]>();
  const rest: Record<Halt["state"], Unrendered[]> = { skipped: [], waiting: [], failed: [] };
  const record = (id: string, { state, reason }: Halt) => rest[state].push({ id, reason });
  const undecided: Unrendered[] = [];
  for (const [resource, outcome] of run.outcomes) {
    const doubt = run.undecided.get(resource);
    if (outcome instanceof Halt) {
      // A resource that may be skipped is not certain to fail.
      const isUnsure = doubt && outcome.state === "failed";
      record(resource.path, isUnsure ? new Halt("waiting", `${doubt} If it is included: ${outcome.reason}`) : outcome);
      continue;
    }
    if (outcome.defined) defined.set(resource, outcome.defined);
    const lacking = run.lacking.get(resource);
    if (lacking) record(resource.path, lacking);
    if (doubt) undecided.push({ id: resource.path, reason: doubt });
    for (const { applied } of outcome.members) {
      if (applied) objects.push({ resource, object: asData(revealed(applied)), marked: applied });
    }
    if (outcome.unready && (resource.external || outcome.unready.state === "failed"))
      record(resource.path, outcome.unready);
  }
  const status = orHalt(() => statusOf(graph, run.evaluation));
  if (status instanceof Halt) record("status", status);
  const doubts = new Set<string>();
  const refused = objects.flatMap(({ resource, marked }) => {
    const all = refusalsOfRendered(graph, resource, marked).map(refusalText);
    if (run.undecided.has(resource)) {
      for (const reason of all)
        doubts.add(`If it is included, the API server may refuse ${code(resource.path)}: ${reason}`);
      return [];
    }
    const origin = graph.definitionOf(resource)?.origin;
    // A catalogue may differ from the operator, so what only it refuses fails no rendering.
    const catalog = origin?.source === "catalog" ? origin.name : undefined;
    const reasons = catalog ? refusalsWithoutSchema(resource, marked).map(refusalText) : all;
    for (const reason of all.filter((each) => !reasons.includes(each)))
      doubts.add(`By the catalogue ${catalog}, the API server would refuse ${code(resource.path)}: ${reason}`);
    return reasons.length > 0 ? { id: resource.path, reason: reasons.join(" ") } : [];
  });
  return {
    objects,
    ...(defined.size > 0 && { defined }),
    ...rest,
    refused,
    ...(placeholders && { undecided }),
    status: status instanceof Halt ? {} : status,
    notes: [...notes, ...doubts],
  };
}

const UNREAD = "Observed, but read by no resource";

function listing(lead: string, names: Iterable<string>): string[] {
  const quoted = Array.from(names, code);
  return quoted.length > 0 ? [`${lead}: ${series(quoted)}.`] : [];
}

function notesOn(graph: TypedGraph, instance: object, run: Run, unread: readonly string[]): string[] {
  const unjudged = [...run.outcomes].flatMap(([{ path, readyWhen }, outcome]) =>
    readyWhen.length > 0 && !(outcome instanceof Halt) && outcome.members.some(({ observed }) => !observed) ? path : [],
  );
  const homeless = graph.source.namespaced && !metadataOf(instance).namespace;
  return [
    ...(homeless
      ? [`The ${graph.source.grammar.words.reconciled} names no namespace, so it is put in ${code(DEFAULT_NAMESPACE)}.`]
      : []),
    ...listing("Taken to be namespaced, for lack of a schema", run.guessedKinds),
    ...listing("Not observed, so taken to become ready", unjudged),
    ...listing(UNREAD, unread),
    ...listing("kro drops every label of an object if one is not a string, as in", run.lostLabels),
    ...(graph.source.emitted ? unknownsOf(graph, run) : []),
  ];
}

/** What is not known of a composition's RGD, unless a resource that waits for it says so already. */
function unknownsOf({ source }: TypedGraph, run: Run): string[] {
  const shown = [...run.outcomes].flatMap(([{ expressions }, outcome]) => (outcome instanceof Halt ? [] : expressions));
  const inStatus = source.fields.flatMap(({ position, expressions }) => (position === "status" ? expressions : []));
  const reasons = new Set([...shown, ...inStatus].flatMap(({ text }) => unknownsIn(source, text)));
  return [...source.gaps, ...Array.from(reasons, (why) => `${capitalised(why)}.`)];
}
