import { type Schema, UNKNOWN_SCHEMA } from "../../../kube/schema/schema";
import { copyOf } from "../../../text/copy";
import { memoized } from "../../../text/memo";
import {
  asMapping,
  type Entry,
  entriesOf,
  isNull,
  isText,
  type Mapping,
  type Node,
  type Text,
} from "../../../yaml/tree";
import type { Release } from "../../releases";
import { nodeAtOrMisspelt } from "../node";
import { MARKERS } from "./markers";
import { type FieldSyntax, type Marker, parseField, type Word } from "./syntax";

export const BUILT_IN_TYPES: ReadonlyMap<string, Schema> = new Map([
  ["string", { type: "string" }],
  ["integer", { type: "integer" }],
  ["boolean", { type: "boolean" }],
  ["float", { type: "number" }],
  ["object", { type: "object", "x-kubernetes-preserve-unknown-fields": true }],
]);

export interface WrittenMarker {
  readonly scalar: Text;
  readonly marker: Marker;
}

/** A field of `spec`, a custom type, or a field of one. */
export interface Declaration {
  readonly entry: Entry;
  /** An object of its own, so that `declarations` can lead back here. */
  readonly schema: Schema;
  readonly required: boolean;
  /** For one written as a string. */
  readonly syntax?: FieldSyntax;
  /** The markers that took effect, those of its type first. */
  readonly markers: readonly WrittenMarker[];
}

export type Problem =
  | { readonly problem: "not-a-type"; readonly entry: Entry }
  | { readonly problem: "unknown-type"; readonly scalar: Text; readonly name: Word }
  | { readonly problem: "cycle"; readonly scalar: Text; readonly name: Word; readonly through: readonly string[] }
  | ({ readonly problem: "unknown-marker" } & WrittenMarker)
  | ({ readonly problem: "misplaced-marker"; readonly on: readonly string[] } & WrittenMarker)
  | ({ readonly problem: "marker-value"; readonly reason: string; readonly schema: Schema } & WrittenMarker);

/** The OpenAPI schema that kro makes of an RGD's `spec` and `types`. A part with a mistake is left unknown. */
export class SimpleSchema {
  readonly spec: Schema;
  readonly types = new Map<string, Declaration>();
  readonly declarations = new Map<Schema, Declaration>();
  readonly problems: Problem[] = [];
  readonly memos = new Map<unknown, unknown>();
  private readonly written: Mapping | undefined;
  private readonly resolving: string[] = [];

  constructor(
    schemaNode: Mapping | undefined,
    private readonly release: Release,
  ) {
    this.written = asMapping(nodeAtOrMisspelt(schemaNode, "types"));
    for (const entry of entriesOf(this.written)) this.customType(entry);
    const spec = nodeAtOrMisspelt(schemaNode, "spec");
    const unreadable = spec ? spec.kind !== "map" && !isNull(spec) : !schemaNode || schemaNode.damaged;
    this.spec = unreadable ? UNKNOWN_SCHEMA : this.struct(spec);
  }

  /** A copy whose `spec` has only these fields. */
  narrowedTo(names: ReadonlySet<string>): SimpleSchema {
    const { properties = {}, required } = this.spec;
    const kept = Object.fromEntries(Object.entries(properties).filter(([name]) => names.has(name)));
    const spec = { ...this.spec, properties: kept, required: required?.filter((name) => names.has(name)) };
    return copyOf(this, { spec, memos: new Map() });
  }

  private customType(entry: Entry): Declaration {
    const known = this.types.get(entry.name);
    if (known) return known;
    this.resolving.push(entry.name);
    const declaration = this.declare(entry);
    this.resolving.pop();
    this.types.set(entry.name, declaration);
    return declaration;
  }

  private declare(entry: Entry): Declaration {
    const { value } = entry;
    if (value.kind !== "map" && value.kind !== "unreadable" && !isText(value)) {
      this.problems.push({ problem: "not-a-type", entry });
    }
    const declaration = isText(value)
      ? this.field(entry, value)
      : {
          entry,
          schema: value.kind === "map" ? this.struct(value) : { ...UNKNOWN_SCHEMA },
          required: false,
          markers: [],
        };
    this.declarations.set(declaration.schema, declaration);
    return declaration;
  }

  private struct(node: Node | undefined): Schema {
    const fields = entriesOf(node).map((entry) => this.declare(entry));
    const required = fields.filter((field) => field.required).map(({ entry }) => entry.name);
    const defaulted = required.length === 0 && fields.some(({ schema }) => schema.default !== undefined);
    return {
      type: "object",
      properties: Object.fromEntries(fields.map(({ entry, schema }) => [entry.name, schema])),
      required,
      default: defaulted ? {} : undefined,
      incomplete: asMapping(node)?.damaged,
    };
  }

  private field(entry: Entry, scalar: Text): Declaration {
    const syntax = parseField(scalar.value);
    const { type } = syntax;
    const custom = type && !BUILT_IN_TYPES.has(type.name.text) ? this.resolve(scalar, type.name) : undefined;
    const element = custom?.schema ?? BUILT_IN_TYPES.get(type?.name.text ?? "") ?? UNKNOWN_SCHEMA;
    const inherited = type?.wrappers.length ? undefined : custom;
    let schema: Schema = { ...(type?.wrappers ?? []).reduceRight(wrap, element) };
    let required = inherited?.required ?? false;
    const markers = [...(inherited?.markers ?? [])];
    for (const marker of syntax.markers) {
      const effect = this.effectOf({ scalar, marker }, schema);
      if (!effect) continue;
      const { isRequired, ...added } = effect;
      schema = { ...schema, ...added };
      required ||= isRequired ?? false;
      markers.push({ scalar, marker });
    }
    return { entry, schema, required, syntax, markers };
  }

  private resolve(scalar: Text, name: Word): Declaration | undefined {
    const entry = this.written?.entries.get(name.text);
    const start = this.resolving.indexOf(name.text);
    if (start >= 0) this.problems.push({ problem: "cycle", scalar, name, through: this.resolving.slice(start) });
    else if (entry) return this.customType(entry);
    else if (!this.written?.damaged) this.problems.push({ problem: "unknown-type", scalar, name });
    return undefined;
  }

  private effectOf(written: WrittenMarker, schema: Schema) {
    const { key, value } = written.marker;
    const definition = this.release.absentMarkers.includes(key.text) ? undefined : MARKERS.get(key.text);
    if (!definition) this.problems.push({ problem: "unknown-marker", ...written });
    else if (schema.type && definition.on && !definition.on.includes(schema.type)) {
      this.problems.push({ problem: "misplaced-marker", on: definition.on, ...written });
    } else {
      const effect = definition.apply(value.text, schema);
      if (typeof effect !== "string") return effect;
      this.problems.push({ problem: "marker-value", reason: effect, schema, ...written });
    }
    return undefined;
  }
}

const wrap = (inner: Schema, wrapper: "list" | "map"): Schema =>
  wrapper === "list" ? { type: "array", items: inner } : { type: "object", additionalProperties: inner };

/** Each declaration that reaches the generated CRD, and whether a list without keys stands above it. */
export const usedDeclarations = memoized(
  (schema: SimpleSchema): ReadonlyMap<Declaration, { inUnkeyedList: boolean }> => {
    const used = new Map<Declaration, { inUnkeyedList: boolean }>();
    const visit = (current: Schema, inUnkeyedList: boolean): void => {
      const declaration = schema.declarations.get(current);
      const seen = declaration && used.get(declaration);
      if (seen && (seen.inUnkeyedList || !inUnkeyedList)) return;
      if (declaration) used.set(declaration, { inUnkeyedList });
      for (const property of Object.values(current.properties ?? {})) visit(property, inUnkeyedList);
      if (typeof current.additionalProperties === "object") visit(current.additionalProperties, inUnkeyedList);
      if (current.items) visit(current.items, inUnkeyedList || current["x-kubernetes-list-type"] !== "map");
    };
    visit(schema.spec, false);
    return used;
  },
);
