import ts from "typescript";
import { UNKNOWN_TYPE } from "../../kro/read/emitted";
import { isFallbackWritten } from "../lowering/output/fallbacks";
import { ADDED_SPEC_FIELD } from "../lowering/versions";
import { piecesOf, templateValues } from "../values/paths";
import { type Field, fieldShape, type Shape } from "../values/shape";
import { operatorOf } from "../values/syntax";
import type { Primitive, Ref, Rendering } from "../values/types";
import { isRef } from "../values/values";
import { type Draft, type MapDraft, mapDraft, opened, stringDraft } from "./draft";
import { fallbackOf } from "./references";

/** TypeKro searches the function's text for `spec.x ?? literal`. */
function isPlainNullish({ fallback }: Ref): boolean {
  const node = fallback?.node;
  const isLiteral = (right: ts.Node) => ts.isLiteralExpression(right) || /^(true|false)$/.test(right.getText());
  return !!node && ts.isBinaryExpression(node) && operatorOf(node) === "??" && isLiteral(node.right);
}

/** TypeKro guesses a field's default from the fallbacks that it meets, those inside its factories too. */
export function defaultsOf({ resources, spec }: Rendering): Map<string, Primitive> {
  const defaults = new Map<string, Primitive>();
  for (const resource of resources.filter(({ role }) => role !== "hoisted")) {
    for (const { value, path } of templateValues(resource)) {
      for (const ref of piecesOf(value).filter(isRef)) {
        const given = isFallbackWritten(ref, resource.run) && !isPlainNullish(ref) ? undefined : fallbackOf(ref);
        const added = ref === value && !ref.fallback ? resource.additions?.[path.join(".")] : undefined;
        const fallback = given ?? (typeof added === "number" ? added : undefined);
        const field = ref.path.join(".");
        const isOptional = ref.optional || (ref.path.length === 1 && fieldShape(spec, field)?.hasDefault);
        if (!ref.resource && isOptional && fallback !== undefined && !defaults.has(field))
          defaults.set(field, fallback);
      }
    }
  }
  return defaults;
}

/** The markers for an arktype definition's inclusive bounds. */
function bounds(definition: string, [least, most]: readonly [string, string], isWhole: boolean): string[] {
  const [, before, low] = /^\s*(-?[\d.]+)\s*(<=?)/.exec(definition) ?? [];
  const [, operator, after] = /([<>]=?)\s*(-?[\d.]+)\s*$/.exec(definition) ?? [];
  const marker = (name: string, limit: string | undefined, sign: string | undefined, step: number) => {
    const isInclusive = sign?.endsWith("=");
    return limit && (isInclusive || isWhole) ? [`${name}=${Number(limit) + (isInclusive ? 0 : step)}`] : [];
  };
  const isUpper = operator?.startsWith("<");
  return [...marker(least, before, low, 1), ...marker(isUpper ? most : least, after, operator, isUpper ? -1 : 1)];
}

const LITERAL = /"([^"]*)"|'([^']*)'/g;

function choicesOf(shape: Shape, definition: string): readonly string[] {
  if (shape.kind !== "string" || /[^\s|]/.test(definition.replace(LITERAL, ""))) return [];
  return shape.choices ?? Array.from(definition.matchAll(LITERAL), (match) => match[1] ?? match[2] ?? "");
}

const ELEMENT = /^(?:\((.*)\)|(.*))\[\]$|^Record<\s*string\s*,(.*)>$/s;

function markersOf(shape: Shape, written = ""): string[] {
  const [{ kind }, definition] = [shape, written.replace(/\s=\s.*|\?$/s, "")];
  if (kind === "list" && /\[\]\s*[<>]/.test(definition)) return bounds(definition, ["minItems", "maxItems"], true);
  // TypeKro puts the markers of the items on the list or map, where kro refuses them.
  if ("element" in shape) return markersOf(shape.element, ELEMENT.exec(definition)?.slice(1).find(Boolean));
  const choices = choicesOf(shape, definition);
  if (choices.length > 0) return [`enum=${JSON.stringify(choices.toSorted().join(","))}`];
  if (kind === "string") return bounds(definition, ["minLength", "maxLength"], true);
  return kind === "integer" || kind === "number" ? bounds(definition, ["minimum", "maximum"], false) : [];
}

function typeOf(shape: Shape): string | undefined {
  if (shape.rendered) return shape.rendered.type;
  if (shape.kind === "list" || shape.kind === "map") {
    const element = typeOf(shape.element);
    if (shape.kind === "map") return element ? `map[string]${element}` : "object";
    return element && `[]${element}`;
  }
  return shape.kind === "unknown" ? undefined : shape.kind === "number" ? "float" : shape.kind;
}

function fieldDraft({ shape, source }: Field, path: string, defaults: ReadonlyMap<string, Primitive>): Draft {
  if (shape.kind === "object" && (shape.fields.size > 0 || shape.open))
    return fieldsDraft(shape, source?.node, defaults, `${path}.`);
  const type = typeOf(shape);
  if (!type) return stringDraft(UNKNOWN_TYPE, undefined);
  const fallback = defaults.has(path) ? [`default=${JSON.stringify(defaults.get(path))}`] : [];
  const markers = [...markersOf(shape, source?.definition), ...fallback];
  const separator = type.includes("|") ? " " : " | ";
  return stringDraft(markers.length > 0 ? type + separator + markers.join(" ") : type, source?.node);
}

function fieldsDraft(
  shape: Shape,
  node: ts.Node | undefined,
  defaults: ReadonlyMap<string, Primitive>,
  prefix = "",
): MapDraft {
  const map = mapDraft(node);
  for (const [name, field] of shape.kind === "object" ? shape.fields : [])
    map.entries.set(name, { key: field.source?.key, value: fieldDraft(field, prefix + name, defaults) });
  return shape.kind === "object" && !shape.open ? map : opened(map);
}

/** `spec.schema.spec`. TypeKro marks no field as required. */
export function specOf(
  shape: Shape,
  name: string | undefined,
  node: ts.Node,
  defaults: ReadonlyMap<string, Primitive>,
): Draft {
  const spec = fieldsDraft(shape, node, defaults);
  const add = (key: string, type: string) => spec.entries.set(key, { value: stringDraft(type, undefined) });
  const isKnown = name && shape.kind === "object" && !shape.open;
  if (!spec.entries.has("name")) add("name", isKnown ? `string | default=${JSON.stringify(name)}` : UNKNOWN_TYPE);
  add(ADDED_SPEC_FIELD, "map[string]map[string]string");
  return spec;
}
