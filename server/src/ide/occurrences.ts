import { type Ident, walk } from "../cel/ast";
import { isUnspellable, usesOf } from "../kro/model/rename";
import type { TypedRgd } from "../kro/model/typed-rgd";
import type { GraphNode } from "../kro/read/node";
import { BUILT_IN_TYPES } from "../kro/read/simpleschema/build";
import type { Marker } from "../kro/read/simpleschema/syntax";
import type { KindDefinition } from "../kube/schema/catalog";
import { memberOf, propertyOf, type Schema } from "../kube/schema/schema";
import { memo } from "../text/memo";
import { emptyAt, type Range, touches } from "../text/range";
import { sourceRange } from "../yaml/offsets";
import { parseYaml } from "../yaml/parse";
import {
  type Entry,
  entriesOf,
  isText,
  itemsOf,
  type Node,
  nodeAt,
  type Scalar,
  type Text,
  textAt,
} from "../yaml/tree";
import { type Embedded, embeddedIn, inSource, inValue } from "./embedded";
import { bindingIn, propertyOfSelect } from "./names";
import type { IdeFile } from "./subject";

/** Something that an author named. It is identified by where it is declared. */
export interface Declared {
  readonly kind: "resource" | "field" | "type" | "iterator" | "variable";
  readonly name: string;
  readonly path: string;
  readonly range: Range;
}

export interface Occurrence {
  readonly declared: Declared;
  readonly range: Range;
  readonly scalar: Scalar;
  /** The name's range in the string's value. */
  readonly part: Range;
  /** Present for one that is written in CEL. */
  readonly cel?: Embedded;
}

export const isSame = (a: Declared, b: Declared): boolean => a.path === b.path && a.range.start === b.range.start;

export const declares = ({ declared, range }: Occurrence, path: string): boolean =>
  declared.path === path && declared.range.start === range.start;

/** A scalar that an alias repeats is listed for each place in which it stands. */
export const occurrencesIn = memo((file: IdeFile): Occurrence[] => [
  ...file.manifests.rgds.flatMap((rgd) => new Collector(file.path, rgd).collect()),
  ...file.manifests.instances.flatMap(({ node, definition }) => objectKeys(node, definition)),
]);

export const occurrenceAt = (file: IdeFile, offset: number): Occurrence | undefined =>
  occurrencesIn(file).find(({ range }) => touches(range, emptyAt(offset)));

const wholeOf = ({ value }: Scalar): Range => ({ start: 0, end: String(value).length });

const occurrence = (declared: Declared, scalar: Scalar, part = wholeOf(scalar), cel?: Embedded): Occurrence => ({
  declared,
  scalar,
  part,
  cel,
  range: sourceRange(scalar, part),
});

const declaredBy = (kind: Declared["kind"], scalar: Scalar, path: string): Declared => ({
  kind,
  name: String(scalar.value),
  path,
  range: sourceRange(scalar, wholeOf(scalar)),
});

function fieldOfKind({ origin }: KindDefinition, schema: Schema): Declared | undefined {
  const key = origin.source === "rgd" ? origin.keyOf?.(schema) : undefined;
  return key && "path" in origin ? declaredBy("field", key, origin.path) : undefined;
}

function* keysWithSchemas(node: Node | undefined, schema: Schema | undefined): Generator<[Entry, Schema]> {
  if (!schema) return;
  for (const item of itemsOf(node)) yield* keysWithSchemas(item, schema.items);
  for (const entry of entriesOf(node)) {
    const property = propertyOf(schema, entry.name);
    if (property) yield [entry, property];
    yield* keysWithSchemas(entry.value, memberOf(schema, entry.name));
  }
}

/** The keys of an instance or a template whose kind an RGD defines. */
function objectKeys(node: Node | undefined, definition: KindDefinition | undefined): Occurrence[] {
  if (definition?.origin.source !== "rgd") return [];
  return [...keysWithSchemas(nodeAt(node, "spec"), propertyOf(definition.schema, "spec"))].flatMap(
    ([entry, schema]) => {
      const declared = fieldOfKind(definition, schema);
      return declared ? occurrence(declared, entry.key) : [];
    },
  );
}

class Collector {
  private readonly found: Occurrence[] = [];

  constructor(
    private readonly path: string,
    private readonly rgd: TypedRgd,
  ) {}

  collect(): Occurrence[] {
    const { rgd } = this;
    for (const resource of rgd.source.resources) {
      if (resource.idNode) this.declare("resource", resource.idNode);
      for (const { entry } of resource.iterators) this.declare("iterator", entry.key);
    }
    this.inSchema();
    this.inPrinterColumns();
    for (const cel of embeddedIn(rgd)) this.inCel(cel);
    this.unspellableIds();
    return [...this.found, ...rgd.source.resources.flatMap((each) => objectKeys(each.body, rgd.definitionOf(each)))];
  }

  private add(declared: Declared | undefined, scalar: Scalar, part?: Range, cel?: Embedded): void {
    if (declared) this.found.push(occurrence(declared, scalar, part, cel));
  }

  private declare(kind: Declared["kind"], scalar: Scalar): void {
    this.add(declaredBy(kind, scalar, this.path), scalar);
  }

  private field(schema: Schema | undefined): Declared | undefined {
    const key = schema && this.rgd.simpleSchema.declarations.get(schema)?.entry.key;
    return key && declaredBy("field", key, this.path);
  }

  private resource({ idNode }: GraphNode): Declared | undefined {
    return idNode && declaredBy("resource", idNode, this.path);
  }

  private inSchema(): void {
    const { declarations, types } = this.rgd.simpleSchema;
    for (const declaration of declarations.values()) {
      const { entry, syntax, schema } = declaration;
      this.declare(types.get(entry.name) === declaration ? "type" : "field", entry.key);
      if (!syntax || !isText(entry.value)) continue;
      const name = syntax.type?.name;
      const custom = name && !BUILT_IN_TYPES.has(name.text) ? types.get(name.text) : undefined;
      if (custom) this.add(declaredBy("type", custom.entry.key, this.path), entry.value, name);
      for (const marker of syntax.markers) this.inMarker(entry.value, marker, schema);
    }
  }

  private inMarker(scalar: Text, { key, value }: Marker, schema: Schema): void {
    const margin = scalar.value[value.start] === '"' ? 1 : 0;
    const inner = { start: value.start + margin, end: value.end - margin };
    if (key.text === "listMapKey")
      this.add(this.field(schema.items && propertyOf(schema.items, value.text)), scalar, inner);
    if (key.text !== "default" || typeof schema.default !== "object") return;
    // JSON is YAML, and blanking the escapes of its quotes keeps every offset.
    const written = scalar.value.slice(inner.start, inner.end);
    const json = margin ? written.replace(/\\"(.*?)\\"/g, ' "$1" ') : written;
    for (const [entry, property] of keysWithSchemas(parseYaml(json).documents[0], schema)) {
      const { start, end } = sourceRange(entry.key, wholeOf(entry.key));
      this.add(this.field(property), scalar, { start: inner.start + start, end: inner.start + end });
    }
  }

  private inPrinterColumns(): void {
    for (const column of itemsOf(nodeAt(this.rgd.source.schema, "additionalPrinterColumns"))) {
      const jsonPath = textAt(column, "jsonPath");
      if (!jsonPath) continue;
      let schema: Schema | undefined = { properties: { spec: this.rgd.simpleSchema.spec } };
      for (const { 1: name, index } of jsonPath.value.matchAll(/\.([\w-]+)|\[[^\]]*\]/gy)) {
        if (name)
          this.add(this.field(schema && propertyOf(schema, name)), jsonPath, {
            start: index + 1,
            end: index + 1 + name.length,
          });
        schema = name ? schema && memberOf(schema, name) : schema?.items;
      }
    }
  }

  private inCel(cel: Embedded): void {
    const { checked, scalar } = cel;
    const free = new Set(checked.free);
    const locals = new Set(checked.locals.map(({ declaration }) => declaration));
    const variable = (node: Ident): Declared => ({
      kind: "variable",
      name: node.name,
      path: this.path,
      range: inSource(cel, node),
    });
    walk(cel.root, (node) => {
      if (node.kind === "select") {
        const { schema, definition } = propertyOfSelect(cel, node) ?? {};
        const declared = definition && schema ? fieldOfKind(definition, schema) : this.field(schema);
        this.add(declared, scalar, inValue(cel, node.field), cel);
      } else if (node.kind === "ident") {
        const local = locals.has(node) ? node : checked.bindings.get(node);
        const declared = local ? variable(local) : free.has(node) ? this.root(cel, node.name) : undefined;
        this.add(declared, scalar, inValue(cel, node), cel);
      }
    });
  }

  private root({ scope }: Embedded, name: string): Declared | undefined {
    const binding = bindingIn(scope, name);
    if (binding?.kind === "resource") return this.resource(binding.resource);
    const iterator = binding?.kind === "iterator" && binding.resource.iterators.find((each) => each.name === name);
    return iterator ? declaredBy("iterator", iterator.entry.key, this.path) : undefined;
  }

  /** CEL reads `my-app` as a subtraction. Renaming is the cure, so its uses must be found all the same. */
  private unspellableIds(): void {
    const { rgd } = this;
    for (const resource of rgd.source.resources.filter(({ id }) => isUnspellable(id))) {
      for (const expression of rgd.expressions) {
        for (const use of usesOf(rgd, expression, resource.id)) {
          this.add(this.resource(resource), expression.field.scalar, expression.inValue(use));
        }
      }
    }
  }
}
