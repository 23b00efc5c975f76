import { createHash } from "node:crypto";
import { dirname, resolve } from "node:path";
import * as v from "valibot";
import { shownPath } from "../host/paths";
import { INTERNAL_ERROR } from "../rules/engine/run";
import { keeping, membersOf } from "../text/finding";
import { lineEnd, lineStart } from "../text/lines";
import { contains, type Range } from "../text/range";
import { UserError } from "../text/user-error";
import type { FileAnalysis } from "./analysis";

const FORMAT = "kro-analyzer-baseline";

const BaselineFile = v.object({
  format: v.literal(FORMAT),
  version: v.literal(1),
  /** By path, relative to the baseline: a rule and a fingerprint for each finding. */
  files: v.record(v.string(), v.array(v.string())),
});

export const isBaseline = (text: string): boolean => text.includes(`"format": "${FORMAT}"`);

const ruleOf = (entry: string): string => entry.replace(/ .*/s, "");

/** Findings that a team has accepted for now. */
export class Baseline {
  /** By absolute path. */
  private readonly files = new Map<string, readonly string[]>();

  /** Without `text`, it is empty. */
  constructor(
    readonly path: string,
    text?: string,
  ) {
    if (text === undefined) return;
    const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), BaselineFile), text);
    if (!parsed.success) throw new UserError(`${shownPath(path)} is not a baseline that this version can read.`);
    for (const [name, entries] of Object.entries(parsed.output.files))
      this.files.set(resolve(dirname(path), name), entries);
  }

  /** Each recorded entry hides one finding, so another just like it still shows. */
  hide(analysis: FileAnalysis): FileAnalysis {
    const left = new Map<string, number>();
    for (const entry of this.files.get(analysis.path) ?? []) left.set(entry, (left.get(entry) ?? 0) + 1);
    if (left.size === 0) return analysis;
    let baselined = 0;
    const findings = keeping(analysis.findings, (rule, range) => {
      const entry = entryOf(analysis, rule, range);
      const amount = left.get(entry) ?? 0;
      left.set(entry, amount - 1);
      if (amount > 0) baselined++;
      return amount <= 0;
    });
    const unusedEntries = [...left].flatMap(([entry, amount]) =>
      Array<string>(Math.max(amount, 0)).fill(ruleOf(entry)),
    );
    return { ...analysis, findings, baselined, unusedEntries };
  }

  /** The rule of each entry, by file. */
  rules(): [path: string, rules: string[]][] {
    return [...this.files].map(([path, entries]) => [path, entries.map(ruleOf)]);
  }

  /** Replaces what is recorded for one file. A note that something was not checked is never hidden. */
  record(analysis: FileAnalysis): void {
    const findings = analysis.findings.filter(({ severity, rule }) => severity !== "info" && rule !== INTERNAL_ERROR);
    const entries = findings.flatMap((each) => membersOf(each).map((range) => entryOf(analysis, each.rule, range)));
    this.files.set(analysis.path, entries.sort());
  }

  forget(isStale: (path: string) => boolean): void {
    for (const path of this.files.keys()) if (isStale(path)) this.files.delete(path);
  }

  toText(): string {
    const files = [...this.files]
      .filter(([, entries]) => entries.length > 0)
      .map(([path, entries]) => [shownPath(path, dirname(this.path)), entries] as const)
      .sort(([a], [b]) => (a < b ? -1 : 1));
    return `${JSON.stringify({ format: FORMAT, version: 1, files: Object.fromEntries(files) }, undefined, 2)}\n`;
  }
}

/**
 * A finding is known by its rule, its resource, its token and its line's text, and not by its position or its wording.
 * The text is hashed, since a line may hold a secret. Stored baselines depend on this staying as it is.
 */
function entryOf({ text, manifests }: FileAnalysis, rule: string, range: Range): string {
  const rgd = manifests?.rgds.find(({ source }) => contains(source.node, range))?.source;
  const resource = rgd?.resources.find(({ node }) => contains(node, range));
  const line = text.slice(lineStart(text, range.start), lineEnd(text, range.start));
  const parts = [rgd?.gvk?.kind, resource?.id, text.slice(range.start, range.end), line];
  const squeezed = parts.map((part) => (part ?? "").replace(/\s+/g, " ").trim());
  return `${rule} ${createHash("sha256").update(squeezed.join("\n")).digest("hex").slice(0, 16)}`;
}

/** The baselines that configurations name. One that is missing or broken hides nothing. */
export class Baselines {
  private readonly known = new Map<string, Baseline | undefined>();

  constructor(private readonly read: (path: string) => string | undefined) {}

  at(path: string | undefined): Baseline | undefined {
    if (path === undefined) return undefined;
    if (this.known.has(path)) return this.known.get(path);
    this.known.set(path, undefined);
    try {
      this.known.set(path, new Baseline(path, this.read(path)));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
    return this.known.get(path);
  }

  forget(path: string): void {
    this.known.delete(path);
  }
}
