import type ts from "typescript";
import { isLoop, varies } from "../lowering/control-flow/conditions";
import { refsBehind } from "../values/derived";
import { isUnderOpaqueTest } from "../values/frame";
import type { Condition, Entry, Resource } from "../values/types";
import { isRef, stringOf } from "../values/values";
import { type Context, interpolated, lineOf, unknownDraft } from "./context";
import { callbackOf, copied, copiedTest, testOf } from "./copied";
import { type Draft, joined, type MapDraft, mapDraft, opened, type Piece, stringDraft } from "./draft";
import { pathOf } from "./references";
import { stringOfValue } from "./strings";
import { headOf, templateOf } from "./template";
import type { Writing } from "./values";
import { write } from "./write";

/** The entries of `spec.resources`. */
export function resourcesOf(context: Context, budget: Writing["budget"]): Draft[] {
  const byId = new Map<string, Resource[]>();
  for (const resource of context.rendering.resources.filter(({ role }) => role !== "hoisted")) {
    const id = context.ids.get(resource) ?? "";
    byId.set(id, [...(byId.get(id) ?? []), resource]);
  }
  const entryFor = (resource: Resource, doubted = false) =>
    entryOf(resource, { ...context, resource, run: resource.run, unplaced: [], budget }, doubted);
  return [...byId.values()].flatMap((namesakes) => {
    const [first, second] = namesakes;
    if (!first || !second) return first ? entryFor(first) : [];
    // Each branch of a choice may make the same id, and which one is kept is not known.
    const conditionsOf = ({ conditions }: Resource) => conditions.filter(({ category }) => category !== "constant");
    const [own, other] = [conditionsOf(first), conditionsOf(second)];
    const isInside = (some: Condition[], all: Condition[]) => some.every((each) => all.includes(each));
    const areBothMade = [...own, ...other].every(({ taken }) => taken) || isInside(own, other) || isInside(other, own);
    if (!areBothMade || isUnderOpaqueTest(first) || isUnderOpaqueTest(second)) return entryFor(second, true);
    // Making one resource twice, as a shared helper does, loses nothing.
    const entries = [entryFor(first), entryFor(second)];
    const [text, again] = entries.map((entry) => write([entry]).text.replace(/__unknown\d+/g, ""));
    return text === again ? entries.slice(1) : entries;
  });
}

function entryOf(resource: Resource, writing: Writing, doubted: boolean): MapDraft {
  const { role, node, conditions, faults, idNode, escaped } = resource;
  const head = headOf(resource);
  const id = stringDraft(writing.ids.get(resource) ?? "", idNode ?? (resource.id ? head : undefined));
  if (isUnderOpaqueTest(resource) || doubted) {
    const unknown = unknownDraft(node, writing, `whether and how TypeKro makes it at ${lineOf(node)} is not known`);
    return mapDraft(head, {
      id,
      includeWhen: { node: undefined, items: [unknown] },
      template: opened(mapDraft(undefined), [unknown]),
    });
  }
  const list = (items: Draft[]) => (items.length > 0 ? { node: head, items } : undefined);
  const expression = (pieces: Piece[] | undefined, source: ts.Node): Draft =>
    pieces ? { node: source, pieces } : unknownDraft(source, writing);
  const isLowered = (condition: Condition) => faults.length === 0 && varies(condition);
  const tests = conditions.filter((each) => each.category !== "constant" && !(isLoop(each) && isLowered(each)));
  const includeWhen = [
    ...resource.includeWhen.map((entry) => expression(givenCel(entry, writing), entry.node)),
    ...tests.map((each) => expression(isLowered(each) ? conditionOf(each, writing) : undefined, each.test)),
    ...(escaped
      ? [unknownDraft(node, writing, `code that was not followed may set a condition at ${lineOf(node)}`)]
      : []),
  ];
  const loops = conditions.filter((each) => isLoop(each) && isLowered(each));
  const forEach = loops.map((each) =>
    mapDraft(each.test, { [each.iterator ?? "item"]: expression(listOf(each, writing), each.test) }),
  );
  const readyWhen = resource.readyWhen.map((entry) => {
    const pieces = readinessOf(entry, loops.length > 0 ? "each" : (writing.ids.get(resource) ?? ""), writing);
    return expression(pieces, entry.node);
  });
  return mapDraft(head, {
    id: resource.lacksId ? undefined : id,
    forEach: list(forEach),
    includeWhen: list(includeWhen),
    readyWhen: role === "external" ? undefined : list(readyWhen),
    [role === "external" ? "externalRef" : "template"]: templateOf(resource, writing),
  });
}

/** The argument of `withIncludeWhen` or `withReadyWhen`, where a reference gets no `omit()`. */
function givenCel(entry: Entry, context: Context): Piece[] | undefined {
  const { value } = entry;
  if (isRef(value) && !value.faults && !value.from?.length) return joined("${", pathOf(value, context), "}");
  return value.kind === "cel" || stringOf(value) !== undefined ? stringOfValue(entry, context) : undefined;
}

function conditionOf({ test, value, holds }: Condition, context: Context): Piece[] | undefined {
  const written = copiedTest(test, { context, into: "condition", refs: refsBehind(value) });
  // A nested composition's test reads what its caller passed.
  const pieces = written ?? (isRef(value) && !value.from?.length && !value.faults ? testOf(value, context) : undefined);
  return holds ? joined("${", pieces, "}") : joined("${!(", pieces, ")}");
}

const listOf = ({ test, value }: Condition, context: Context): Piece[] | undefined =>
  joined("${", copied(test, { context, into: "condition", refs: refsBehind(value) }), "}");

function readinessOf(entry: Entry, id: string, context: Context): Piece[] | undefined {
  if (entry.value.kind !== "function") return givenCel(entry, context);
  const [parameter, body] = callbackOf(entry.value.node);
  const names = new Map([[parameter ?? "", id]]);
  const pieces = body && !context.run?.outer && copied(body, { context, into: "readyWhen", refs: [], names });
  return pieces ? interpolated(pieces) : undefined;
}
