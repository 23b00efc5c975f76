import { dirname, join, resolve } from "node:path";
import { UNKNOWN } from "../cel/types";
import type { Host } from "../host/host";
import { isWithin, shownPath } from "../host/paths";
import { accountRolesOf, namespaceOf } from "../kro/generate/account-roles";
import { crdOf } from "../kro/generate/crd";
import { starterInstance } from "../kro/generate/instance";
import { jsonSchemaOf } from "../kro/generate/json-schema";
import { RBAC_GROUP, roleOf } from "../kro/generate/role";
import { type Permission, permissionsOf } from "../kro/model/permissions";
import { pluralOf } from "../kro/model/plural";
import type { TypedRgd } from "../kro/model/typed-rgd";
import { isStandalone, type TypedStandaloneGraph } from "../kro/model/typed-standalone";
import { unknownInSpec } from "../kro/read/emitted";
import { stampsGraph } from "../kro/read/standalone";
import { DEFAULT_NAMESPACE } from "../kro/render/instance";
import { jsonText } from "../kro/render/json-text";
import { yamlText } from "../kro/render/yaml-text";
import type { Gvk } from "../kube/gvk";
import { refusalsIn, rgdsOf } from "../project/analysis";
import type { Workspace } from "../project/workspace";
import { LineIndex } from "../text/lines";
import { UserError } from "../text/user-error";
import { code, series } from "../text/words";
import { check } from "./check/file";
import { requireValid } from "./open";

export type Format = "yaml" | "json";

/** What is made of one RGD or Graph. */
interface Product {
  /** Its path in a folder, without the extension. */
  readonly name: string;
  readonly value: unknown;
  /** Where the value is a `List`. */
  readonly items?: readonly object[];
  /** Where comments make it more than its value. */
  readonly yaml?: string;
  /** What could not be known. */
  readonly notes: readonly string[];
}

const resourceName = ({ kind, group }: Gvk): string => `${pluralOf(kind)}.${group}`;

const GENERATORS = {
  crd: (rgd, gvk) => ({ name: `${resourceName(gvk)}.crd`, value: crdOf(rgd, gvk), notes: untypedStatus(rgd) }),
  schema: (rgd, gvk) => ({
    name: `${gvk.group}/${gvk.kind.toLowerCase()}_${gvk.version}`,
    value: jsonSchemaOf(rgd, gvk),
    notes: untypedStatus(rgd),
  }),
  instance: (rgd, gvk) => {
    const { value, yaml, unsolved } = starterInstance(rgd, gvk);
    const notes = unsolved.map((path) => `Found no value that fits the rules of ${code(path)}. Set it yourself.`);
    return { name: `${resourceName(gvk)}.instance`, value, yaml, notes };
  },
  rbac: (rgd, gvk) => ({
    name: `${resourceName(gvk)}.rbac`,
    value: roleOf(rgd, resourceName(gvk)),
    notes: permissionsOf(rgd).flatMap((each) => roleNote(each, "kro")),
  }),
} satisfies Record<string, (rgd: TypedRgd, gvk: Gvk) => Product>;

export type Generated = keyof typeof GENERATORS;
export const GENERATED = Object.keys(GENERATORS) as Generated[];

function untypedStatus(rgd: TypedRgd): string[] {
  const untyped = rgd.source.statusFields.filter((field) => rgd.valueOf(field) === UNKNOWN);
  const names = untyped.map(({ path }) => code(path.join(".")));
  const cause = rgd.source.emitted
    ? "for want of a schema or of the CEL that TypeKro writes."
    : "for want of a schema. Give --crds.";
  return names.length > 0 ? [`The status has a free-form ${series(names)}, ${cause}`] : [];
}

function roleNote({ gvk, resource, node }: Permission, holder: string): string[] {
  if (!resource) return [`The plural of ${code(gvk.kind)} is a guess, ${code(pluralOf(gvk.kind))}. Give --crds.`];
  return gvk.group === RBAC_GROUP && !node?.external
    ? [
        `To create roles or bindings, ${holder} must also hold what they grant, or \`escalate\` and \`bind\`. This role gives neither.`,
      ]
    : [];
}

const listOf = (items: readonly unknown[]) => ({ apiVersion: "v1", kind: "List", items });

/** kro applies a Graph as its service account, and watches as itself. */
function graphRoles(graph: TypedStandaloneGraph): Product {
  const { title, namespace, resources } = graph.source;
  const id = `${namespace ?? DEFAULT_NAMESPACE}.${title.name}`;
  const permissions = permissionsOf(graph);
  const items = [...accountRolesOf(graph, `kro:graph:${id}`), roleOf(graph, `graph:${id}`)];
  const isAnywhere = (each: Permission) =>
    !namespaceOf(graph, each) && each.node?.bodyFields.some(({ path }) => path.join(".") === "metadata.namespace");
  const notes = [
    ...(namespace ? [] : [`The Graph names no namespace, so it is taken to be in ${code(DEFAULT_NAMESPACE)}.`]),
    ...permissions.flatMap((each) => roleNote(each, "the service account")),
    ...permissions
      .filter(isAnywhere)
      .map(({ node }) => `An expression gives the namespace of ${code(node?.path ?? "")}, so its rights hold in all.`),
    ...resources
      .filter(({ computed }) => computed)
      .map(
        ({ path }) => `An expression gives the kind of ${code(path)}, so no role covers it. Add its rights yourself.`,
      ),
    ...resources
      .filter(stampsGraph)
      .map(
        ({ path }) => `The Graph that ${code(path)} stamps out has a service account of its own, which gets no role.`,
      ),
  ];
  return {
    name: `${id}.graph.rbac`,
    value: listOf(items),
    items,
    yaml: items.map((each) => yamlText(each)).join("---\n"),
    notes,
  };
}

export interface GenerateOptions {
  readonly format?: Format;
  readonly out?: string;
}

/** Without `out` there is one file, which has no path. Nothing is written. */
export async function generate(
  workspace: Workspace,
  what: Generated,
  targets: readonly string[],
  { out, format = defaultFormat(what, out) }: GenerateOptions = {},
): Promise<{ files: { path?: string; text: string }[]; notes: string[] }> {
  const paths = (await Promise.all(targets.map((target) => filesAt(workspace, what, target)))).flat();
  const byName = new Map<string, Product & { text: string; path: string }>();
  for (const path of paths) {
    for (const product of await productsOf(workspace, what, path, targets.includes(path))) {
      const text = textOf(product, format);
      const earlier = byName.get(product.name);
      if (earlier && earlier.text !== text)
        throw new UserError(
          `${product.items ? "Graphs" : "RGDs"} in ${shownPath(earlier.path)} and ${shownPath(path)} ${product.items ? "have the same name" : "define the same kind"}.`,
        );
      byName.set(product.name, { ...product, text, path });
    }
  }
  const products = [...byName.values()];
  if (products.length === 0) throw new UserError(`Found no RGD in ${series(targets.map((each) => shownPath(each)))}.`);
  const files =
    out !== undefined && isFolder(workspace.host, out, products.length)
      ? products.map(({ name, text }) => ({ path: within(resolve(out), `${name}.${format}`), text }))
      : [{ path: out === undefined ? out : resolve(out), text: joined(products, what, format) }];
  const { files: disk } = workspace.host;
  const real = (path: string) => (disk.typeOf(path) ? disk.realPath(path) : path);
  const sources = new Set(products.map(({ path }) => real(path)));
  for (const { path } of files)
    if (path && sources.has(real(path)))
      throw new UserError(`${shownPath(path)} holds an RGD or a Graph, and is not overwritten.`);
  const notes = products.flatMap(({ path, notes }) => notes.map((note) => `${shownPath(path)}: ${note}`));
  return { files, notes: [...new Set(notes)] };
}

/** For the editor: a text for each RGD of one file. */
export async function generateApart(workspace: Workspace, what: Generated, path: string) {
  const format = defaultFormat(what);
  const products = await productsOf(workspace, what, path, true);
  return {
    documents: products.map((product) => ({ language: format, content: textOf(product, format) })),
    notes: [...new Set(products.flatMap(({ notes }) => notes))],
  };
}

const textOf = ({ value, yaml }: Product, format: Format): string =>
  format === "json" ? jsonText(value) : (yaml ?? yamlText(value));

const defaultFormat = (what: Generated, out = ""): Format =>
  out.endsWith(".json") || (what === "schema" && !/\.ya?ml$/.test(out)) ? "json" : "yaml";

function isFolder({ files }: Host, out: string, products: number): boolean {
  const type = files.typeOf(out);
  return type ? type === "directory" : /[\\/]$/.test(out) || (products > 1 && !/\.(ya?ml|json)$/.test(out));
}

/** The name comes from an RGD's text. */
function within(folder: string, name: string): string {
  if (!/^(\w[\w.-]*\/)?\w[\w.-]*$/.test(name)) throw new UserError(`${code(name)} cannot be the name of a file.`);
  return join(folder, name);
}

async function filesAt(workspace: Workspace, what: Generated, target: string): Promise<string[]> {
  if (workspace.host.files.typeOf(target) !== "directory") return [target];
  const index = workspace.folderOf(join(target, "rgd.yaml"));
  await index.scan();
  return [...new Set([...index.rgdFiles(), ...(what === "rbac" ? index.graphFiles : [])])]
    .filter((path) => isWithin(target, path))
    .sort();
}

async function productsOf(workspace: Workspace, what: Generated, path: string, named: boolean): Promise<Product[]> {
  requireValid(workspace.host, workspace.configuration(path));
  const text = workspace.documents.requireText(path);
  const analysis = await check(workspace, path, text);
  const { findings = [], manifests } = analysis ?? {};
  const inOtherObject = (at: number) => manifests?.file.others.some(({ start, end }) => start <= at && at < end);
  // A composition's error may stand in a helper.
  const error =
    findings.find(({ severity, range }) => severity === "error" && !inOtherObject(range.start)) ??
    (analysis?.emitted && refusalsIn(analysis)[0]);
  if (error) {
    const at = error.path ?? path;
    const line = new LineIndex(workspace.documents.requireText(at)).positionAt(error.range.start).line + 1;
    throw new UserError(`Nothing was generated, because of an error at ${shownPath(at)}:${line}. ${error.message}`);
  }
  const rgds = rgdsOf(analysis);
  for (const rgd of rgds) requireKnown(rgd, what, path);
  const graphs = manifests?.models.filter(isStandalone) ?? [];
  const roles = what === "rbac" ? graphs.map(graphRoles) : [];
  if (named && rgds.length + roles.length === 0) {
    const why = graphs.length > 0 ? "A Graph has no instances, so only `rbac` applies to it." : findings[0]?.message;
    throw new UserError(`Found no RGD in ${shownPath(path)}. ${why ?? ""}`.trim());
  }
  return [...rgds.flatMap((rgd) => (rgd.source.gvk ? GENERATORS[what](rgd, rgd.source.gvk) : [])), ...roles];
}

/** A file that lacks a part of a composition would pass for the whole. */
function requireKnown({ source }: TypedRgd, what: Generated, path: string): void {
  if (!source.emitted) return;
  const unknown = !source.gvk ? "Its kind is not known." : what === "rbac" ? source.gaps[0] : unknownInSpec(source);
  if (unknown)
    throw new UserError(
      `Nothing was generated from ${shownPath(path)}. ${unknown} Give the YAML that TypeKro renders.`,
    );
}

function joined(products: readonly (Product & { text: string })[], what: Generated, format: Format): string {
  if (what === "schema" && products.length > 1)
    throw new UserError("Each schema is a file of its own. Name a folder with --out.");
  return format === "json" && products.length > 1
    ? jsonText(listOf(products.flatMap(({ value, items }) => items ?? [value])))
    : products.map(({ text }) => text).join("---\n");
}

export function writeGenerated({ files }: Host, path: string, text: string): void {
  files.makeDirectory(dirname(path));
  files.write(path, text);
}

/** Git may have changed the line ends. */
export const isCurrent = ({ files }: Host, path: string, text: string): boolean =>
  files.readIfPresent(path)?.replaceAll("\r\n", "\n") === text;
