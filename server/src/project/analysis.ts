import type { TypedGraph } from "../kro/model/typed-graph";
import type { TypedRgd } from "../kro/model/typed-rgd";
import { isStandalone, type TypedStandaloneGraph } from "../kro/model/typed-standalone";
import type { SourceGraph } from "../kro/read/graph";
import { Rgd } from "../kro/read/rgd";
import { stampedIn } from "../kro/read/stamped";
import type { Kro } from "../kro/releases";
import { kindsOf, type Topology } from "../kro/topology/model";
import type { Gvk } from "../kube/gvk";
import type { ManifestAnalysis } from "../rules/engine/analyze";
import type { TypedEmitted } from "../rules/engine/analyze-composition";
import { failureText, toFindings } from "../rules/engine/run";
import { error as internalError } from "../rules/internal/error";
import type { Inputs } from "../rules/rule";
import type { Finding } from "../text/finding";
import { contains, emptyAt, touches } from "../text/range";
import type { CommentSyntax } from "../text/suppression";

/** What is known of one file that concerns kro. */
export interface FileAnalysis {
  readonly path: string;
  readonly text: string;
  readonly kro: Kro;
  /** All of them are in this file. */
  readonly findings: readonly Finding[];
  /** Only the errors are this text's own. The other findings were moved from an earlier text, and have no fixes. */
  readonly provisional?: boolean;
  /** How many more the baseline hides. */
  readonly baselined?: number;
  /** The rule of each entry of the baseline that hid nothing. */
  readonly unusedEntries?: readonly string[];
  readonly graphs: readonly Topology[];
  /** Absent for JSON, which has no comments. */
  readonly comments: CommentSyntax | undefined;
  /** The model of a YAML or JSON file. */
  readonly manifests?: ManifestAnalysis;
  /** For a script, the RGDs of its own compositions and of those that reach it. */
  readonly emitted?: readonly TypedEmitted[];
}

/** The kinds that graphs use, and those that RGDs define, which are compared with the cluster's. */
export const kindsInRgds = (sources: readonly SourceGraph[]): Gvk[] =>
  sources.flatMap((source) => [...(source instanceof Rgd && source.gvk ? [source.gvk] : []), ...kindsUsedIn(source)]);

/** Those of its nodes, and of the Graphs that it stamps out. */
export const kindsUsedIn = (source: SourceGraph): Gvk[] => [
  ...source.resources.flatMap(({ gvk }) => gvk ?? []),
  ...stampedIn(source).flatMap(kindsUsedIn),
];

export const kindsIn = ({ manifests, graphs }: FileAnalysis): Gvk[] =>
  manifests ? kindsInRgds(manifests.file.sources) : graphs.flatMap(kindsOf);

export const ownEmitted = ({ path, emitted }: FileAnalysis): TypedEmitted | undefined =>
  emitted?.find((each) => each.path === path);

/** The RGDs that a file holds, or that its compositions will render. */
export const rgdsOf = (analysis: FileAnalysis | undefined): readonly TypedRgd[] =>
  (analysis && (analysis.manifests ?? ownEmitted(analysis))?.rgds) ?? [];

export const standalonesOf = (analysis: FileAnalysis | undefined): TypedStandaloneGraph[] =>
  analysis?.manifests?.models.filter(isStandalone) ?? [];

/** The errors for which kro would refuse one of the RGDs that a file holds or renders, or else any of them. */
export function refusalsIn(analysis: FileAnalysis, graph?: TypedGraph): Finding[] {
  const errors = analysis.findings.filter(({ severity }) => severity === "error");
  const emitted = ownEmitted(analysis);
  if (!emitted) {
    const { sources = [], others = [] } = analysis.manifests?.file ?? {};
    const elsewhere = [...others, ...sources.filter((each) => graph && each !== graph.source).map(({ node }) => node)];
    return errors.filter(({ range }) => !elsewhere.some((node) => contains(node, range)));
  }
  const found = emitted.refusals.filter((_, index) => !graph || emitted.rgds[index] === graph).flat();
  // Here a composition's own rule may have worded it, or a comment may have silenced it.
  const isOwn = ({ path }: Finding) => path === analysis.path;
  const own = errors.filter(({ range }) => found.some((each) => isOwn(each) && touches(each.range, range)));
  return [...own, ...found.filter((each) => !isOwn(each))];
}

export interface Coverage {
  readonly resources: number;
  readonly withSchema: number;
}

export function coverageOf({ manifests }: FileAnalysis): Coverage {
  const typed = (manifests?.models ?? []).flatMap((graph) =>
    graph.source.resources
      .filter(({ role }) => role !== "def" && role !== "graph")
      .map((resource) => graph.definitionOf(resource)),
  );
  return { resources: typed.length, withSchema: typed.filter(Boolean).length };
}

/** For a failure outside any rule, which must neither end the run nor pass for a clean file. */
export function failedAnalysis(path: string, text: string, inputs: Inputs, error: unknown): FileAnalysis {
  const report = { range: emptyAt(0), message: failureText("reading this file", error) };
  const findings = toFindings([{ rule: internalError, report }], inputs);
  return { path, text, kro: inputs.kro, findings, graphs: [], comments: undefined };
}
