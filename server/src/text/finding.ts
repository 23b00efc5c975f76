import type { TextEdit } from "./edit";
import type { Range } from "./range";

export type Severity = "error" | "warning" | "info";

/** A range in the file being checked, or in the one that `path` names. */
export interface Place {
  readonly range: Range;
  readonly path?: string;
}

export const samePlace = (a: Place | undefined, b: Place): boolean =>
  !!a && a.path === b.path && a.range.start === b.range.start;

export interface Related extends Place {
  readonly message: string;
}

/** Edits to the finding's own file. A safe fix keeps the author's meaning, so it may run in bulk. */
export interface Fix {
  readonly title: string;
  readonly safety: "safe" | "unsafe";
  readonly edits: readonly TextEdit[];
}

/** A cure that lies outside the file, which an editor may offer to carry out. */
export type Offer =
  | { readonly kind: "kro-version"; readonly version: string }
  | { readonly kind: "feature-gate"; readonly gate: string }
  | { readonly kind: "catalog" }
  | { readonly kind: "label-guard" }
  | { readonly kind: "test-case"; readonly name: string; readonly instance: () => object };

export interface Finding extends Place {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly related: readonly Related[];
  readonly fixes: readonly Fix[];
  readonly offers: readonly Offer[];
  /** For one that stands for several with one cause. Ignore comments and baselines know only the members. */
  readonly group?: Group;
}

export type Wording = Pick<Finding, "range" | "message" | "related" | "fixes">;

export interface Group {
  readonly members: readonly Range[];
  /** What to say of the members that remain. */
  word(members: readonly Range[]): Wording[];
}

/** Where each thing that a finding tells of lies. */
export const membersOf = ({ group, range }: Finding): readonly Range[] => group?.members ?? [range];

/** Drops the findings, and the members of groups, that `keeps` refuses. */
export function keeping(findings: readonly Finding[], keeps: (rule: string, range: Range) => boolean): Finding[] {
  const kept = findings.flatMap((finding): Finding[] => {
    const members = membersOf(finding).filter((range) => keeps(finding.rule, range));
    const { group } = finding;
    if (!group || members.length === group.members.length) return members.length > 0 ? [finding] : [];
    const worded = group.word(members);
    return worded.map((each) => ({
      ...finding,
      ...each,
      group: worded.length === 1 ? { ...group, members } : undefined,
    }));
  });
  return findings.some(({ group }) => group) ? kept.sort((a, b) => a.range.start - b.range.start) : kept;
}

/** A list of one fix, or of none when the edits could not be worked out. */
export const safeFix = (title: string, edits: readonly TextEdit[] | undefined): Fix[] =>
  edits ? [{ title, safety: "safe", edits }] : [];

export const unsafeFix = (title: string, edits: readonly TextEdit[] | undefined): Fix[] =>
  edits ? [{ title, safety: "unsafe", edits }] : [];
