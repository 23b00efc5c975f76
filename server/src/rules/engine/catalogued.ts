import type { Finding } from "../../text/finding";
import { series } from "../../text/words";
import { noSchema } from "../capability/no-schema";
import type { Inputs } from "../rule";

const placeOf = ({ range }: Finding): string => `${range.start} ${range.end}`;
const keyOf = (finding: Finding): string => `${finding.rule} ${placeOf(finding)}`;

/**
 * A catalogue may be older or newer than the operator, so it neither causes an error nor hides one. A file that used one
 * is checked again without it. The errors are that check's, and what it does not find is at most a warning.
 */
export function doubtingCatalogs<Analysis extends { readonly findings: readonly Finding[] }>(
  inputs: Inputs,
  analyze: (inputs: Inputs) => Analysis,
): Analysis {
  const analysis = analyze(inputs);
  const used = inputs.catalog.catalogued?.();
  if (!used) return analysis;
  const certain = analyze({ ...inputs, catalog: used.without }).findings.filter(({ rule }) => rule !== noSchema.id);
  const errors = certain.filter(({ severity }) => severity === "error");
  const [errorKeys, errorPlaces, keys] = [
    new Set(errors.map(keyOf)),
    new Set(errors.map(placeOf)),
    new Map(certain.map((each) => [keyOf(each), each])),
  ];
  const note = `This rests on the catalogue ${series(used.names)}, which may differ from what your cluster has.`;
  const others = analysis.findings.flatMap((finding) => {
    const key = keyOf(finding);
    if (errorKeys.has(key) || (finding.severity === "error" && errorPlaces.has(placeOf(finding)) && !keys.has(key)))
      return [];
    const stands =
      finding.severity === "info" || finding.rule === noSchema.id || keys.get(key)?.severity === finding.severity;
    return stands ? finding : doubted(finding, note);
  });
  return { ...analysis, findings: [...errors, ...others].sort((a, b) => a.range.start - b.range.start) };
}

function doubted(finding: Finding, note: string): Finding {
  const hedged = <Worded extends Pick<Finding, "message" | "fixes">>(worded: Worded): Worded => ({
    ...worded,
    message: `${worded.message} ${note}`,
    // `--fix` must not rewrite a field that only the catalogue does not know.
    fixes: worded.fixes.map((fix) => ({ ...fix, safety: "unsafe" })),
  });
  const { group } = finding;
  return {
    ...hedged(finding),
    severity: "warning",
    group: group && { ...group, word: (members) => group.word(members).map(hedged) },
  };
}
