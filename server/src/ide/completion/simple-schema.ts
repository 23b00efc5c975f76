import type { TypedRgd } from "../../kro/model/typed-rgd";
import { BUILT_IN_TYPES } from "../../kro/read/simpleschema/build";
import { MARKERS } from "../../kro/read/simpleschema/markers";
import { type FieldSyntax, parseField } from "../../kro/read/simpleschema/syntax";
import type { Schema } from "../../kube/schema/schema";
import { asText } from "../../yaml/tree";
import { describeSchema } from "../describe";
import { prose } from "../markdown";
import type { Slot } from "../slot";
import { nodeAtPath } from "../subject";
import { type Completion, type Offered, runAtEnd } from "./item";

const REPEATABLE = ["validation", "listMapKey"];
const QUOTED = ["description", "enum", "pattern", "validation"];

/** Completes `TYPE | marker=value`. */
export function completeDeclaration(rgd: TypedRgd, { typed, path }: Slot): Offered | undefined {
  const replaces = runAtEnd(typed, /\w/);
  const before = typed.slice(0, typed.length - replaces);
  if (/^\s*(\[\]|map\[string\])*$/.test(before)) return { replaces, items: types(rgd, path[2] === "types" && path[3]) };
  const { faults } = parseField(before);
  if (!before.includes("|") || faults.some(({ fault }) => fault === "unclosed-quote" || fault === "unbalanced")) {
    return undefined;
  }
  const syntax = parseField(asText(nodeAtPath(rgd.source.node, path))?.value ?? typed);
  const key = /[\s|](\w+)=$/.exec(before.slice(-40))?.[1];
  if (key) return { replaces, items: values(rgd, key, syntax).map((label) => ({ label, kind: "value" })) };
  if (!/[\s|]$/.test(before)) return undefined;
  const others = syntax.markers.filter((marker) => marker.key.start !== before.length);
  return { replaces, items: markers(rgd, { ...syntax, markers: others }) };
}

/** A custom type cannot hold itself, so the one that is being `declared` is left out. */
function types(rgd: TypedRgd, declared: unknown): Completion[] {
  const custom = [...rgd.simpleSchema.types].filter(([name]) => name !== declared && !BUILT_IN_TYPES.has(name));
  return [
    ...[...BUILT_IN_TYPES.keys()]
      .filter((name) => name !== "float" || rgd.release.float)
      .map((label): Completion => ({ label, kind: "type" })),
    ...custom.map(([label, { schema }]): Completion => {
      return { label, kind: "type", detail: "custom type", documentation: () => describeSchema(schema) };
    }),
    { label: "[]", kind: "type", detail: "a list", next: "completion" },
    { label: "map[string]", kind: "type", detail: "a map", next: "completion" },
  ];
}

function elementOf({ simpleSchema }: TypedRgd, { type }: FieldSyntax): Schema | undefined {
  return type && (BUILT_IN_TYPES.get(type.name.text) ?? simpleSchema.types.get(type.name.text)?.schema);
}

function openApiType(rgd: TypedRgd, syntax: FieldSyntax): string | undefined {
  const [wrapper] = syntax.type?.wrappers ?? [];
  return wrapper ? { list: "array", map: "object" }[wrapper] : elementOf(rgd, syntax)?.type;
}

function markers(rgd: TypedRgd, syntax: FieldSyntax): Completion[] {
  const type = openApiType(rgd, syntax);
  const used = syntax.markers.map(({ key }) => key.text).filter((name) => !REPEATABLE.includes(name));
  return [...MARKERS].flatMap(([name, { doc, on }]): Completion[] => {
    // kro lets a bound stand on any type, where it does nothing.
    const fitting = name === "minimum" || name === "maximum" ? ["integer", "number"] : on;
    if (used.includes(name) || rgd.release.absentMarkers.includes(name)) return [];
    if (type && fitting && !fitting.includes(type)) return [];
    return [
      {
        label: name,
        kind: "key",
        documentation: () => prose(doc),
        text: `${name}=`,
        snippet: QUOTED.includes(name) ? `${name}="$1"` : undefined,
        next: values(rgd, name, syntax).length > 0 ? "completion" : undefined,
      },
    ];
  });
}

function values(rgd: TypedRgd, marker: string, syntax: FieldSyntax): readonly string[] {
  if (marker === "listMapKey") return Object.keys(elementOf(rgd, syntax)?.properties ?? {});
  if (marker !== "default") return MARKERS.get(marker)?.values ?? [];
  if (openApiType(rgd, syntax) === "boolean") return ["true", "false"];
  const allowed = syntax.markers.find(({ key }) => key.text === "enum")?.value.text.split(",") ?? [];
  return allowed.map((value) => value.trim()).filter((value) => /^[\w.-]+$/.test(value));
}
