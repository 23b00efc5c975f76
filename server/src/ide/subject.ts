import type { TypedGraph } from "../kro/model/typed-graph";
import { stampedGraphs } from "../kro/model/typed-standalone";
import type { GraphNode } from "../kro/read/node";
import type { KindDefinition } from "../kube/schema/catalog";
import { memberOf, type Schema } from "../kube/schema/schema";
import type { ManifestAnalysis } from "../rules/engine/analyze";
import { itemsOf, type Mapping, type Node, nodeAt, type Path } from "../yaml/tree";

/** A YAML or JSON file that holds RGDs, Graphs or instances. */
export interface IdeFile {
  readonly path: string;
  readonly manifests: Pick<ManifestAnalysis, "file" | "models" | "rgds" | "instances">;
}

/** An object of a file in which we offer help. A Graph is typed across its scopes, which kro's check is not. */
export type Subject =
  | { readonly node: Mapping; readonly graph: TypedGraph; readonly definition?: undefined }
  | { readonly node: Mapping; readonly graph?: undefined; readonly definition: KindDefinition };

/** An object reaches to the end of its document, because what is being typed may not be in the tree yet. */
export function subjectAt({ manifests }: IdeFile, offset: number): Subject | undefined {
  const { models, instances, file } = manifests;
  const subjects: Subject[] = [
    ...models.map(({ source, fullyTyped }) => ({ node: source.node, graph: fullyTyped })),
    ...instances,
  ];
  const last = subjects.sort((a, b) => a.node.start - b.node.start).findLast(({ node }) => node.start <= offset);
  if (!last || file.others.some(({ start }) => last.node.start < start && start <= offset)) return undefined;
  return /^---/m.test(file.yaml.text.slice(last.node.end, offset)) ? undefined : last;
}

const withStamped = (graph: TypedGraph): TypedGraph[] => [
  graph.fullyTyped,
  ...[...stampedGraphs(graph.fullyTyped).values()].flatMap(withStamped),
];

/** A file's graphs, each followed by those that it stamps out. */
export const graphsIn = ({ manifests }: IdeFile): TypedGraph[] => manifests.models.flatMap(withStamped);

const childAt = (node: Node | undefined, step: Path[number]): Node | undefined =>
  typeof step === "number" ? itemsOf(node)[step] : nodeAt(node, step);

export const nodeAtPath = (root: Node, path: Path): Node | undefined => path.reduce<Node | undefined>(childAt, root);

export const startsWith = (path: Path, ...steps: Path): boolean => steps.every((step, at) => path[at] === step);

/** Where a path lies in a graph. */
export interface Site {
  readonly graph: TypedGraph;
  readonly path: Path;
  /** The innermost that holds it. */
  readonly resource?: GraphNode;
  /** What is left of the path below that. */
  readonly rest: Path;
  /** The same place in the graph that stamps this one out. */
  readonly outer?: Site | undefined;
}

/** In a template of a Graph, it is the site within that Graph. */
export function siteAt(graph: TypedGraph, path: Path, outer?: Site): Site {
  let site: Site = { graph, path, rest: [], outer };
  let node: Node | undefined = graph.source.node;
  for (const [at, step] of path.entries()) {
    node = childAt(node, step);
    const resource = graph.source.resources.find((each) => each.node === node);
    if (resource) site = { ...site, resource, rest: path.slice(at + 1) };
  }
  const stamped = site.resource && startsWith(site.rest, "template", "spec") && stampedGraphs(graph).get(site.resource);
  return stamped ? siteAt(stamped.fullyTyped, site.rest.slice(1), site) : site;
}

/** The path within the object that a template or a patch writes. */
export const pathInObject = ({ resource, rest }: Site): Path | undefined =>
  rest[0] === "template" || (rest[0] === "patch" && resource?.role === "patch") ? rest.slice(1) : undefined;

/** The resource whose own `apiVersion` or `kind` stands there. */
export function resourceNamedAt({ resource, rest: [body, key, ...more] }: Site): GraphNode | undefined {
  const role = resource?.grammar.bodies.get(String(body));
  return role && role !== "def" && more.length === 0 && (key === "apiVersion" || key === "kind") ? resource : undefined;
}

/** Whether a path of an RGD leads to a field of `spec`, to a custom type or to a field of one. */
export const isDeclaration = (path: Path): boolean =>
  path.length > 3 && startsWith(path, "spec", "schema") && (path[2] === "spec" || path[2] === "types");

export interface Described {
  readonly schema: Schema | undefined;
  readonly parent: Schema | undefined;
  /** Absent for the keys of an RGD or a Graph itself. */
  readonly definition: KindDefinition | undefined;
}

/** What describes the value at `path`: the graph's own shape, or the kind of a template, a patch or an instance. */
export function describedAt(subject: Subject, path: Path): Described {
  if (!subject.graph) return { ...descend(subject.definition.schema, path), definition: subject.definition };
  const site = siteAt(subject.graph, path);
  const [{ graph, resource }, inObject] = [site, pathInObject(site)];
  if (!resource || !inObject) return { ...descend(graph.shape, site.path), definition: undefined };
  const kind = graph.definitionOf(resource);
  return { ...descend(kind?.schema ?? anyObject(graph), inObject), definition: kind };
}

function descend(root: Schema, path: Path): Omit<Described, "definition"> {
  let parent: Schema | undefined;
  let schema: Schema | undefined = root;
  for (const step of path) {
    parent = schema;
    schema = typeof step === "number" ? schema?.items : schema && memberOf(schema, step);
  }
  return { schema, parent };
}

function anyObject({ shape }: TypedGraph): Schema {
  const { metadata = {} } = shape.properties ?? {};
  const properties = { apiVersion: { type: "string" }, kind: { type: "string" }, metadata };
  return { type: "object", properties, required: Object.keys(properties) };
}
