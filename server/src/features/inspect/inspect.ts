import type { KubeObject } from "../../cluster/clusters";
import { shownPath } from "../../host/paths";
import { diagnoseDefinition } from "../../kro/diagnosis/definition";
import type { Diagnosis } from "../../kro/diagnosis/model";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { TypedRgd } from "../../kro/model/typed-rgd";
import { RGD_GVK, type Rgd } from "../../kro/read/rgd";
import { isGraphKind } from "../../kro/read/standalone";
import { objectName } from "../../kro/render/data";
import type { Unknown } from "../../kube/discovery/served";
import { type Gvk, gvkName } from "../../kube/gvk";
import { type FileAnalysis, standalonesOf } from "../../project/analysis";
import type { Workspace } from "../../project/workspace";
import { RULES } from "../../rules/all";
import { runRules, toFindings } from "../../rules/engine/run";
import type { Inspection } from "../../rules/live/shared/inspection";
import type { Finding } from "../../text/finding";
import { withoutSuppressed } from "../../text/suppression";
import { UserError } from "../../text/user-error";
import { code, count } from "../../text/words";
import { headOf } from "../../yaml/tree";
import { check } from "../check/file";
import { nameOfRgd } from "./find-rgd";
import { inspectionOf } from "./inspection";
import { Secrecy } from "./secrecy";
import { type Sides, sidesOf } from "./sides";
import type { Source } from "./source";

export interface InstanceName {
  readonly gvk: Gvk;
  readonly name: string;
  /** By default the context's. */
  readonly namespace?: string;
}

export interface Inspected {
  /** The RGD's file, with the live findings in place of its own. */
  readonly analysis: FileAnalysis;
  /** Its text without Secrets' values. */
  readonly quotable: string;
  readonly diagnosis: Diagnosis;
  readonly sides: Sides;
  /** A sentence on how much was compared. */
  readonly summary: string;
  /** Whether one of the graph's objects could not be read. */
  readonly partial: boolean;
}

export function unread(
  source: Source,
  what: string,
  gvk: Gvk,
  result: { readonly state: "missing" | "unserved" } | Unknown,
): UserError {
  if (result.state === "unknown") return new UserError(`${what} cannot be read (${result.reason}). ${result.detail}`);
  if (result.state === "missing")
    return new UserError(`${what} ${source.files ? `is not in ${source.title}` : "does not exist"}.`);
  const hint = isGraphKind(gvk)
    ? "Graphs need kro 0.10."
    : gvk === RGD_GVK
      ? "Is kro installed?"
      : "Is this RGD applied, and active? `kro-analyzer inspect rgd/NAME` tells.";
  return new UserError(`The cluster does not serve ${gvkName(gvk)}. ${hint}`);
}

/** The file's analysis, and the RGD in it that is wanted. */
export async function checkedRgd(workspace: Workspace, path: string, what: string, isWanted: (rgd: Rgd) => boolean) {
  const analysis = await check(workspace, path);
  const rgd = analysis?.manifests?.rgds.find(({ source }) => isWanted(source));
  if (!analysis || !rgd) throw new UserError(`${shownPath(path)} has no RGD ${what}.`);
  requireReadable(path, rgd);
  return { analysis, rgd };
}

export const checkedRgdOf = (workspace: Workspace, path: string, gvk: Gvk) =>
  checkedRgd(workspace, path, `for ${gvkName(gvk)}`, (rgd) => !!rgd.gvk && gvkName(rgd.gvk) === gvkName(gvk));

/** What renders an instance: the RGD of its kind or, for a Graph, the one of its name. */
async function rendererOf(workspace: Workspace, path: string, { gvk, name, namespace }: InstanceName) {
  const analysis = isGraphKind(gvk) ? await check(workspace, path) : undefined;
  const graph = standalonesOf(analysis).find(({ source }) => source.isNamed(name, namespace));
  if (!analysis || !graph)
    return checkedRgdOf(workspace, path, gvk).then(({ analysis, rgd }) => ({ analysis, graph: rgd }));
  requireReadable(path, graph);
  return { analysis, graph };
}

function requireReadable(path: string, { source }: TypedGraph): void {
  if (source.file.problems.length > 0)
    throw new UserError(`${shownPath(path)} has a YAML error, so what it renders is not known.`);
}

/** Says why an instance or a Graph is stuck, and compares its live objects with what the RGD in `path` renders for it. */
export async function inspectInstance(
  workspace: Workspace,
  source: Source,
  path: string,
  { gvk, name, namespace }: InstanceName,
): Promise<Inspected> {
  const { analysis, graph } = await rendererOf(workspace, path, { gvk, name, namespace });
  const result = await source.get(gvk, namespace, name);
  if (result.state !== "found") {
    const metadata = { name, namespace: graph.source.namespaced && (namespace ?? source.namespace) };
    throw unread(source, objectName({ kind: gvk.kind, metadata }), gvk, result);
  }
  const accepted = workspace.configuration(path)?.valuesFor(path).acceptedDrift ?? [];
  const inspection = await inspectionOf({ workspace, path, source }, graph, result.object, accepted);
  const { compared, gaps } = inspection;
  const drifted = compared.filter(({ drift }) => drift.some(({ kind }) => kind !== "shared")).length;
  const partial = gaps.length > 0 ? " The result is partial." : "";
  const summary = `${objectName(result.object)} in ${source.title}: ${count(compared.length, "object")} compared, ${drifted || "none"} with drift.${partial}`;
  return inspected(workspace, analysis, inspection, summary);
}

/** Says why the cluster's RGD of this name is not active, on the lines of the one in `path`. */
export async function inspectRgd(workspace: Workspace, source: Source, path: string, name: string): Promise<Inspected> {
  const { analysis, rgd } = await checkedRgd(
    workspace,
    path,
    `named ${code(name)}`,
    (each) => nameOfRgd(each) === name,
  );
  const result = await source.get(RGD_GVK, undefined, name);
  if (result.state !== "found") throw unread(source, `RGD ${name}`, RGD_GVK, result);
  const inspection = onlyDiagnosis(rgd, definitionDiagnosis(rgd, analysis, result.object));
  return inspected(workspace, analysis, inspection, `RGD ${name} was read from ${source.title}.`);
}

function definitionDiagnosis(rgd: TypedRgd, { findings }: FileAnalysis, definition: KubeObject): Diagnosis {
  const faults = findings.filter(({ severity, rule }) => severity === "error" || rule === "capability/unserved-kind");
  return diagnoseDefinition(rgd, definition, faults);
}

export const onlyDiagnosis = (rgd: TypedRgd, diagnosis: Diagnosis): Inspection => ({
  graph: rgd,
  diagnosis,
  quotable: new Secrecy([]).masked(rgd.source),
  held: undefined,
  sameAsCluster: undefined,
  compared: [],
  absent: [],
  strays: [],
  selectors: [],
  stripped: [],
  gaps: [],
});

export function liveFindings(
  workspace: Workspace,
  { path, text, comments }: FileAnalysis,
  inspection: Inspection,
): readonly Finding[] {
  const inputs = workspace.inputs(path);
  const [cause] = inspection.diagnosis.causes;
  const isFirst = ({ rule, range }: Finding) => rule === `live/${cause?.kind}` && range.start === cause?.range.start;
  // One at a time, because several fields or objects may be reported on one token.
  const all = [...runRules(RULES, "live", inspection, inputs, headOf(inspection.graph.source.node))]
    .flatMap((reported) => toFindings([reported], inputs))
    .sort((a, b) => Number(isFirst(b)) - Number(isFirst(a)) || a.range.start - b.range.start);
  return comments ? withoutSuppressed(all, text, comments) : all;
}

const inspected = (
  workspace: Workspace,
  analysis: FileAnalysis,
  inspection: Inspection,
  summary: string,
): Inspected => ({
  analysis: { ...analysis, findings: liveFindings(workspace, analysis, inspection) },
  quotable: inspection.quotable,
  diagnosis: inspection.diagnosis,
  sides: sidesOf(inspection),
  summary,
  partial: inspection.gaps.some(({ resource, reason }) => resource && reason !== "unrendered"),
});
