import { type Expr, walk } from "../cel/ast";
import type { Checked } from "../cel/checked";
import { check } from "../cel/checker";
import type { Environment } from "../cel/environment";
import { parse } from "../cel/parser";
import { listOf, type Type, UNKNOWN } from "../cel/types";
import { bindingOf, namesInScope } from "../kro/model/scope";
import type { TypedGraph } from "../kro/model/typed-graph";
import { TypedRgd } from "../kro/model/typed-rgd";
import { stampedGraphs } from "../kro/model/typed-standalone";
import { findInterpolations } from "../kro/read/interpolation";
import { Field } from "../kro/read/node";
import type { Declaration } from "../kro/read/simpleschema/build";
import type { Marker } from "../kro/read/simpleschema/syntax";
import { celType } from "../kube/schema/cel-types";
import type { Schema } from "../kube/schema/schema";
import { validationEnvironment } from "../kube/validation/cel-rules";
import { memoized } from "../text/memo";
import { emptyAt, type Range, touches } from "../text/range";
import { sourceRange, valueOffset } from "../yaml/offsets";
import { isText, type Text } from "../yaml/tree";
import type { Slot } from "./slot";
import { isDeclaration, nodeAtPath, type Site, siteAt, startsWith } from "./subject";

/** The names and functions that CEL may use in one place. */
export interface CelScope {
  readonly graph: TypedGraph;
  readonly environment: Environment;
  /** Absent in a `validation` rule. */
  readonly field?: Field;
  names(): readonly string[];
  variable(name: string): Type | undefined;
}

export interface Cel {
  readonly scope: CelScope;
  readonly text: string;
  readonly root: Expr;
  readonly checked: Checked;
}

/** CEL that stands in a YAML string: an expression, or a `validation` rule. */
export interface Embedded extends Cel {
  readonly scalar: Text;
  /** Where `text` begins in the string's value. */
  readonly start: number;
}

function fieldScope(graph: TypedGraph, field: Field): CelScope {
  return {
    graph,
    field,
    environment: graph.environment,
    names: () => namesInScope(field, graph),
    variable(name) {
      const type = graph.variable(name, field);
      const binding = bindingOf(name, field, graph);
      if (type?.kind !== "unknown" || binding?.kind !== "resource") return type;
      // Rules distrust a resource with a syntax error in it, but that is just what one being typed looks like.
      const object = graph.objectType(binding.resource, binding.resource.path);
      return binding.resource.collection ? listOf(object) : object;
    },
  };
}

function ruleScope(graph: TypedGraph, schema: Schema): CelScope {
  const names = ["self", "oldSelf"];
  const self = celType(schema, "self", "api-server") ?? UNKNOWN;
  const variable = (name: string) => (names.includes(name) ? self : undefined);
  return { graph, environment: validationEnvironment(), names: () => names, variable };
}

export function readCel(scope: CelScope, text: string): Cel {
  const { root } = parse(text);
  return { scope, text, root, checked: check(root, scope.environment, scope.variable) };
}

/** A rule's escaped quotes, blanked so that every offset stays. */
const unescaped = (rule: string): string => rule.replaceAll('\\"', ' "');

function ruleIn(graph: TypedGraph, schema: Schema, scalar: Text, { value }: Marker): Embedded {
  const margin = scalar.value[value.start] === '"' ? 1 : 0;
  const start = value.start + margin;
  return {
    ...readCel(ruleScope(graph, schema), unescaped(scalar.value.slice(start, value.end - margin))),
    scalar,
    start,
  };
}

/** The fields and types of an RGD's schema. A Graph has none. */
export const declarationsIn = (graph: TypedGraph): Declaration[] =>
  graph instanceof TypedRgd ? [...graph.simpleSchema.declarations.values()] : [];

export const embeddedIn = memoized((graph: TypedGraph): Embedded[] => {
  const expressions = graph.expressions.map((expression): Embedded => {
    const { field, text, parsed, outer } = expression;
    const scope = fieldScope(graph, field);
    return {
      scope,
      text,
      root: parsed.root,
      checked: graph.checked(expression),
      scalar: field.scalar,
      start: outer.start + 2,
    };
  });
  const rules = declarationsIn(graph).flatMap(({ entry: { value }, syntax, schema }) =>
    (syntax?.markers ?? []).flatMap((marker) =>
      marker.key.text === "validation" && isText(value) ? ruleIn(graph, schema, value, marker) : [],
    ),
  );
  return [...expressions, ...rules];
});

export const inValue = (cel: Embedded, { start, end }: Range): Range => ({
  start: cel.start + start,
  end: cel.start + end,
});

export const inSource = (cel: Embedded, part: Range): Range => sourceRange(cel.scalar, inValue(cel, part));

/** The range of the name that a node has, if it has one. */
export function nameRange(node: Expr): Range | undefined {
  if (node.kind === "ident") return node;
  return node.kind === "select" ? node.field : node.kind === "call" ? node.name : undefined;
}

/** The node whose name is at an offset of the CEL text. */
export function namedAt(root: Expr, offset: number): Expr | undefined {
  let found: Expr | undefined;
  walk(root, (node) => {
    const name = nameRange(node);
    if (name && name.start < name.end && touches(name, emptyAt(offset))) found = node;
  });
  return found;
}

/** The variable, field or function that is named at an offset of the file. */
export function celNameAt(graph: TypedGraph, offset: number): { cel: Embedded; node: Expr; range: Range } | undefined {
  for (const cel of embeddedIn(graph)) {
    if (!touches(cel.scalar, emptyAt(offset))) continue;
    const node = namedAt(cel.root, valueOffset(cel.scalar, offset) - cel.start);
    const range = node && inSource(cel, nameRange(node) ?? node);
    if (node && range && touches(range, emptyAt(offset))) return { cel, node, range };
  }
  for (const [{ node }, stamped] of stampedGraphs(graph)) {
    if (touches(node, emptyAt(offset))) return celNameAt(stamped.fullyTyped, offset);
  }
  return undefined;
}

/** The CEL that is open at the cursor, up to the cursor. What follows cannot change what may be written there. */
export function celBefore(graph: TypedGraph, slot: Slot): { scope: CelScope; text: string } | undefined {
  if (isDeclaration(slot.path)) return ruleBefore(graph, slot);
  const sites: Site[] = [];
  for (let site: Site | undefined = siteAt(graph, slot.path); site; site = site.outer) sites.unshift(site);
  const { unclosed } = findInterpolations(slot.typed, graph.source.grammar.quotes);
  // Each further `${` defers the expression to the next Graph that is stamped out.
  const depth = Math.min(unclosed.length, sites.length) - 1;
  const [site, open] = [sites[depth], unclosed[depth] ?? 0];
  const field = site && fieldAt(site);
  return field && { scope: fieldScope(site.graph, field), text: slot.typed.slice(open + 2) };
}

function ruleBefore(graph: TypedGraph, { typed, path }: Slot): { scope: CelScope; text: string } | undefined {
  const rule = /\svalidation="((?:[^"\\]|\\.)*)$/s.exec(typed)?.[1];
  const node = nodeAtPath(graph.source.node, path);
  const declaration = declarationsIn(graph).find(({ entry }) => entry.value === node);
  return rule === undefined ? undefined : { scope: ruleScope(graph, declaration?.schema ?? {}), text: unescaped(rule) };
}

const MODIFIERS = ["includeWhen", "readyWhen", "forEach"] as const;

/** Only a field's place decides its scope, so an empty one stands in for a string that may not have parsed. */
function fieldAt({ path, resource, rest: [key, ...rest] }: Site): Field | undefined {
  const empty: Text = { kind: "scalar", style: "plain", value: "", source: "", parent: undefined, ...emptyAt(0) };
  if (startsWith(path, "spec", "schema", "status")) return new Field(empty, "status", path.slice(3));
  const position = resource?.grammar.bodies.has(String(key)) ? "template" : MODIFIERS.find((each) => each === key);
  return position && key !== "graph" ? new Field(empty, position, rest, resource) : undefined;
}
