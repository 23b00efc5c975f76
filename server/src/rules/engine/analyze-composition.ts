import type { Topology } from "../../kro/topology/model";
import type { Finding, Place } from "../../text/finding";
import { emptyAt } from "../../text/range";
import { type CommentSyntax, withoutSuppressed } from "../../text/suppression";
import type { Composition, Interpretation } from "../../typekro/lowering/output/model";
import type { Fault } from "../../typekro/values/types";
import { RULES } from "../all";
import type { Inputs } from "../rule";
import { faultInHelper, helperReports } from "../structure/fault-in-helper";
import { CUT_SHORT, notFollowed } from "../structure/not-followed";
import { type Reported, runRules, toFindings } from "./run";

/** A file that defines compositions. */
export interface Source extends Interpretation {
  readonly path: string;
  /** The version of TypeKro that it would load. */
  readonly installed: string | undefined;
}

export interface Script {
  readonly path: string;
  readonly text: string;
  readonly comments: CommentSyntax;
}

/** The findings in one script, from the compositions that it defines and those that reach it. */
export function analyzeCompositions(
  { path, text, comments }: Script,
  sources: readonly Source[],
  inputs: Inputs,
): { findings: Finding[]; graphs: Topology[] } {
  const calls = sources.flatMap(({ compositions }) => compositions.flatMap(({ nested }) => nested));
  const reported: Reported[] = [];
  for (const source of sources) {
    const own = source.path === path;
    if (own && source.cutShort)
      reported.push({ rule: notFollowed, report: { range: emptyAt(0), message: source.refusal ?? CUT_SHORT } });
    for (const composition of source.compositions) {
      const faults = composition.faults.filter((fault) => !readsOnlyConstants(fault, composition, calls));
      const all = check({ ...composition, faults }, source, inputs);
      reported.push(...all.filter(({ report }) => (report.path ?? source.path) === path));
      const elsewhere = own ? toFindings(all, inputs).filter((finding) => (finding.path ?? path) !== path) : [];
      reported.push(
        ...helperReports(elsewhere, composition.graph.place, path).map((report) => ({ rule: faultInHelper, report })),
      );
    }
  }
  const findings = toFindings(reported, inputs).map((finding) => ({ ...finding, path: undefined }));
  const graphs = sources
    .flatMap((source) => (source.path === path ? source.compositions : []))
    .map(({ graph }) => graph);
  return { findings: withoutSuppressed(findings, text, comments), graphs };
}

function check(composition: Composition, { installed }: Source, inputs: Inputs): Reported[] {
  if (composition.directOnly) return [];
  return [
    ...runRules(RULES, "composition", { ...composition, installed }, inputs, emptyAt(0)),
    ...runRules(RULES, "topology", composition.graph, inputs, emptyAt(0)),
  ];
}

const samePlace = (a: Place, b: Place): boolean => a.path === b.path && a.range.start === b.range.start;

/** A composition that is always nested with a constant for a field never sees a placeholder there. */
function readsOnlyConstants({ refs, kind }: Fault, { graph }: Composition, calls: Composition["nested"]): boolean {
  const fields = refs.flatMap(({ resource, path }) => (resource ? [] : path.slice(0, 1)));
  const own = calls.filter(({ place }) => samePlace(place, graph.place));
  const constant = (field: string) => own.every(({ constants }) => constants.includes(field));
  return kind !== "dropped-field" && own.length > 0 && fields.length > 0 && fields.every(constant);
}
