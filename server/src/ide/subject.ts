import type { TypedRgd } from "../kro/model/typed-rgd";
import type { GraphNode } from "../kro/read/node";
import { rgdShape } from "../kro/read/shape";
import type { KindDefinition } from "../kube/schema/catalog";
import { memberOf, type Schema } from "../kube/schema/schema";
import type { ManifestAnalysis } from "../rules/engine/analyze";
import { itemsOf, type Mapping, type Node, nodeAt, type Path } from "../yaml/tree";

/** A YAML or JSON file that holds RGDs or instances. */
export interface IdeFile {
  readonly path: string;
  readonly manifests: ManifestAnalysis;
}

/** An object of a file in which we offer help. */
export type Subject =
  | { readonly node: Mapping; readonly rgd: TypedRgd; readonly definition?: undefined }
  | { readonly node: Mapping; readonly rgd?: undefined; readonly definition: KindDefinition };

/** An object reaches to the end of its document, because what is being typed may not be in the tree yet. */
export function subjectAt({ manifests }: IdeFile, offset: number): Subject | undefined {
  const { rgds, instances, file } = manifests;
  const subjects: Subject[] = [...rgds.map((rgd) => ({ node: rgd.source.node, rgd })), ...instances];
  const last = subjects.sort((a, b) => a.node.start - b.node.start).findLast(({ node }) => node.start <= offset);
  if (!last || file.others.some(({ start }) => last.node.start < start && start <= offset)) return undefined;
  return /^---/m.test(file.yaml.text.slice(last.node.end, offset)) ? undefined : last;
}

export const nodeAtPath = (root: Node, path: Path): Node | undefined =>
  path.reduce<Node | undefined>(
    (node, step) => (typeof step === "number" ? itemsOf(node)[step] : nodeAt(node, step)),
    root,
  );

export const startsWith = (path: Path, ...steps: Path): boolean => steps.every((step, at) => path[at] === step);

/** The resource in which a path of an RGD lies. */
export function resourceAt({ source }: TypedRgd, path: Path): GraphNode | undefined {
  const node = startsWith(path, "spec", "resources") && nodeAtPath(source.node, path.slice(0, 3));
  return source.resources.find((resource) => resource.node === node);
}

/** The resource whose own `apiVersion` or `kind` stands at `path`. */
export function resourceNamedAt(rgd: TypedRgd, path: Path): GraphNode | undefined {
  const inBody = path.length === 5 && (path[3] === "template" || path[3] === "externalRef");
  return inBody && (path[4] === "apiVersion" || path[4] === "kind") ? resourceAt(rgd, path) : undefined;
}

/** Whether a path of an RGD leads to a field of `spec`, to a custom type or to a field of one. */
export const isDeclaration = (path: Path): boolean =>
  path.length > 3 && startsWith(path, "spec", "schema") && (path[2] === "spec" || path[2] === "types");

export interface Described {
  readonly schema: Schema | undefined;
  readonly parent: Schema | undefined;
  /** Absent for the keys of an RGD itself. */
  readonly definition: KindDefinition | undefined;
}

/** What describes the value at `path`: the RGD's own shape, or the kind of a template or an instance. */
export function describedAt({ rgd, definition }: Subject, path: Path): Described {
  if (!rgd) return { ...descend(definition.schema, path), definition };
  const resource = path[3] === "template" ? resourceAt(rgd, path) : undefined;
  if (!resource) return { ...descend(rgdShape(rgd.release), path), definition: undefined };
  const kind = rgd.definitionOf(resource);
  return { ...descend(kind?.schema ?? anyObject(rgd), path.slice(4)), definition: kind };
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

function anyObject({ release }: TypedRgd): Schema {
  const { metadata = {} } = rgdShape(release).properties ?? {};
  const properties = { apiVersion: { type: "string" }, kind: { type: "string" }, metadata };
  return { type: "object", properties, required: Object.keys(properties) };
}
