import type { ManifestFile } from "../rgd/file";
import { Focus } from "../rgd/focus";
import type { Rgd, RgdResource } from "../rgd/model";
import { TypedRgd } from "../rgd/typed";
import { touches } from "../text/range";
import { RULES } from "./all";
import { headIn, type Job, type LastCheck, type RgdRecord, textOf } from "./last-check";
import { type ResourceOutline, reachesOthers, resourceOutline } from "./outline";
import type { Inputs, Rule } from "./rule";

/** The least work that gives the findings of a whole check. */
export function plan(file: ManifestFile, inputs: Inputs, last?: LastCheck): Job[] {
  const whole = () =>
    file.rgds.map((source) => ({ rgd: new TypedRgd(source, inputs.kro, inputs.catalog), rules: RULES }));
  // Through an anchor, the text of one resource may change what another holds.
  if (!last || file.yaml.shared.length > 0) return whole();
  const head = headIn(file, last.head);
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
