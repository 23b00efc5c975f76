import type { Graph } from "../graph/model";
import type { ManifestFile } from "../rgd/file";
import { graphOf } from "../rgd/graph";
import { wellFormedGvk } from "../rgd/model";
import { nearMissOf } from "../rgd/near-miss";
import type { TypedRgd } from "../rgd/typed";
import type { Finding } from "../text/finding";
import { emptyAt } from "../text/range";
import { withoutSuppressed } from "../text/suppression";
import { yamlComments } from "../yaml/comments";
import { headOf } from "../yaml/tree";
import { RULES } from "./all";
import { type LastCheck, recordOf } from "./last-check";
import { plan } from "./recheck";
import type { Inputs, Rule, Subjects } from "./rule";
import { type Reported, runRules, toFindings } from "./run";
import { withVersions } from "./versions";

export interface ManifestAnalysis {
  readonly file: ManifestFile;
  readonly rgds: readonly TypedRgd[];
  readonly instances: readonly Subjects["instance"][];
  readonly graphs: readonly Graph[];
  readonly findings: readonly Finding[];
  /** False for YAML that has nothing to do with kro, which gets nothing from us. */
  readonly relevant: boolean;
  /** What the check after the next edit can build on. */
  record(): LastCheck | undefined;
}

/** Checks a YAML or JSON file. It is a pure function of the text and the inputs, and `last` only saves time. */
export function analyzeManifests(read: ManifestFile, inputs: Inputs, last?: LastCheck): ManifestAnalysis {
  const partial = read.partial?.filter(({ gvk }) => inputs.catalog.instanceKind(gvk)) ?? [];
  const lost = read.lost ?? read.maybeLost?.find(({ gvk }) => inputs.catalog.instanceKind(gvk))?.range;
  const file = { ...read, fragments: [...read.fragments, ...partial], lost };
  const done = plan(file, inputs, last).map((job) => ({ ...job, reported: [...checkRgd(job.rgd, inputs, job.rules)] }));
  const judged = done.map(({ rgd, reported }) =>
    withVersions(rgd, reported, (other, rules) => checkRgd(other, inputs, rules)),
  );
  const rgds = judged.map(({ rgd }) => rgd);
  const instances = file.others.flatMap((node) => {
    const gvk = wellFormedGvk(node);
    const definition = gvk && inputs.catalog.instanceKind(gvk);
    return definition ? { node, definition } : [];
  });
  const known = new Set(instances.map(({ node }) => node));
  const misses = file.others.flatMap((node) =>
    known.has(node) || node.damaged ? [] : (nearMissOf(node, inputs.catalog) ?? []),
  );
  const relevant = rgds.length + instances.length + misses.length + file.fragments.length > 0 || lost !== undefined;
  const reported = [
    ...(relevant ? runRules(RULES, "file", file, inputs, emptyAt(0)) : []),
    ...judged.flatMap(({ reported }) => reported),
    ...misses.flatMap((miss) => [...runRules(RULES, "nearMiss", miss, inputs, headOf(miss.node))]),
    ...instances.flatMap((instance) => [...runRules(RULES, "instance", instance, inputs, headOf(instance.node))]),
  ];
  const { text } = file.yaml;
  const findings = withoutSuppressed(toFindings(reported, inputs), text, yamlComments(text));
  return { file, rgds, instances, graphs: rgds.map(graphOf), findings, relevant, record: () => recordOf(file, done) };
}

function* checkRgd(rgd: TypedRgd, given: Inputs, rules: readonly Rule[]): Generator<Reported> {
  const inputs = { ...given, kro: rgd.kro };
  const head = headOf(rgd.source.node);
  yield* runRules(rules, "rgd", rgd, inputs, head);
  yield* runRules(rules, "graph", graphOf(rgd), inputs, head);
}
