import type { Connection } from "../../cluster/connection";
import { shownPath } from "../../host/paths";
import type { Rgd } from "../../kro/read/rgd";
import { objectName } from "../../kro/render/data";
import type { Unknown } from "../../kube/discovery/served";
import { type Gvk, gvkName } from "../../kube/gvk";
import { fieldOf } from "../../kube/ownership/managed-fields";
import type { FileAnalysis } from "../../project/analysis";
import type { Workspace } from "../../project/workspace";
import { RULES } from "../../rules/all";
import { runRules, toFindings } from "../../rules/engine/run";
import type { Inspection } from "../../rules/live/shared/inspection";
import { withoutSuppressed } from "../../text/suppression";
import { UserError } from "../../text/user-error";
import { count } from "../../text/words";
import { headOf } from "../../yaml/tree";
import { check } from "../check/file";
import { inspectionOf } from "./inspection";
import { type Sides, sidesOf } from "./sides";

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
  readonly sides: Sides;
  /** A sentence on how much was compared. */
  readonly summary: string;
  /** Whether one of the graph's objects could not be read. */
  readonly partial: boolean;
}

const definesKind = (rgd: Rgd, gvk: Gvk): boolean => rgd.gvk !== undefined && gvkName(rgd.gvk) === gvkName(gvk);

function unread(what: string, gvk: Gvk, result: { readonly state: "missing" | "unserved" } | Unknown): UserError {
  if (result.state === "unknown") return new UserError(`${what} cannot be read (${result.reason}). ${result.detail}`);
  if (result.state === "missing") return new UserError(`${what} does not exist.`);
  return new UserError(`The cluster does not serve ${gvkName(gvk)}. Is this RGD applied, and active?`);
}

/** In every namespace or, for a user who may not see them all, in the context's. */
export async function instancesOf(
  connection: Connection,
  gvks: readonly Gvk[],
): Promise<(InstanceName & { readonly state?: string })[]> {
  const served = gvks.filter(
    ({ group, kind, version }) => connection.view()?.ask(group, kind, [version]).state !== "unserved",
  );
  // Of several RGDs in one file, some may not be applied.
  const lists = (served.length > 0 ? served : gvks).map(async (gvk) => {
    let result = await connection.list(gvk);
    if (result.state === "unknown" && result.reason === "forbidden")
      result = await connection.list(gvk, { namespace: connection.status().namespace });
    if (result.state !== "found") throw unread(`The list of ${gvk.kind} objects`, gvk, result);
    const text = (value: unknown) => (typeof value === "string" ? value : undefined);
    return result.objects.map((object) => ({
      gvk,
      name: object.metadata.name,
      namespace: text(object.metadata.namespace),
      state: text(fieldOf(object, "status", "state")),
    }));
  });
  return (await Promise.all(lists)).flat();
}

/** Compares an instance's live objects with what the RGD in `path` renders for it. */
export async function inspectInstance(
  workspace: Workspace,
  connection: Connection,
  path: string,
  { gvk, name, namespace }: InstanceName,
): Promise<Inspected> {
  const analysis = await check(workspace, path);
  const rgd = analysis?.manifests?.rgds.find(({ source }) => definesKind(source, gvk));
  if (!analysis || !rgd) throw new UserError(`${shownPath(path)} has no RGD for ${gvkName(gvk)}.`);
  if (rgd.source.file.problems.length > 0)
    throw new UserError(`${shownPath(path)} has a YAML error, so what it renders is not known.`);
  const result = await connection.get(gvk, namespace, name);
  if (result.state !== "found") {
    const metadata = { name, namespace: rgd.source.namespaced && (namespace ?? connection.status().namespace) };
    throw unread(objectName({ kind: gvk.kind, metadata }), gvk, result);
  }
  const accepted = workspace.configuration(path)?.valuesFor(path).acceptedDrift ?? [];
  const inspection = await inspectionOf(rgd, result.object, connection, accepted);
  const inputs = workspace.inputs(path);
  // One at a time, because several fields or objects may be reported on one token.
  const all = [...runRules(RULES, "live", inspection, inputs, headOf(rgd.source.node))]
    .flatMap((reported) => toFindings([reported], inputs))
    .sort((a, b) => a.range.start - b.range.start);
  const findings = analysis.comments ? withoutSuppressed(all, analysis.text, analysis.comments) : all;
  return {
    analysis: { ...analysis, findings },
    quotable: inspection.quotable,
    sides: sidesOf(inspection),
    summary: summaryOf(objectName(result.object), connection, inspection),
    partial: inspection.gaps.some(({ resource, reason }) => resource && reason !== "unrendered"),
  };
}

function summaryOf(instance: string, connection: Connection, { compared, gaps }: Inspection): string {
  const drifted = compared.filter(({ drift }) => drift.some(({ kind }) => kind !== "shared")).length;
  const partial = gaps.length > 0 ? " The result is partial." : "";
  return `${instance} in context "${connection.status().context}": ${count(compared.length, "object")} compared, ${drifted || "none"} with drift.${partial}`;
}
