import ts from "typescript";
import { advice, code, nearest } from "../../../text/words";
import { declareFix } from "../../fixes/declare";
import { changeToFix, escapeFix } from "../../fixes/rewrites";
import { fieldShape } from "../../values/shape";
import { bare, isNamed, keyText, syntaxOf } from "../../values/syntax";
import type { Fault, Rendering, Resource } from "../../values/types";
import { fieldOf, stringOf } from "../../values/values";
import { ADDED_SPEC_FIELD, camelCase, guessedId } from "../versions";
import type { CelText, Chain, Token } from "./cel-text";

/** Where an expression stands: in a resource's template or, without one, in the status. */
export interface CelPosition {
  readonly rendering: Rendering;
  readonly resource?: Resource;
}

/** The resource that a name in CEL text means. In the status, TypeKro also takes a variable's name, or a near match. */
export function resourceNamed(name: string, { rendering, resource }: CelPosition): Resource | undefined {
  const { resources, aliases } = rendering;
  const exact = resources.find(({ id }) => id === name);
  if (exact || resource || name === "schema") return exact;
  const owned = resources.filter(({ role }) => role !== "hoisted");
  const guess = guessedId(name, [...new Set(resources.flatMap(({ id }) => id ?? []))]);
  const near = resources.find(({ id }) => id && id === guess);
  const held = aliases.get(name);
  if (held && !isUnseenVariable(name, held, rendering)) return held;
  return near ?? (owned.length === 1 ? owned[0] : undefined);
}

/** TypeKro learns a variable's resource only from `name = call({ id: 'literal' })` in the composition's own text. */
function isUnseenVariable(name: string, { id, run }: Resource, { open, nested }: Rendering): boolean {
  const { build, buildStatus } = run?.composition ?? {};
  if (!id || open || nested.length > 0 || buildStatus || build?.kind !== "function") return false;
  const isId = (each: ts.Node) =>
    ts.isPropertyAssignment(each) && keyText(each.name) === "id" && ts.isStringLiteralLike(bare(each.initializer));
  return !syntaxOf(build)
    .filter(ts.isVariableDeclaration)
    .some((each) => {
      const call = isNamed(each.name, name) && each.initializer && bare(each.initializer);
      const config = call && ts.isCallExpression(call) && call.arguments[0] && bare(call.arguments[0]);
      return config && ts.isObjectLiteralExpression(config) && config.properties.some(isId);
    });
}

function mayBeBound(name: string, position: CelPosition): boolean {
  const { rendering, resource } = position;
  const nestedPrefixes = rendering.nested.map(({ composition }) =>
    camelCase(stringOf(fieldOf(composition.definition, "name")) ?? ""),
  );
  return (
    resourceNamed(name, position) !== undefined ||
    nestedPrefixes.some((prefix) => name.startsWith(prefix)) ||
    (resource
      ? resource.conditions.some(({ iterator }) => iterator === name)
      : rendering.aliases.has(name) && !rendering.aliases.get(name))
  );
}

// What a shell may expand: a name in capitals or a position, or any name with a default or a pattern after it.
const SHELL = /^\$\{(?:[#!]?(?:[A-Z_][A-Z\d_]*|[@*])|[#!]?\w+(?::?[-=+?]|[#%/^,:]|\[[@*]\])\S.*)\}$/s;

export function nameFaults(celText: CelText, position: CelPosition): Fault[] {
  const { interpolation, chains } = celText;
  const unbound = (chains ?? []).filter(([{ text }]) => text !== "schema" && !mayBeBound(text, position));
  if (interpolation && (!chains || unbound.length > 0)) {
    const isBare = celText.root.kind === "ident" && !specFields(position).includes(celText.root.name);
    if (SHELL.test(interpolation.text) || (isBare && !position.rendering.open)) return [unescaped(interpolation)];
  }
  // A nested composition's `schema` is its own.
  const ofSpec = position.resource?.run?.outer
    ? []
    : (chains ?? []).flatMap((chain) => unknownField(chain, celText, position) ?? []);
  return [...ofSpec, ...unbound.flatMap(([head]) => unknownName(head, position) ?? [])];
}

/** `.dependsOn('id')` with an id that no resource has. */
export function unknownDependencies({ dependsOn, run }: Resource, { resources, open, nested }: Rendering): Fault[] {
  if (dependsOn.length === 0 || open || run?.outer || nested.length > 0) return [];
  const ids = resources.flatMap(({ id }) => id ?? []);
  return dependsOn.flatMap(({ value, node }): Fault[] => {
    const name = value.via ? undefined : stringOf(value);
    if (name === undefined || ids.includes(name)) return [];
    const effect = `There is no resource ${code(name)}, so rendering throws.${advice(nearest(name, ids), ids, "ids")}`;
    const range = ts.isStringLiteral(node) ? { start: node.getStart() + 1, end: node.end - 1 } : undefined;
    return [
      { kind: "unknown-name", node, range, effect, refs: [], fixes: () => changeToFix(range, nearest(name, ids)) },
    ];
  });
}

const specFields = ({ rendering: { spec } }: CelPosition): string[] =>
  spec.kind === "object" ? [...spec.fields.keys()] : [];

function unescaped({ text, node, range }: Token): Fault {
  const effect = `kro reads ${code(text)} as an expression of its own, and refuses the RGD.`;
  const fixes = () => escapeFix(text, node, range);
  return { kind: "unescaped-variable", node, range, effect, refs: [], fixes };
}

function unknownName(token: Token, position: CelPosition): Fault | undefined {
  const { rendering } = position;
  const { text, node, range } = token;
  const ids = rendering.resources.flatMap(({ id, role }) => (id && role !== "hoisted" ? id : []));
  const held = rendering.aliases.get(text)?.id;
  const underSchema =
    text === "spec" ? "schema.spec" : specFields(position).includes(text) ? `schema.spec.${text}` : undefined;
  if (rendering.open && !held && text !== "spec") return undefined;
  const suggestion = held ?? underSchema ?? nearest(text, ids);
  const fact = held
    ? `${code(text)} is a variable of the TypeScript, and CEL knows resources by id.`
    : `There is no resource ${code(text)}.`;
  const effect = `${fact} TypeKro passes the text on unchecked, so the RGD cannot work.${advice(suggestion, ids, "ids")}`;
  const onlyAlone = !!held && !position.resource;
  return {
    kind: "unknown-name",
    node,
    range,
    effect,
    refs: [],
    onlyAlone,
    fixes: () => changeToFix(range, suggestion),
  };
}

function unknownField(
  [head, part, ...fields]: Chain,
  { root }: CelText,
  { rendering }: CelPosition,
): Fault | undefined {
  // TypeKro adds `name` too, where the spec lacks it.
  const isAdded = fields[0]?.text === ADDED_SPEC_FIELD || (fields[0]?.text === "name" && fields.length === 1);
  if (head.text !== "schema" || part?.text !== "spec" || isAdded) return undefined;
  let shape = rendering.spec;
  for (const token of fields) {
    const field = fieldShape(shape, token.text);
    if (field) shape = field.shape;
    else {
      const names = shape.kind === "object" ? [...shape.fields.keys()] : [];
      const suggestion = nearest(token.text, names);
      const effect = `The spec declares no ${code(token.text)} here, so kro refuses the RGD.${advice(suggestion, names, "fields")}`;
      const { node, range } = token;
      const akin = names.filter((name) => name.slice(0, 4) === token.text.slice(0, 4));
      const missing = fields.slice(fields.indexOf(token)).map(({ text }) => text);
      const holder = shape;
      const fixes = () => [
        ...(suggestion ? [suggestion] : akin).flatMap((name) => changeToFix(range, name)),
        ...declareFix(holder, missing, root, node),
      ];
      return { kind: "unknown-spec-field", node, range, effect, refs: [], fixes };
    }
  }
  return undefined;
}
