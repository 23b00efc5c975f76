import type { ManifestFile } from "../rgd/file";
import { Focus } from "../rgd/focus";
import { referencesOf } from "../rgd/graph";
import type { Rgd, RgdResource } from "../rgd/model";
import { TypedRgd } from "../rgd/typed";
import { lineStart } from "../text/lines";
import { type Range, touches } from "../text/range";
import { nodeAt, toPlain } from "../yaml/tree";
import { RULES } from "./all";
import type { Inputs, Rule } from "./rule";
import { internalError, type Reported } from "./run";
import { isStub } from "./structure/stub-resource";

/** What one check of a file leaves for the next. It holds only while the inputs stay as they were. */
export interface LastCheck {
  /** The text before, between and after the resources. */
  readonly frame: readonly string[];
  readonly rgds: readonly RgdRecord[];
}

interface RgdRecord {
  readonly resources: readonly { readonly text: string; readonly outline: string; readonly clean: boolean }[];
  readonly cleanStatus: boolean;
  /** Without those that read only outlines and found nothing. */
  readonly rules: readonly Rule[];
}

/** An RGD, and the rules to run on it. */
export interface Job {
  readonly rgd: TypedRgd;
  readonly rules: readonly Rule[];
  /** Of its resources, when they are known already. */
  readonly outlines?: readonly string[];
}

/**
 * All that may bear on a finding outside the resource. While an edit changes no outline and nothing round the
 * resources, a resource that was clean and has the same text is still clean. A rule that reads more of another resource
 * must add that here.
 */
function outlineOf(rgd: TypedRgd, resource: RgdResource): string {
  const { id, gvk, node, body, external, bySelector, iterators } = resource;
  const written = [
    nodeAt(node, "includeWhen"),
    nodeAt(node, "forEach"),
    nodeAt(body, "metadata", "name"),
    nodeAt(body, "metadata", "namespace"),
  ];
  const dimensions = iterators.map(({ name, field }) => [name, field?.scalar.value]);
  const named = [...new Set(referencesOf(rgd, resource).map(({ target }) => target))];
  const traits = [!resource.idNode, !body, external, bySelector, isStub(resource)];
  return JSON.stringify([id, gvk, traits, written.map(toPlain), dimensions, named]);
}

/** From the start of its line, because its indentation decides how its text is read. */
const spanOf = ({ node }: RgdResource): Range => ({
  start: node.flow ? node.start : lineStart(node.source, node.start),
  end: node.end,
});

const textOf = (resource: RgdResource): string => resource.node.source.slice(spanOf(resource).start, resource.node.end);

function frameOf({ yaml: { text }, rgds }: ManifestFile): string[] {
  const spans = rgds.flatMap(({ resources }) => resources.map(spanOf));
  return [...spans, undefined].map((span, at) => text.slice(spans[at - 1]?.end ?? 0, span?.start));
}

/** Through an anchor or a syntax error, the text of one resource may change what another holds. */
const isSeparable = ({ yaml }: ManifestFile): boolean =>
  !yaml.refusal && yaml.shared.length + yaml.problems.length + yaml.traps.length === 0;

/** The least work that gives the findings of a whole check. */
export function plan(file: ManifestFile, { kro, catalog }: Inputs, last?: LastCheck): Job[] {
  const whole = () => file.rgds.map((source) => ({ rgd: new TypedRgd(source, kro, catalog), rules: RULES }));
  if (!last || !isSeparable(file) || last.rgds.length !== file.rgds.length) return whole();
  const frame = frameOf(file);
  if (frame.length !== last.frame.length || frame.some((text, at) => text !== last.frame[at])) return whole();

  const narrowed = (source: Rgd, record: RgdRecord | undefined): Job | undefined => {
    if (record?.resources.length !== source.resources.length) return undefined;
    const edited = source.resources.map((resource, at) => textOf(resource) !== record.resources[at]?.text);
    const resources = source.resources.filter((_, at) => edited[at] || !record.resources[at]?.clean);
    const rgd = new TypedRgd(source, kro, catalog, new Focus(source, resources, !record.cleanStatus));
    const outlines = record.resources.map(({ outline }) => outline);
    const same = source.resources.every((resource, at) => !edited[at] || outlineOf(rgd, resource) === outlines[at]);
    return same ? { rgd, rules: record.rules, outlines } : undefined;
  };
  const jobs = file.rgds.map((source, at) => narrowed(source, last.rgds[at]));
  // One RGD may use the kind of another in the same file.
  return jobs.every((job) => job !== undefined) ? jobs : whole();
}

/** Nothing when the next check could not build on this one. */
export function recordOf(
  file: ManifestFile,
  done: readonly (Job & { readonly reported: readonly Reported[] })[],
): LastCheck | undefined {
  const failed = done.some(({ reported }) => reported.some(({ rule }) => rule === internalError));
  if (failed || !isSeparable(file)) return undefined;
  const rgds = done.map(({ rgd, rules, outlines, reported }): RgdRecord => {
    const isClean = cleanTest(reported.filter(({ rule }) => !rule.readsOutlines));
    const speaking = new Set(reported.map(({ rule }) => rule));
    const status = nodeAt(rgd.source.schema, "status");
    return {
      resources: rgd.source.resources.map((resource, at) => ({
        text: textOf(resource),
        outline: outlines?.[at] ?? outlineOf(rgd, resource),
        clean: isClean(resource.node),
      })),
      cleanStatus: !status || isClean(status),
      rules: rules.filter((rule) => !rule.readsOutlines || speaking.has(rule)),
    };
  });
  return { frame: frameOf(file), rgds };
}

/** A finding that gathers several places names the others as related, so those are not clean either. */
function cleanTest(reported: readonly Reported[]): (range: Range) => boolean {
  const places = reported.flatMap(({ report }) => [report, ...(report.related ?? [])]).filter(({ path }) => !path);
  return (range) => !places.some((place) => touches(place.range, range));
}
