import { topologyOf } from "../../kro/model/topology";
import type { TypedGraph } from "../../kro/model/typed-graph";
import { TypedRgd } from "../../kro/model/typed-rgd";
import { kroForGraphs, TypedStandaloneGraph } from "../../kro/model/typed-standalone";
import type { ManifestFile } from "../../kro/read/file";
import { nearMissOf } from "../../kro/read/near-miss";
import { wellFormedGvk } from "../../kro/read/node";
import { Rgd } from "../../kro/read/rgd";
import type { Topology } from "../../kro/topology/model";
import type { Finding } from "../../text/finding";
import { emptyAt } from "../../text/range";
import { type Ignore, suppress } from "../../text/suppression";
import { yamlComments } from "../../yaml/comments";
import { headOf } from "../../yaml/tree";
import { RULES } from "../all";
import type { Inputs, Subjects } from "../rule";
import { checkGraph } from "./check-graph";
import type { CleanParts } from "./clean-parts";
import { INTERNAL_ERROR, runRules, severityOf, toFindings } from "./run";
import { withStamped } from "./stamped";
import { checkUnderVersions } from "./versions";

export interface ManifestAnalysis {
  readonly file: ManifestFile;
  /** The RGDs and the Graphs, in file order. */
  readonly models: readonly TypedGraph[];
  readonly rgds: readonly TypedRgd[];
  readonly instances: readonly Subjects["instance"][];
  readonly graphs: readonly Topology[];
  readonly findings: readonly Finding[];
  readonly unusedIgnores: readonly Ignore[];
  /** Whether a note, ignored or not, says that something was not checked. */
  readonly hasNotes: boolean;
  /** False for YAML that has nothing to do with kro, which gets nothing from us. */
  readonly relevant: boolean;
}

/** Checks a YAML or JSON file. It is a pure function of the text and the inputs, which `clean` only makes quicker. */
export function analyzeManifests(read: ManifestFile, inputs: Inputs, clean?: CleanParts): ManifestAnalysis {
  clean?.age();
  const partial = read.partial?.filter(({ gvk }) => inputs.catalog.instanceKind(gvk)) ?? [];
  const lost = read.lost ?? read.maybeLost?.find(({ gvk }) => inputs.catalog.instanceKind(gvk))?.range;
  const file = { ...read, fragments: [...read.fragments, ...partial], lost };
  const judged = file.sources.map((source) => {
    if (!(source instanceof Rgd)) {
      const graph = new TypedStandaloneGraph(source, kroForGraphs(inputs.kro), inputs.catalog);
      return { graph, reported: withStamped(graph, checkGraph(graph, inputs, clean), inputs) };
    }
    const rgd = new TypedRgd(source.readBy(inputs.kro.release), inputs.kro, inputs.catalog);
    const { graph, reported } = checkUnderVersions(rgd, inputs, clean);
    return { graph, reported: withStamped(graph, reported, inputs) };
  });
  const models = judged.map(({ graph }) => graph);
  const rgds = models.filter((graph) => graph instanceof TypedRgd);
  const instances = file.others.flatMap((node) => {
    const gvk = wellFormedGvk(node);
    const definition = gvk && inputs.catalog.instanceKind(gvk);
    return definition ? { node, definition } : [];
  });
  const known = new Set(instances.map(({ node }) => node));
  const misses = file.others.flatMap((node) =>
    known.has(node) || node.damaged ? [] : (nearMissOf(node, inputs.catalog) ?? []),
  );
  const relevant = models.length + instances.length + misses.length + file.fragments.length > 0 || lost !== undefined;
  const reported = [
    ...(relevant ? runRules(RULES, "file", file, inputs, emptyAt(0)) : []),
    ...judged.flatMap(({ reported }) => reported),
    ...misses.flatMap((miss) => runRules(RULES, "nearMiss", miss, inputs, headOf(miss.node))),
    ...instances.flatMap((instance) => runRules(RULES, "instance", instance, inputs, headOf(instance.node))),
  ];
  const { text } = file.yaml;
  const visible = suppress(toFindings(reported, inputs), text, yamlComments(text));
  const hasNotes = reported.some((each) => severityOf(each) === "info" || each.rule.id === INTERNAL_ERROR);
  return { file, models, rgds, instances, graphs: models.map(topologyOf), ...visible, hasNotes, relevant };
}
