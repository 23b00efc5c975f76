import { type Expr, walk } from "../cel/ast";
import type { Checked } from "../cel/checked";
import { check } from "../cel/checker";
import type { Environment } from "../cel/environment";
import { parse } from "../cel/parser";
import { listOf, type Type, UNKNOWN } from "../cel/types";
import { bindingOf, namesInScope } from "../kro/model/scope";
import type { TypedRgd } from "../kro/model/typed-rgd";
import { findInterpolations } from "../kro/read/interpolation";
import { Field, type Position } from "../kro/read/node";
import type { Marker } from "../kro/read/simpleschema/syntax";
import { celType } from "../kube/schema/cel-types";
import type { Schema } from "../kube/schema/schema";
import { validationEnvironment } from "../kube/validation/cel-rules";
import { memoized } from "../text/memo";
import { emptyAt, type Range, touches } from "../text/range";
import { sourceRange, valueOffset } from "../yaml/offsets";
import { isText, type Text } from "../yaml/tree";
import type { Slot } from "./slot";
import { isDeclaration, nodeAtPath, resourceAt, startsWith } from "./subject";

/** The names and functions that CEL may use in one place. */
export interface CelScope {
  readonly rgd: TypedRgd;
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

function fieldScope(rgd: TypedRgd, field: Field): CelScope {
  return {
    rgd,
    field,
    environment: rgd.environment,
    names: () => namesInScope(field, rgd),
    variable(name) {
      const type = rgd.variable(name, field);
      const binding = bindingOf(name, field, rgd);
      if (type?.kind !== "unknown" || binding?.kind !== "resource") return type;
      // Rules distrust a resource with a syntax error in it, but that is just what one being typed looks like.
      const object = rgd.objectType(binding.resource, name);
      return binding.resource.collection ? listOf(object) : object;
    },
  };
}

function ruleScope(rgd: TypedRgd, schema: Schema): CelScope {
  const names = ["self", "oldSelf"];
  const self = celType(schema, "self", "api-server") ?? UNKNOWN;
  const variable = (name: string) => (names.includes(name) ? self : undefined);
  return { rgd, environment: validationEnvironment(), names: () => names, variable };
}

export function readCel(scope: CelScope, text: string): Cel {
  const { root } = parse(text);
  return { scope, text, root, checked: check(root, scope.environment, scope.variable) };
}

/** A rule's escaped quotes, blanked so that every offset stays. */
const unescaped = (rule: string): string => rule.replaceAll('\\"', ' "');

function ruleIn(rgd: TypedRgd, schema: Schema, scalar: Text, { value }: Marker): Embedded {
  const margin = scalar.value[value.start] === '"' ? 1 : 0;
  const start = value.start + margin;
  return {
    ...readCel(ruleScope(rgd, schema), unescaped(scalar.value.slice(start, value.end - margin))),
    scalar,
    start,
  };
}

export const embeddedIn = memoized((rgd: TypedRgd): Embedded[] => {
  const expressions = rgd.expressions.map((expression): Embedded => {
    const { field, text, parsed, outer } = expression;
    const scope = fieldScope(rgd, field);
    return {
      scope,
      text,
      root: parsed.root,
      checked: rgd.checked(expression),
      scalar: field.scalar,
      start: outer.start + 2,
    };
  });
  const rules = [...rgd.simpleSchema.declarations.values()].flatMap(({ entry: { value }, syntax, schema }) =>
    (syntax?.markers ?? []).flatMap((marker) =>
      marker.key.text === "validation" && isText(value) ? ruleIn(rgd, schema, value, marker) : [],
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
export function celNameAt(rgd: TypedRgd, offset: number): { cel: Embedded; node: Expr; range: Range } | undefined {
  for (const cel of embeddedIn(rgd)) {
    if (!touches(cel.scalar, emptyAt(offset))) continue;
    const node = namedAt(cel.root, valueOffset(cel.scalar, offset) - cel.start);
    const range = node && inSource(cel, nameRange(node) ?? node);
    if (node && range && touches(range, emptyAt(offset))) return { cel, node, range };
  }
  return undefined;
}

/** The CEL that is open at the cursor, up to the cursor. What follows cannot change what may be written there. */
export function celBefore(rgd: TypedRgd, slot: Slot): { scope: CelScope; text: string } | undefined {
  if (isDeclaration(slot.path)) return ruleBefore(rgd, slot);
  const [open] = findInterpolations(slot.typed).unclosed;
  const field = open === undefined ? undefined : fieldAt(rgd, slot);
  return field && { scope: fieldScope(rgd, field), text: slot.typed.slice((open ?? 0) + 2) };
}

function ruleBefore(rgd: TypedRgd, { typed, path }: Slot): { scope: CelScope; text: string } | undefined {
  const rule = /\svalidation="((?:[^"\\]|\\.)*)$/s.exec(typed)?.[1];
  const node = nodeAtPath(rgd.source.node, path);
  const declaration = [...rgd.simpleSchema.declarations.values()].find(({ entry }) => entry.value === node);
  return rule === undefined ? undefined : { scope: ruleScope(rgd, declaration?.schema ?? {}), text: unescaped(rule) };
}

const POSITIONS = new Map<unknown, Position>([
  ["template", "template"],
  ["externalRef", "template"],
  ["includeWhen", "includeWhen"],
  ["readyWhen", "readyWhen"],
  ["forEach", "forEach"],
]);

/** Only a field's place decides its scope, so an empty one stands in for a string that may not have parsed. */
function fieldAt(rgd: TypedRgd, { path }: Slot): Field | undefined {
  const empty: Text = { kind: "scalar", style: "plain", value: "", source: "", parent: undefined, ...emptyAt(0) };
  if (startsWith(path, "spec", "schema", "status")) return new Field(empty, "status", path.slice(3));
  const [resource, position] = [resourceAt(rgd, path), POSITIONS.get(path[3])];
  return resource && position && new Field(empty, position, path.slice(4), resource);
}
