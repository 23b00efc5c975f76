import { type Ident, walk } from "../cel/ast";
import { definerOf } from "../kro/model/instance-kind";
import { isUnspellable, usesOf } from "../kro/model/rename";
import type { TypedGraph } from "../kro/model/typed-graph";
import { TypedRgd } from "../kro/model/typed-rgd";
import type { GraphNode } from "../kro/read/node";
import { BUILT_IN_TYPES } from "../kro/read/simpleschema/build";
import type { Marker } from "../kro/read/simpleschema/syntax";
import type { KindDefinition } from "../kube/schema/catalog";
import { memberOf, propertyOf, type Schema } from "../kube/schema/schema";
import { memo } from "../text/memo";
import { emptyAt, type Range, touches } from "../text/range";
import { sourceRange } from "../yaml/offsets";
import { parseYaml, type YamlFile } from "../yaml/parse";
import {
  type Entry,
  entriesOf,
  entryAt,
  isText,
  itemsOf,
  type Node,
  nodeAt,
  type Scalar,
  type Text,
  textAt,
} from "../yaml/tree";
import { type Embedded, embeddedIn, inSource, inValue } from "./embedded";
import { bindingIn, nodeOfSelect, type Property, propertyOfSelect } from "./names";
import { graphsIn, type IdeFile } from "./subject";

/** Something that an author named. It is identified by where it is declared. */
export interface Declared {
  readonly kind: "resource" | "field" | "status" | "type" | "iterator" | "variable";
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

/** The names in one file, be it a manifest or a case file. */
export interface Names {
  readonly path: string;
  readonly yaml: YamlFile;
  readonly occurrences: readonly Occurrence[];
}

export const isSame = (a: Declared, b: Declared): boolean => a.path === b.path && a.range.start === b.range.start;

export const declares = ({ declared, range }: Occurrence, path: string): boolean =>
  declared.path === path && declared.range.start === range.start;

/** A scalar that an alias repeats is listed for each place in which it stands. */
const occurrencesIn = memo((file: IdeFile): Occurrence[] => [
  ...graphsIn(file).flatMap((graph) => new Collector(file.path, graph).collect()),
  ...file.manifests.instances.flatMap(({ node, definition }) => objectKeys(node, definition)),
]);

export const namesOf = (file: IdeFile): Names => ({
  path: file.path,
  yaml: file.manifests.file.yaml,
  occurrences: occurrencesIn(file),
});

export const occurrenceAt = ({ occurrences }: Names, offset: number): Occurrence | undefined =>
  occurrences.find(({ range }) => touches(range, emptyAt(offset)));

const wholeOf = ({ value }: Scalar): Range => ({ start: 0, end: String(value).length });

export const occurrence = (declared: Declared, scalar: Scalar, part = wholeOf(scalar), cel?: Embedded): Occurrence => ({
  declared,
  scalar,
  part,
  cel,
  range: sourceRange(scalar, part),
});

export const declaredBy = (kind: Declared["kind"], scalar: Scalar, path: string): Declared => ({
  kind,
  name: String(scalar.value),
  path,
  range: sourceRange(scalar, wholeOf(scalar)),
});

/** A composition's RGD is in no file, so what it declares is placed in the script. */
const placed = (declared: Declared, rgd: TypedRgd | undefined): Declared => ({
  ...declared,
  ...rgd?.source.placeOf(declared.range, declared.path),
});

export function fieldOfKind(definition: KindDefinition, schema: Schema): Declared | undefined {
  const { origin } = definition;
  const key = origin.source === "rgd" ? origin.keyOf?.(schema) : undefined;
  return key && "path" in origin
    ? placed(declaredBy("field", key, origin.path), definerOf(definition)?.rgd)
    : undefined;
}

export function* keysWithSchemas(node: Node | undefined, schema: Schema | undefined): Generator<[Entry, Schema]> {
  if (!schema) return;
  for (const item of itemsOf(node)) yield* keysWithSchemas(item, schema.items);
  for (const entry of entriesOf(node)) {
    const property = propertyOf(schema, entry.name);
    if (property) yield [entry, property];
    yield* keysWithSchemas(entry.value, memberOf(schema, entry.name));
  }
}

/** The entries of a map, or of all the maps in a list, which share their fields. */
const entriesThrough = (node: Node | undefined): Entry[] =>
  node?.kind === "list" ? node.items.flatMap(entriesThrough) : entriesOf(node);

/** The status field that these keys lead to. `path` is the RGD's file. */
export function statusField(rgd: TypedRgd, path: string, keys: readonly string[]): Declared | undefined {
  let entries = [entryAt(rgd.source.schema, "status")];
  for (const key of keys) {
    entries = entries.flatMap((entry) => entriesThrough(entry?.value)).filter(({ name }) => name === key);
  }
  const [first] = entries;
  return first && placed(declaredBy("status", first.key, path), rgd);
}

/** The keys of a status, as an RGD declares it or as an instance has it. */
export function statusKeys(status: Node | undefined, rgd: TypedRgd, path: string, above: string[] = []): Occurrence[] {
  return entriesThrough(status).flatMap(({ name, key, value }) => {
    const keys = [...above, name];
    const declared = statusField(rgd, path, keys);
    return declared ? [occurrence(declared, key), ...statusKeys(value, rgd, path, keys)] : [];
  });
}

/** The field of `spec` or `status` that a property of another RGD's kind is. */
export function fieldOfProperty({
  name,
  schema,
  above: [section, ...above],
  definition,
}: Property): Declared | undefined {
  const definer = definerOf(definition);
  if (!definition || !definer) return undefined;
  return section === "status"
    ? statusField(definer.rgd, definer.path, [...above, name])
    : fieldOfKind(definition, schema);
}

/** The keys of an instance or a template whose kind an RGD defines. */
export function objectKeys(node: Node | undefined, definition: KindDefinition | undefined): Occurrence[] {
  const definer = definerOf(definition);
  if (!definition || !definer) return [];
  const inSpec = [...keysWithSchemas(nodeAt(node, "spec"), propertyOf(definition.schema, "spec"))].flatMap(
    ([entry, schema]) => {
      const declared = fieldOfKind(definition, schema);
      return declared ? occurrence(declared, entry.key) : [];
    },
  );
  return [...inSpec, ...statusKeys(nodeAt(node, "status"), definer.rgd, definer.path)];
}

class Collector {
  private readonly found: Occurrence[] = [];

  constructor(
    private readonly path: string,
    private readonly graph: TypedGraph,
  ) {}

  collect(): Occurrence[] {
    const { graph } = this;
    for (const resource of graph.source.resources) {
      if (resource.idNode) this.declare("resource", resource.idNode);
      for (const { entry } of resource.iterators) this.declare("iterator", entry.key);
    }
    if (graph instanceof TypedRgd) {
      this.inSchema(graph);
      this.found.push(...statusKeys(nodeAt(graph.source.schema, "status"), graph, this.path));
      this.inPrinterColumns(graph);
    }
    for (const cel of embeddedIn(graph)) this.inCel(cel);
    this.unspellableIds();
    return [
      ...this.found,
      ...graph.source.resources.flatMap((each) => objectKeys(each.body, graph.definitionOf(each))),
    ];
  }

  private add(declared: Declared | undefined, scalar: Scalar, part?: Range, cel?: Embedded): void {
    if (declared) this.found.push(occurrence(declared, scalar, part, cel));
  }

  private declare(kind: Declared["kind"], scalar: Scalar): void {
    this.add(declaredBy(kind, scalar, this.path), scalar);
  }

  private field(schema: Schema | undefined): Declared | undefined {
    const key = schema && this.graph.declarationOf(schema)?.entry.key;
    return key && declaredBy("field", key, this.path);
  }

  private resource({ idNode }: GraphNode): Declared | undefined {
    return idNode && declaredBy("resource", idNode, this.path);
  }

  private inSchema(rgd: TypedRgd): void {
    const { declarations, types } = rgd.simpleSchema;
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

  private inPrinterColumns(rgd: TypedRgd): void {
    for (const column of itemsOf(nodeAt(rgd.source.schema, "additionalPrinterColumns"))) {
      const jsonPath = textAt(column, "jsonPath");
      if (!jsonPath) continue;
      let schema: Schema | undefined = { properties: { spec: rgd.simpleSchema.spec } };
      const keys: string[] = [];
      for (const { 1: name, index } of jsonPath.value.matchAll(/\.([\w-]+)|\[[^\]]*\]/gy)) {
        if (name) {
          const inStatus = keys[0] === "status";
          keys.push(name);
          const declared = inStatus
            ? statusField(rgd, this.path, keys.slice(1))
            : this.field(schema && propertyOf(schema, name));
          this.add(declared, jsonPath, { start: index + 1, end: index + 1 + name.length });
        }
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
        const [inner, property] = [nodeOfSelect(cel, node), propertyOfSelect(cel, node)];
        const declared = property?.definition ? fieldOfProperty(property) : this.field(property?.schema);
        this.add(inner ? this.resource(inner) : declared, scalar, inValue(cel, node.field), cel);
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
    const { graph } = this;
    for (const resource of graph.source.resources.filter(({ id }) => isUnspellable(id))) {
      for (const expression of graph.expressions) {
        if (graph.source.scopeOf(expression.field.resource).lookup(resource.id)?.parent !== resource.parent) continue;
        for (const use of usesOf(graph, expression, resource.id)) {
          this.add(this.resource(resource), expression.field.scalar, expression.inValue(use));
        }
      }
    }
  }
}
