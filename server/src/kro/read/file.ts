import { type Gvk, gvkOf } from "../../kube/gvk";
import type { Range } from "../../text/range";
import { parseYaml, type YamlFile } from "../../yaml/parse";
import { templateAction } from "../../yaml/tokens";
import { entriesOf, itemsOf, type Mapping, type Node, nodeAt, textAt } from "../../yaml/tree";
import { nodeAtOrMisspelt, wellFormedGvk } from "./node";
import { RGD_KIND, Rgd } from "./rgd";
import { GRAPH_GVK, StandaloneGraph } from "./standalone";

/** What a file's place in the workspace says of it. */
export type FileRole = "helm-template" | "patch";

/** Looks like an RGD, but is not one that kro would be given as it stands. */
export interface Fragment {
  readonly reason: FileRole | "assertion";
  readonly range: Range;
}

/** The objects of a YAML or JSON file, sorted by what they are to us. */
export interface ManifestFile {
  readonly yaml: YamlFile;
  readonly rgds: readonly Rgd[];
  /** The RGDs and the Graphs, in file order. */
  readonly sources: readonly (Rgd | StandaloneGraph)[];
  readonly fragments: readonly Fragment[];
  /** Every other object. Those of a kind that an RGD defines are its instances. */
  readonly others: readonly Mapping[];
  /** The other objects of a template or a patch. Each is a fragment if an RGD defines its kind. */
  readonly partial?: readonly (Fragment & { readonly gvk: Gvk })[];
  /** Where the text declares an RGD or an instance, when a syntax error or a limit may have kept it out of the tree. */
  readonly lost?: Range;
  /** The other kinds that such a text declares. Each is lost too if an RGD defines it. */
  readonly maybeLost?: readonly { readonly gvk: Gvk; readonly range: Range }[];
}

// Anchored at the margin, so that an RGD merely named in a `target:` or quoted in a block does not count.
const kindLine = (kind: string) => new RegExp(String.raw`(?:^kind|"kind")[^\S\n]*:[^\S\n]*["']?(${kind})\b`, "md");
const [RGD_KIND_LINE, GRAPH_KIND_LINE] = [kindLine(RGD_KIND), kindLine(GRAPH_GVK.kind)];

/** Where a file that cannot be parsed still declares an RGD or a Graph. */
function declaredRgd(text: string): Range | undefined {
  const found = RGD_KIND_LINE.exec(text) ?? (text.includes("kro.run/") ? GRAPH_KIND_LINE.exec(text) : undefined);
  const [start, end] = found?.indices?.[1] ?? [];
  return start === undefined || end === undefined ? undefined : { start, end };
}

/** The kinds that a file which cannot be parsed may hold. */
function declaredKinds(text: string): { gvk: Gvk; range: Range }[] {
  const valuesOf = (key: string) => {
    const matches = text.matchAll(new RegExp(String.raw`(?:^${key}|"${key}")[^\S\n]*:[^\S\n]*["']?([\w./-]+)`, "gmd"));
    return [...new Map([...matches].reverse().map(({ 1: value = "", indices }) => [value, indices?.[1]?.[0] ?? 0]))];
  };
  const apiVersions = valuesOf("apiVersion");
  return valuesOf("kind")
    .sort(([, a], [, b]) => a - b)
    .flatMap(([kind, start]) =>
      apiVersions.map(([each]) => ({ gvk: gvkOf(each, kind), range: { start, end: start + kind.length } })),
    );
}

export function readManifests(text: string, role?: FileRole, earlier?: YamlFile): ManifestFile {
  const unparsed = () => ({
    yaml: { ...parseYaml(""), text, regular: false },
    rgds: [],
    sources: [],
    fragments: [],
    others: [],
  });
  const action = templateAction(text);
  if (action || role === "helm-template") {
    const declared = declaredRgd(text);
    const fragments: Fragment[] = declared ? [{ reason: "helm-template", range: action ?? declared }] : [];
    const partial = declaredKinds(text).map(({ gvk, range }) => ({
      gvk,
      reason: "helm-template" as const,
      range: action ?? range,
    }));
    return { ...unparsed(), fragments, partial };
  }
  const yaml = parseYaml(text, earlier);
  const partial: (Fragment & { gvk: Gvk })[] = [];
  const sources: (Rgd | StandaloneGraph)[] = [];
  const file = { yaml, sources, fragments: [] as Fragment[], others: [] as Mapping[], partial };
  for (const object of yaml.documents.flatMap(objectsOf)) {
    const kind = textAt(object, "kind");
    // Without an apiVersion it is an RGD being typed; with another group's it is someone else's kind.
    const ours = /^kro\.run(\/|$)/.test(
      textAt(object, "apiVersion")?.value ?? (kind?.value === RGD_KIND ? "kro.run" : ""),
    );
    if (ours && kind?.value === RGD_KIND) {
      const reason = role ?? (isAssertion(object) ? "assertion" : undefined);
      if (reason) file.fragments.push({ reason, range: kind });
      else sources.push(new Rgd(object, yaml));
    } else if (ours && kind?.value === GRAPH_GVK.kind && isGraph(object)) {
      if (role) file.fragments.push({ reason: role, range: kind });
      else sources.push(new StandaloneGraph(object, yaml));
    } else if (role && kind) {
      const gvk = wellFormedGvk(object);
      if (gvk) partial.push({ gvk, reason: role, range: kind });
    } else file.others.push(object);
  }
  const unread = yaml.refusal !== undefined || yaml.problems.length > 0;
  const rgds = sources.filter((source) => source instanceof Rgd);
  return unread && sources.length + file.fragments.length === 0
    ? { ...file, rgds, lost: declaredRgd(text), maybeLost: declaredKinds(text) }
    : { ...file, rgds };
}

/** An RGD may define a kind of this name too, whose instances have other fields. An assertion has only a status. */
function isGraph(object: Mapping): boolean {
  const spec = nodeAtOrMisspelt(object, "spec");
  if (nodeAtOrMisspelt(spec, "nodes") || nodeAt(spec, "resources")) return true;
  return !nodeAt(object, "status") && entriesOf(spec).every(({ name }) => name === "serviceAccountName");
}

function objectsOf(node: Node): Mapping[] {
  if (node.kind !== "map") return [];
  const items = nodeAt(node, "items");
  return items && textAt(node, "kind")?.value.endsWith("List") ? itemsOf(items).flatMap(objectsOf) : [node];
}

function isAssertion(object: Mapping): boolean {
  const isWhole = (resource: Node) => nodeAt(resource, "template") || nodeAt(resource, "externalRef");
  const complete =
    ["kind", "apiVersion"].every((key) => nodeAt(object, "spec", "schema", key)) &&
    itemsOf(nodeAt(object, "spec", "resources")).every(isWhole);
  const keys = entriesOf(object).map(({ name }) => name);
  // An empty status is only what an export leaves behind. Chainsaw writes its queries as keys in parentheses.
  const asserts = entriesOf(nodeAt(object, "status")).length > 0 || keys.some((key) => /^[(~]/.test(key));
  const onlyNames =
    !object.damaged && !!nodeAt(object, "metadata") && keys.sort().join() === "apiVersion,kind,metadata";
  return onlyNames || (asserts && !complete);
}
