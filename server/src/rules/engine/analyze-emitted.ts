import { TypedRgd } from "../../kro/model/typed-rgd";
import { type Emitted, withoutUnknownNames } from "../../kro/read/emitted";
import { replace } from "../../text/edit";
import type { Fix } from "../../text/finding";
import { lineEnd, lineStart } from "../../text/lines";
import type { SourceMap } from "../../text/source-map";
import { capitalised } from "../../text/words";
import { doubtUnder } from "../../typekro/lowering/versions";
import type { Inputs } from "../rule";
import type { CleanParts } from "./clean-parts";
import { INTERNAL_ERROR, type Reported } from "./run";
import { checkUnderVersions } from "./versions";

/** A composition's RGD, and what the rules for RGDs find in it, at their places in the scripts. */
export interface EmittedAnalysis {
  readonly rgd: TypedRgd;
  /** `line` is the line of the RGD that it was found on. `isLeftName` marks a name of the code that TypeKro left in CEL. */
  readonly reported: readonly (Reported & { readonly line: string; readonly isLeftName: boolean })[];
}

export function analyzeEmitted(
  { file, map }: Emitted,
  installed: string | undefined,
  given: Inputs,
  clean?: CleanParts,
): EmittedAnalysis[] {
  const inputs = { ...given, history: undefined };
  return file.rgds.map((source) => {
    const typed = new TypedRgd(source, inputs.kro, inputs.catalog);
    const { graph, reported } = checkUnderVersions(typed, inputs, clean);
    return {
      rgd: graph instanceof TypedRgd ? graph : typed,
      // What is not known of the schema would look like a change to it.
      reported: reported
        .filter(({ rule }) => !rule.id.startsWith("compat/"))
        .flatMap((each) => inScripts(each, map, installed)),
    };
  });
}

/** What TypeKro does about a fault, before kro ever sees it. */
const IN_TYPEKRO: Readonly<Record<string, string>> = {
  "graph/duplicate-id": "TypeKro keeps only one of the two, and says nothing.",
  "graph/missing-key": "TypeKro cannot make an id from a name that holds a reference, and throws.",
};

/** Nothing for a finding about what TypeKro adds by itself, which the author cannot change. */
function inScripts(
  { rule, report }: Reported,
  map: SourceMap,
  installed: string | undefined,
): EmittedAnalysis["reported"] {
  const { range, message, cure, related = [], fixes = [], offers, severity, unlessExplainedIn } = report;
  const place =
    map.placeOf(range) ?? (rule.id === INTERNAL_ERROR ? { path: undefined, range: { start: 0, end: 0 } } : undefined);
  if (!place) return [];
  const line = { start: lineStart(map.text, range.start), end: lineEnd(map.text, range.start) };
  // A parser may stumble well after the cause.
  const lowering = map.noteOn(rule.id === "cel/syntax" ? line : range);
  const doubt = lowering && doubtUnder(installed);
  const note =
    lowering ??
    cure ??
    (rule.id === "graph/missing-key" && !message.includes("`id`") ? undefined : IN_TYPEKRO[rule.id]);
  const advice = note ? ` ${capitalised(note)}` : "";
  const mapped = {
    ...place,
    severity: doubt ? "warning" : severity,
    message: withoutUnknownNames(
      message.replace(/^`spec\.resources\[\d+\]`/, "This resource") + advice + (doubt ? ` ${doubt}` : ""),
    ),
    related: related.flatMap((each) => {
      const other = each.path ? each : map.placeOf(each.range);
      return other ? { ...other, message: each.message } : [];
    }),
    fixes: fixes.flatMap((fix) => fixInScript(fix, place.path, map)),
    offers: offers?.filter(({ kind }) => kind !== "test-case"),
    unlessExplainedIn: unlessExplainedIn?.flatMap((each) => map.placeOf(each)?.range ?? []),
  };
  const isLeftName = !!lowering && rule.id === "reference/unknown-resource";
  return [{ rule, report: mapped, line: map.text.slice(line.start, line.end), isLeftName }];
}

/** A string of a script may be used in other places too, so no such fix is safe. */
function fixInScript({ title, edits }: Fix, path: string | undefined, map: SourceMap): Fix[] {
  const mapped = edits.map((edit) => map.editOf(edit));
  const own = mapped.flatMap((edit) => (edit && edit.path === path ? replace(edit.range, edit.text) : []));
  return own.length === edits.length ? [{ title, safety: "unsafe", edits: own }] : [];
}
