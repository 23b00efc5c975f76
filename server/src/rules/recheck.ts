import type { ManifestFile } from "../rgd/file";
import { Focus } from "../rgd/focus";
import type { Rgd, RgdResource } from "../rgd/model";
import { specFieldsReadBy } from "../rgd/references";
import { TypedRgd } from "../rgd/typed";
import { lineStart } from "../text/lines";
import { contains, type Range, touches } from "../text/range";
import { nodeAt } from "../yaml/tree";
import { RULES } from "./all";
import { fileOutline, type ResourceOutline, reachesOthers, resourceOutline, specOutlines } from "./outline";
import type { Inputs, Rule } from "./rule";
import { internalError, type Reported } from "./run";

/**
 * What one check of a file leaves for the next, while the inputs stay as they were. Until an outline changes, a
 * resource that was clean and has the same text is still clean, and need not be examined.
 */
export interface LastCheck {
  readonly head: Head;
  readonly rgds: readonly RgdRecord[];
}

/** All of the file but its resources. */
interface Head {
  /** Before, between and after them. */
  readonly texts: readonly string[];
  readonly outline: string;
  readonly specs: readonly ReadonlyMap<string, string>[];
}

interface RgdRecord {
  readonly resources: readonly ResourceRecord[];
  readonly cleanStatus: boolean;
  readonly speaking: ReadonlySet<Rule>;
}

interface ResourceRecord {
  readonly text: string;
  readonly outline: ResourceOutline;
  readonly specFields: ReadonlySet<string> | "any";
  readonly clean: boolean;
}

/** An RGD, and the rules to run on it. */
export interface Job {
  readonly rgd: TypedRgd;
  readonly rules: readonly Rule[];
  /** The last check, which a job that examines only a part builds on. */
  readonly basis?: { readonly head: Head; readonly resources: readonly ResourceRecord[] };
}

/** From the start of its line, because its indentation decides how its text is read. */
const spanOf = ({ node }: RgdResource): Range => ({
  start: node.flow ? node.start : lineStart(node.source, node.start),
  end: node.end,
});

const textOf = (resource: RgdResource): string => resource.node.source.slice(spanOf(resource).start, resource.node.end);

/** While its text is the same, it shares the outlines of `last`. */
function headOf(file: ManifestFile, last?: Head): Head {
  const spans = file.rgds.flatMap(({ resources }) => resources.map(spanOf));
  const texts = [...spans, undefined].map((span, at) => file.yaml.text.slice(spans[at - 1]?.end ?? 0, span?.start));
  const damaged = file.yaml.damage.some((range) => !spans.some((span) => contains(span, range)));
  if (!damaged && texts.length === last?.texts.length && texts.every((text, at) => text === last.texts[at]))
    return { ...last, texts };
  return { texts, outline: fileOutline(file), specs: file.rgds.map(specOutlines) };
}

/** The least work that gives the findings of a whole check. */
export function plan(file: ManifestFile, inputs: Inputs, last?: LastCheck): Job[] {
  const whole = () =>
    file.rgds.map((source) => ({ rgd: new TypedRgd(source, inputs.kro, inputs.catalog), rules: RULES }));
  // Through an anchor, the text of one resource may change what another holds.
  if (!last || file.yaml.shared.length > 0) return whole();
  const head = headOf(file, last.head);
  if (head.outline !== last.head.outline) return whole();
  const jobs = file.rgds.map((source, at) => {
    const changed = head.specs === last.head.specs ? undefined : differences(head.specs[at], last.head.specs[at]);
    const record = last.rgds[at];
    const job = record && narrowed(source, inputs, record, changed);
    return job && { ...job, basis: { head, resources: record.resources } };
  });
  // One RGD may use the kind of another in the same file.
  return jobs.every((job) => job !== undefined) ? jobs : whole();
}

/** `changedFields` are those of the spec, when the head was edited at all. */
function narrowed(
  source: Rgd,
  { kro, catalog }: Inputs,
  last: RgdRecord,
  changedFields?: readonly string[],
): Job | undefined {
  const examined: RgdResource[] = [];
  const edited = new Map<RgdResource, ResourceOutline>();
  for (const [at, resource] of source.resources.entries()) {
    const record = last.resources[at];
    if (!record) return undefined;
    const { text, specFields, outline, clean } = record;
    const retyped = changedFields?.some((name) => specFields === "any" || specFields.has(name));
    // A condition is inherited by the resources that name its own.
    if (retyped && resource.includeWhen.length > 0) return undefined;
    if (textOf(resource) !== text || source.file.damage.some((range) => touches(range, resource.node)))
      edited.set(resource, outline);
    if (edited.has(resource) || retyped || !clean) examined.push(resource);
  }
  const rgd = new TypedRgd(source, kro, catalog, new Focus(source, examined, !!changedFields || !last.cleanStatus));
  const touched = new Set<Rule["reads"]>(changedFields ? ["head"] : []);
  for (const [resource, before] of edited) {
    const now = resourceOutline(rgd, resource);
    if (reachesOthers(rgd, resource, before, now)) return undefined;
    if (now.identity !== before.identity) touched.add("identities");
  }
  return { rgd, rules: RULES.filter((rule) => !rule.reads || touched.has(rule.reads) || last.speaking.has(rule)) };
}

type Outlines = ReadonlyMap<string, string> | undefined;

const differences = (a: Outlines, b: Outlines): string[] =>
  [...(a?.keys() ?? []), ...(b?.keys() ?? [])].filter((name) => a?.get(name) !== b?.get(name));

/** Nothing when the next check could not build on this one. */
export function recordOf(
  file: ManifestFile,
  done: readonly (Job & { readonly reported: readonly Reported[] })[],
): LastCheck | undefined {
  const failed = done.some(({ reported }) => reported.some(({ rule }) => rule === internalError));
  // A syntax error hides findings in other places, which would pass for clean.
  if (failed || file.yaml.shared.length + file.yaml.problems.length > 0) return undefined;
  const rgds = done.map(({ rgd, basis, reported }): RgdRecord => {
    const isClean = cleanTest(reported.filter(({ rule }) => !rule.reads));
    const status = nodeAt(rgd.source.schema, "status");
    const resources = rgd.source.resources.map((resource, at): ResourceRecord => {
      const [text, before, clean] = [textOf(resource), basis?.resources[at], isClean(resource.node)];
      return before?.text === text
        ? { text, outline: before.outline, specFields: before.specFields, clean }
        : { text, outline: resourceOutline(rgd, resource), specFields: specFieldsOf(resource, text), clean };
    });
    return { resources, cleanStatus: !status || isClean(status), speaking: new Set(reported.map(({ rule }) => rule)) };
  });
  return { head: done[0]?.basis?.head ?? headOf(file), rgds };
}

/** `runtime/go-template` finds spec fields in plain text too. */
const specFieldsOf = ({ fields }: RgdResource, text: string): ResourceRecord["specFields"] =>
  text.includes("{{") ? "any" : specFieldsReadBy(fields.flatMap(({ expressions }) => expressions));

/** A finding that gathers several places names the others as related, so those are not clean either. */
function cleanTest(reported: readonly Reported[]): (range: Range) => boolean {
  const places = reported.flatMap(({ report }) => [report, ...(report.related ?? [])]).filter(({ path }) => !path);
  return (range) => !places.some((place) => touches(place.range, range));
}
