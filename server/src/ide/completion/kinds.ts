import type { TypedGraph } from "../../kro/model/typed-graph";
import type { GraphNode } from "../../kro/read/node";
import { apiVersionOf, type Gvk, gvkName } from "../../kube/gvk";
import type { TextEdit } from "../../text/edit";
import { addEntry, scalarText, setValue } from "../../yaml/edits";
import { entryAt, type Mapping, textAt } from "../../yaml/tree";
import type { Completion } from "./item";

/** The workspace's kinds, and then the cluster's. With no cluster, the bundled Kubernetes stands in. */
function knownKinds({ catalog }: TypedGraph, local: readonly Gvk[]): Gvk[] {
  // A kind that cannot be read back, such as a TokenReview, is a request and no object.
  const served = (catalog.cluster ?? catalog.bundled).kinds.filter(({ verbs }) => verbs.includes("get"));
  return [...new Map([...local, ...served].map((gvk) => [gvkName(gvk), gvk])).values()];
}

/** Those at which the written kind is served, or else all. */
export function apiVersions(graph: TypedGraph, { body }: GraphNode, local: readonly Gvk[]): Completion[] {
  const known = knownKinds(graph, local);
  const fitting = known.filter(({ kind }) => kind === textAt(body, "kind")?.value);
  const names = new Set((fitting.length > 0 ? fitting : known).map(apiVersionOf));
  return [...names].map((label) => ({ label, kind: "value" }));
}

/** Those of the written `apiVersion` come first. Any other brings its own. */
export function kinds(graph: TypedGraph, { body }: GraphNode, local: readonly Gvk[]): Completion[] {
  const written = textAt(body, "apiVersion")?.value;
  const fits = (gvk: Gvk) => apiVersionOf(gvk) === written;
  return knownKinds(graph, local)
    .sort((a, b) => Number(fits(b)) - Number(fits(a)))
    .map((gvk) => ({
      label: gvk.kind,
      kind: "type",
      detail: apiVersionOf(gvk),
      edits: body && !fits(gvk) ? setApiVersion(body, apiVersionOf(gvk)) : undefined,
    }));
}

function setApiVersion(body: Mapping, apiVersion: string): TextEdit[] | undefined {
  const entry = entryAt(body, "apiVersion");
  const text = scalarText(apiVersion, body.flow);
  if (!entry) return addEntry(body, "apiVersion", text);
  const { value } = entry;
  // An alias stands elsewhere too, and is not ours to change.
  if (value.kind !== "scalar" || value.parent !== body) return undefined;
  const bare = value.start === value.end && value.source[value.start - 1] === ":";
  return bare ? [{ range: value, text: ` ${text}` }] : setValue(value, apiVersion);
}
