import type { ManifestFile } from "../rgd/file";
import type { RgdResource } from "../rgd/model";
import { specFieldsReadBy } from "../rgd/references";
import type { TypedRgd } from "../rgd/typed";
import { lineStart } from "../text/lines";
import { contains, type Range, touches } from "../text/range";
import { nodeAt } from "../yaml/tree";
import { fileOutline, type ResourceOutline, resourceOutline, specOutlines } from "./outline";
import type { Rule } from "./rule";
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

export interface RgdRecord {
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

export const textOf = (resource: RgdResource): string =>
  resource.node.source.slice(spanOf(resource).start, resource.node.end);

/** While its text is the same, it shares the outlines of `last`. */
export function headIn(file: ManifestFile, last?: Head): Head {
  const spans = file.rgds.flatMap(({ resources }) => resources.map(spanOf));
  const texts = [...spans, undefined].map((span, at) => file.yaml.text.slice(spans[at - 1]?.end ?? 0, span?.start));
  const damaged = file.yaml.damage.some((range) => !spans.some((span) => contains(span, range)));
  if (!damaged && texts.length === last?.texts.length && texts.every((text, at) => text === last.texts[at]))
    return { ...last, texts };
  return { texts, outline: fileOutline(file), specs: file.rgds.map(specOutlines) };
}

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
  return { head: done[0]?.basis?.head ?? headIn(file), rgds };
}

/** `runtime/go-template` finds spec fields in plain text too. */
const specFieldsOf = ({ fields }: RgdResource, text: string): ResourceRecord["specFields"] =>
  text.includes("{{") ? "any" : specFieldsReadBy(fields.flatMap(({ expressions }) => expressions));

/** A finding that gathers several places names the others as related, so those are not clean either. */
function cleanTest(reported: readonly Reported[]): (range: Range) => boolean {
  const places = reported.flatMap(({ report }) => [report, ...(report.related ?? [])]).filter(({ path }) => !path);
  return (range) => !places.some((place) => touches(place.range, range));
}
