import { join } from "node:path";
import type { KubeObject } from "../../cluster/clusters";
import { isWithin, shownPath } from "../../host/paths";
import { pluralOf } from "../../kro/model/plural";
import { readManifests } from "../../kro/read/file";
import { RGD_GVK, RGD_KIND, type Rgd } from "../../kro/read/rgd";
import { yamlText } from "../../kro/render/yaml-text";
import type { Gvk } from "../../kube/gvk";
import { groupKindName } from "../../kube/ownership/applyset";
import { fieldOf } from "../../kube/ownership/managed-fields";
import type { Workspace } from "../../project/workspace";
import { UserError } from "../../text/user-error";
import { advice, code, nearest, series } from "../../text/words";
import { textAt } from "../../yaml/tree";
import type { Source } from "./source";

export interface FoundRgd {
  readonly path: string;
  readonly gvk: Gvk | undefined;
  /** There is no such file: the text is that of the cluster's RGD. */
  readonly fromCluster: boolean;
}

/** A kind as kubectl takes it: in any case, singular or plural, with or without its group. */
export const isCalled = (gvk: Gvk, name: string): boolean =>
  [gvk.kind, pluralOf(gvk.kind)]
    .flatMap((word) => [word, `${word}.${gvk.group}`, `${word}.${gvk.version}.${gvk.group}`])
    .some((word) => word.toLowerCase() === name.toLowerCase());

export const meansRgd = (kind: string): boolean => /^rgds?$/i.test(kind) || isCalled(RGD_GVK, kind);

export const nameOfRgd = ({ node }: Rgd): string | undefined => textAt(node, "metadata", "name")?.value;

/** The cluster's RGD as its author might have written it. */
export function definitionText({ apiVersion, kind, metadata, spec }: KubeObject): string {
  const { "kubectl.kubernetes.io/last-applied-configuration": _, ...annotations } = Object(metadata.annotations);
  const annotated = Object.keys(annotations).length > 0 && { annotations };
  return yamlText({
    apiVersion,
    kind,
    metadata: { name: metadata.name, ...annotated },
    spec: { schema: fieldOf(spec, "schema"), ...Object(spec) },
  });
}

/** The RGD that serves an object, if it is an instance and the RGD can be read. */
export async function definitionOf(source: Source, instance: KubeObject): Promise<KubeObject | undefined> {
  const name = fieldOf(instance, "metadata", "labels", "kro.run/resource-graph-definition-name");
  const result = typeof name === "string" ? await source.get(RGD_GVK, undefined, name) : undefined;
  const definition = result?.state === "found" ? result.object : undefined;
  // An operator may have copied the label onto something else.
  return fieldOf(definition, "spec", "schema", "kind") === instance.kind ? definition : undefined;
}

/** The RGD of a kind or of a name: in `target`, or else the cluster's own, unless `target` is a file. */
export async function findRgd(
  workspace: Workspace,
  source: Source,
  target: string,
  wanted: { readonly kind: string } | { readonly name: string },
): Promise<FoundRgd> {
  const sought = "kind" in wanted ? wanted.kind : wanted.name;
  const matches = (rgd: Rgd) => ("kind" in wanted ? !!rgd.gvk && isCalled(rgd.gvk, sought) : nameOfRgd(rgd) === sought);
  const index = workspace.folderOf(target);
  await index.scan();
  const isFile = workspace.host.files.typeOf(target) === "file";
  const paths = isFile
    ? [target]
    : index.rgdFiles().filter((path) => isWithin(target, path) && !source.files?.includes(path));
  const local = paths.flatMap((path) => workspace.documents.manifests(path).rgds.map((rgd) => ({ path, rgd })));
  const matching = local.filter(({ rgd }) => matches(rgd));
  const [first, second] = matching;
  if (second) {
    const files = series([...new Set(matching.map(({ path }) => shownPath(path)))]);
    throw new UserError(`${code(sought)} is defined more than once, in ${files}. Name the RGD's file after it.`);
  }
  if (first) return { path: first.path, gvk: first.rgd.gvk, fromCluster: false };

  const listed = isFile ? undefined : await source.list(RGD_GVK);
  // Of two RGDs for one kind, the active one has it.
  const live = (listed?.state === "found" ? listed.objects : [])
    .toSorted(
      (a, b) => Number(fieldOf(b, "status", "state") === "Active") - Number(fieldOf(a, "status", "state") === "Active"),
    )
    .flatMap((object) => readManifests(definitionText(object)).rgds);
  const [served, ...rivals] = live.filter(matches);
  const groups = new Set([served, ...rivals].flatMap((rgd) => (rgd?.gvk ? groupKindName(rgd.gvk) : [])));
  if (groups.size > 1)
    throw new UserError(`${code(sought)} may mean ${series([...groups].map(code), "or")}. Add the group.`);
  if (served) {
    const path = join(target, `<rgd ${nameOfRgd(served)?.replace(/[/\\]/g, "-")}>`);
    workspace.setText(path, served.file.text);
    return { path, gvk: served.gvk, fromCluster: true };
  }
  const all = [...local.map(({ rgd }) => rgd), ...live];
  const names = [...new Set(all.flatMap((rgd) => ("kind" in wanted ? rgd.gvk?.kind : nameOfRgd(rgd)) ?? []))];
  const where = listed?.state === "found" ? ` or in ${source.title}` : "";
  const unlisted =
    listed?.state === "unknown" ? ` The cluster's ${RGD_KIND}s cannot be listed (${listed.reason}).` : "";
  throw new UserError(
    `No RGD in ${shownPath(target)}${where} ${"kind" in wanted ? "defines" : "is named"} ${code(sought)}.${advice(nearest(sought, names), names, "kind" in wanted ? "kinds" : "names")}${unlisted}`,
  );
}
