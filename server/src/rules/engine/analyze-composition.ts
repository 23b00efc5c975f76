import type { TypedRgd } from "../../kro/model/typed-rgd";
import type { Emitted } from "../../kro/read/emitted";
import type { Topology } from "../../kro/topology/model";
import { type Finding, samePlace } from "../../text/finding";
import { emptyAt } from "../../text/range";
import { type CommentSyntax, withoutSuppressed } from "../../text/suppression";
import type { Composition, Interpretation } from "../../typekro/lowering/output/model";
import { placeOf } from "../../typekro/values/places";
import type { Fault } from "../../typekro/values/types";
import { RULES } from "../all";
import type { Inputs } from "../rule";
import { faultInHelper, helperReports } from "../structure/fault-in-helper";
import { CUT_SHORT, notFollowed } from "../structure/not-followed";
import { analyzeEmitted } from "./analyze-emitted";
import type { CleanParts } from "./clean-parts";
import { type Reported, runRules, toFindings } from "./run";

/** A file that defines compositions. */
export interface Source extends Interpretation {
  readonly path: string;
  /** The version of TypeKro that it would load. */
  readonly installed: string | undefined;
}

/** The RGDs of the compositions in the script at `path`. */
export interface TypedEmitted extends Emitted {
  readonly path: string;
  readonly rgds: readonly TypedRgd[];
  /** The composition of each. */
  readonly graphs: readonly Topology[];
  /** For each of them, the errors for which kro would refuse it, in whichever script they stand. */
  readonly refusals: readonly (readonly Finding[])[];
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
  clean?: CleanParts,
): { findings: Finding[]; graphs: Topology[]; emitted: TypedEmitted[] } {
  clean?.age();
  const emitted: TypedEmitted[] = [];
  const calls = sources.flatMap(({ compositions }) => compositions.flatMap(({ nested }) => nested));
  const reported: Reported[] = [];
  for (const source of sources) {
    const own = source.path === path;
    if (own && source.cutShort)
      reported.push({ rule: notFollowed, report: { range: emptyAt(0), message: source.refusal ?? CUT_SHORT } });
    const analyses = source.emitted ? analyzeEmitted(source.emitted, source.installed, inputs, clean) : [];
    const rgds = analyses.map(({ rgd }) => rgd);
    const refusals = analyses.map((each) =>
      toFindings(each.reported, inputs).filter(({ severity }) => severity === "error"),
    );
    const rendering = source.compositions.filter(({ directOnly }) => !directOnly);
    const graphs = rendering.map(({ graph }) => graph);
    if (source.emitted) emitted.push({ ...source.emitted, path: source.path, rgds, graphs, refusals });
    for (const [index, composition] of rendering.entries()) {
      // Where it is nested, TypeKro resolves its variables in another way, and writes no schema for it.
      const isNested = calls.some(({ place }) => samePlace(place, composition.graph.place));
      const faults = composition.faults.filter(
        (fault) => !readsOnlyConstants(fault, composition, calls) && !(isNested && fault.onlyAlone),
      );
      // Where it is always given a constant, its RGD reads no such field.
      const constants = constantFields(composition, calls).map((field) => `schema.spec.${field}`);
      const inRgd = analyses[index]?.reported.filter(
        ({ line, isLeftName }) => !(isNested && isLeftName) && !constants.some((field) => line.includes(field)),
      );
      const all = check({ ...composition, faults }, inRgd ?? [], source, inputs);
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
  return { findings: withoutSuppressed(findings, text, comments), graphs, emitted };
}

function check(
  composition: Composition,
  inRgd: readonly Reported[],
  { installed }: Source,
  inputs: Inputs,
): Reported[] {
  const own = runRules(RULES, "composition", { ...composition, installed }, inputs, emptyAt(0));
  // A fault of the source explains what the RGD's rules find at the same place, even if its rule is off.
  const explained = [
    ...composition.faults.map(({ node, range }) => placeOf(node, range)),
    ...own.map(({ report }) => report),
  ];
  const isExplained = ({ report: { path, range } }: Reported) =>
    explained.some((each) => each.path === path && each.range.start < range.end && range.start < each.range.end);
  return [
    ...own,
    ...inRgd.filter((each) => !isExplained(each)),
    ...runRules(RULES, "topology", composition.graph, inputs, emptyAt(0)),
  ];
}

/** A composition that is always nested with a constant for a field never sees a placeholder there. */
function constantFields({ graph }: Composition, calls: Composition["nested"]): string[] {
  const own = calls.filter(({ place }) => samePlace(place, graph.place));
  return own[0]?.constants.filter((field) => own.every(({ constants }) => constants.includes(field))) ?? [];
}

function readsOnlyConstants({ refs, kind }: Fault, composition: Composition, calls: Composition["nested"]): boolean {
  const fields = refs.flatMap(({ resource, path }) => (resource ? [] : path.slice(0, 1)));
  const constants = constantFields(composition, calls);
  return kind !== "dropped-field" && fields.length > 0 && fields.every((field) => constants.includes(field));
}
