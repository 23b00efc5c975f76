import { type Expr, stringConstant, ungroup } from "../../../cel/ast";
import type { Expression } from "../../read/node";
import { walkGuarded } from "../guards";
import { bindingOf } from "../scope";
import type { TypedGraph } from "../typed-graph";
import { declarationOf, defaultOf, isValidated } from "./declarations";
import { chainOf, isMethod, isPresenceTest, isStep, keyOf, macrosIn, pathOf, type Step } from "./paths";
import { awaitedBy, premisesOf, rulesOut, tooShort } from "./premises";

/** Why a list or map may lack an item. */
export interface Shortage {
  readonly cause: "default" | "fallback" | "metadata" | "selector" | "collection" | "filter" | "split";
  /** The list or map, and then what it is made from. A test of any of them may be a guard. */
  readonly sources: readonly Expr[];
  /** How many items it then has. */
  readonly size: number;
}

export interface MissingItem extends Shortage {
  readonly node: Expr;
  readonly holder: Expr;
}

type Key = string | number | undefined;

/** The reads of an item that need not be there, and that nothing guards. */
export const missingItemsIn = (graph: TypedGraph, expression: Expression): MissingItem[] =>
  unguardedItemReads(graph, expression, (holder, key) => shortageOf(graph, expression, holder, key));

/** The same for any reason why a list or map may lack a key. */
export function unguardedItemReads<Why extends Omit<Shortage, "cause">>(
  graph: TypedGraph,
  expression: Expression,
  whyLacking: (holder: Expr, key: Key) => Why | undefined,
): (Why & { readonly node: Expr; readonly holder: Expr })[] {
  const found: (Why & { node: Expr; holder: Expr })[] = [];
  walkGuarded(expression.parsed.root, macrosIn(graph, expression), (node, guard, parent) => {
    const read = itemRead(graph, expression, node, parent);
    const shortage = read && whyLacking(read.holder, read.key);
    if (!shortage) return;
    const premises = premisesOf(graph, expression, guard, awaitedBy(graph, expression.field.resource));
    if (rulesOut(premises, tooShort(shortage.sources, shortage.size, expression))) return;
    found.push({ ...shortage, node, holder: read.holder });
  });
  return found;
}

/** What a node takes an item from, if it fails without one. */
function itemRead(graph: TypedGraph, expression: Expression, node: Expr, parent: Expr | undefined) {
  const of = (holder: Expr, key?: Key) => ({ holder, key });
  if (isMethod(node, /^value$/)) {
    const inner = ungroup(node.target);
    if (isMethod(inner, /^(first|last)$/)) return of(inner.target);
    return inner.kind === "index" ? of(inner.operand, keyOf(inner)) : undefined;
  }
  if (isMethod(node, /^(min|max)$/) && node.args.length === 0) return of(node.target);
  if (!isStep(node) || (node.kind === "select" && isField(graph, expression, node))) return undefined;
  return isPresenceTest(graph, expression, node, parent) ? undefined : of(node.operand, keyOf(node));
}

function isField(graph: TypedGraph, expression: Expression, node: Step): boolean {
  const owner = graph.checked(expression).types.get(node.operand);
  return owner?.kind === "struct" && (!owner.open || !!declarationOf(graph, expression, node));
}

function shortageOf(graph: TypedGraph, expression: Expression, holder: Expr, key: Key): Shortage | undefined {
  const node = ungroup(holder);
  const own = (cause: Shortage["cause"], size = 0, ...from: Expr[]) => ({ cause, size, sources: [node, ...from] });
  const passedOn = (inner: Shortage | undefined) => inner && own(inner.cause, inner.size, ...inner.sources);
  if (isMethod(node, /^(filter|map)$/) && node.args.length === (node.name.text === "map" ? 3 : 2)) {
    return isOpenEnded(graph, expression, node.target) ? own("filter", 0, node.target) : undefined;
  }
  if (isMethod(node, /^(map|sort|sortBy|reverse|distinct)$/)) {
    return passedOn(shortageOf(graph, expression, node.target, key));
  }
  if (isMethod(node, /^split$/)) {
    const size = fewestParts(graph, expression, node.target, stringConstant(node.args[0]));
    return typeof key === "number" && key >= size ? own("split", size, node.target) : undefined;
  }
  if (isMethod(node, /^orValue$/)) {
    const [fallback] = node.args;
    const isEmpty = fallback && /^(\[\s*\]|\{\s*\})$/.test(expression.textOf(fallback));
    if (defaultOf(graph, expression, node.target) !== undefined) return shortageOf(graph, expression, node.target, key);
    return isEmpty && declarationOf(graph, expression, node.target)?.required === false ? own("fallback") : undefined;
  }
  if (node.kind === "ident") {
    const resource = resourceNamed(graph, expression, node);
    if (resource?.bySelector) return own("selector");
    const list = resource?.iterators.length === 1 ? resource.iterators[0]?.field?.whole : undefined;
    const inner = list && isFromSpec(list) && graph.isSound(list) && shortageOf(graph, list, list.parsed.root, key);
    return inner ? own("collection", inner.size, ...inner.sources) : undefined;
  }
  if (/^\$schema\(\)\/metadata\/(labels|annotations)$/.test(pathOf(node))) {
    // kro and kubectl set keys of their own on an instance.
    return typeof key === "string" && !/(kro\.run|kubernetes\.io)\//.test(key) ? own("metadata") : undefined;
  }
  const value = defaultOf(graph, expression, node);
  if (typeof value !== "object" || !value || isValidated(graph, expression, node)) return undefined;
  const size = Object.keys(value).length;
  // A default that breaks its own bounds is reported as that.
  if (size < (declarationOf(graph, expression, node)?.schema.minItems ?? 0)) return undefined;
  return (key === undefined ? size === 0 : !Object.hasOwn(value, key)) ? own("default", size) : undefined;
}

const isFromSpec = ({ text }: Expression): boolean => text.trimStart().startsWith("schema.spec.");

export function resourceNamed(graph: TypedGraph, expression: Expression, node: Expr) {
  if (node.kind !== "ident" || graph.checked(expression).bindings.has(node)) return undefined;
  const binding = bindingOf(node.name, expression.field, graph);
  return binding?.kind === "resource" ? binding.resource : undefined;
}

/** Whether someone other than the RGD's author decides what a list holds. */
function isOpenEnded(graph: TypedGraph, expression: Expression, list: Expr): boolean {
  const { root, steps } = chainOf(list);
  if (isMethod(root, /^(filter|map|sort|sortBy|orValue)$/)) return isOpenEnded(graph, expression, root.target);
  if (declarationOf(graph, expression, list)) return !isValidated(graph, expression, list);
  const resource = resourceNamed(graph, expression, root);
  if (!resource || resource.role === "def" || resource.readyWhen.length > 0) return false;
  return resource.external || (steps[0] !== undefined && keyOf(steps[0]) === "status");
}

/** Only an instance's own text is judged: what a controller writes, such as an ARN, has a form that we do not know. */
function fewestParts(graph: TypedGraph, expression: Expression, text: Expr, separator: string | undefined): number {
  if (!separator) return Number.POSITIVE_INFINITY;
  if (pathOf(text) === "$schema()/metadata/name") return 1;
  const schema = declarationOf(graph, expression, text)?.schema;
  if (!schema || schema.pattern || isValidated(graph, expression, text)) return Number.POSITIVE_INFINITY;
  const values = schema.enum ?? [schema.default ?? ""];
  return Math.min(...values.map((value) => String(value).split(separator).length));
}
