import { type Gvk, gvkOf } from "../../kube/gvk";
import { isDnsName } from "../../kube/validation/names";
import { nearest } from "../../text/words";
import type { YamlFile } from "../../yaml/parse";
import {
  asMapping,
  asText,
  type Entry,
  entriesOf,
  isText,
  itemsOf,
  type Mapping,
  type Node,
  nodeAt,
  type Text,
  textAt,
  visit,
} from "../../yaml/tree";
import { type Expression, Field, type Position } from "./expression";

export const RGD_KIND = "ResourceGraphDefinition";

export interface Iterator {
  readonly name: string;
  readonly entry: Entry;
  readonly field: Field | undefined;
}

/** One entry of `spec.resources`, as written. Any part may be missing or malformed. */
export class GraphNode {
  readonly idNode: Text | undefined;
  readonly external: boolean;
  /** The template, or the external reference. */
  readonly body: Mapping | undefined;
  /** Present only when `apiVersion` and `kind` are well formed. */
  readonly gvk: Gvk | undefined;
  readonly bySelector: boolean;
  readonly iterators: readonly Iterator[];
  readonly includeWhen: readonly Field[];
  private lazy: { readonly readyWhen: Field[]; readonly bodyFields: Field[]; readonly fields: Field[] } | undefined;

  constructor(readonly node: Mapping) {
    this.idNode = asText(nodeAtOrMisspelt(node, "id"));
    const template = asMapping(nodeAtOrMisspelt(node, "template"));
    this.body = template ?? asMapping(nodeAtOrMisspelt(node, "externalRef"));
    this.external = this.body !== template;
    this.gvk = wellFormedGvk(this.body);
    this.bySelector = this.external && asMapping(nodeAt(this.body, "metadata", "selector")) !== undefined;
    this.iterators = asList(nodeAtOrMisspelt(node, "forEach"))
      .flatMap(entriesOf)
      .map((entry) => ({
        name: entry.name,
        entry,
        field: isText(entry.value) ? new Field(entry.value, "forEach", [], this) : undefined,
      }));
    this.includeWhen = this.conditions("includeWhen");
  }

  private conditions(position: "includeWhen" | "readyWhen"): Field[] {
    return itemsOf(nodeAt(this.node, position)).flatMap((item) =>
      isText(item) ? new Field(item, position, [], this) : [],
    );
  }

  /** After an edit, most resources are never looked into. */
  private contents() {
    if (!this.lazy) {
      const [readyWhen, bodyFields] = [this.conditions("readyWhen"), fieldsIn(this.body, "template", this)];
      const dimensions = this.iterators.flatMap(({ field }) => field ?? []);
      this.lazy = { readyWhen, bodyFields, fields: dimensions.concat(this.includeWhen, bodyFields, readyWhen) };
    }
    return this.lazy;
  }

  get readyWhen(): readonly Field[] {
    return this.contents().readyWhen;
  }

  /** The strings of the body that hold `${`. */
  get bodyFields(): readonly Field[] {
    return this.contents().bodyFields;
  }

  get fields(): readonly Field[] {
    return this.contents().fields;
  }

  get id(): string {
    return this.idNode?.value ?? "";
  }

  /** Other resources see it as a list. */
  get collection(): boolean {
    return this.bySelector || (this.iterators.length > 0 && !this.external);
  }
}

/** A ResourceGraphDefinition as written. It depends on the text alone; `TypedRgd` adds schemas and a kro version. */
export class Rgd {
  /** `spec.schema`. */
  readonly schema: Mapping | undefined;
  /** The kind of its instances. */
  readonly gvk: Gvk | undefined;
  readonly namespaced: boolean;
  readonly resources: readonly GraphNode[];
  readonly statusFields: readonly Field[];
  readonly fields: readonly Field[];
  readonly expressions: readonly Expression[];
  /** TypeKro adds this field to every RGD that it renders. */
  readonly rendered: boolean;
  readonly repeatedIds: ReadonlySet<string>;
  private readonly ids: ReadonlyMap<string, GraphNode>;

  constructor(
    readonly node: Mapping,
    readonly file: YamlFile,
  ) {
    this.schema = asMapping(nodeAtOrMisspelt(nodeAtOrMisspelt(node, "spec"), "schema"));
    const [group = "kro.run", version, kind] = ["group", "apiVersion", "kind"].map(
      (key) => textAt(this.schema, key)?.value,
    );
    this.gvk = version && kind ? { group, version, kind } : undefined;
    this.namespaced = textAt(this.schema, "scope")?.value !== "Cluster";
    this.resources = itemsOf(nodeAtOrMisspelt(nodeAtOrMisspelt(node, "spec"), "resources")).flatMap((item) =>
      item.kind === "map" ? new GraphNode(item) : [],
    );
    this.statusFields = fieldsIn(asMapping(nodeAt(this.schema, "status")), "status");
    this.fields = this.statusFields.concat(this.resources.flatMap(({ fields }) => fields));
    this.expressions = this.fields.flatMap(({ expressions }) => expressions);
    this.rendered = nodeAt(this.schema, "spec", "typekroArtifactBindings") !== undefined;
    this.ids = new Map(this.resources.toReversed().map((resource) => [resource.id, resource]));
    this.repeatedIds = new Set(this.resources.filter((each) => this.ids.get(each.id) !== each).map(({ id }) => id));
  }

  /** The first with this id. */
  resource(id: string): GraphNode | undefined {
    return this.ids.get(id);
  }
}

/** The value under `key`, or under a misspelling of it. The misspelling is reported once, and what it holds still counts. */
export function nodeAtOrMisspelt(node: Node | undefined, key: string): Node | undefined {
  return nodeAt(node, key) ?? entriesOf(node).find(({ name }) => !KNOWN_KEYS.has(name) && nearest(name, [key]))?.value;
}

const KNOWN_KEYS = new Set(["id", "template", "externalRef", "includeWhen", "readyWhen", "forEach"]);

/** A map written where a list of maps belongs still declares its names. */
const asList = (node: Node | undefined): readonly Node[] => (node?.kind === "map" ? [node] : itemsOf(node));

function fieldsIn(root: Node | undefined, position: Position, resource?: GraphNode): Field[] {
  const fields: Field[] = [];
  if (!root) return fields;
  visit(root, (node, path) => {
    if (isText(node) && node.value.includes("${")) fields.push(new Field(node, position, [...path], resource));
  });
  return fields;
}

export const isApiVersion = (text: string): boolean => /^([^/${}\s]*\/)?[^/${}\s]+$/.test(text);

export const isKind = (text: string): boolean => isDnsName(text.toLowerCase());

export function wellFormedGvk(object: Node | undefined): Gvk | undefined {
  const apiVersion = asText(nodeAt(object, "apiVersion"))?.value;
  const kind = asText(nodeAt(object, "kind"))?.value;
  return apiVersion && kind && isApiVersion(apiVersion) && isKind(kind) ? gvkOf(apiVersion, kind) : undefined;
}
