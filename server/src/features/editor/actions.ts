import { basename, dirname, join } from "node:path";
import type { FileAnalysis } from "../../project/analysis";
import { CONFIGURATION_FILE } from "../../project/configuration";
import type { Workspace } from "../../project/workspace";
import { commonEnd, commonStart } from "../../text/common";
import type { TextEdit } from "../../text/edit";
import { replace } from "../../text/edit";
import type { Finding, Offer } from "../../text/finding";
import { lineStart, nextLineStart } from "../../text/lines";
import type { Range } from "../../text/range";
import { touches } from "../../text/range";
import { safeEdits } from "../../text/safe-edits";
import { suppressionEdit } from "../../text/suppression";
import { withSetting } from "../configure";
import { fixAll } from "../fix";
import { caseFileOf, withCase } from "../test/add";

/** A quick fix: edits of the file, an edit of another file, or the offer of a label guard. */
export interface Action {
  readonly title: string;
  readonly finding: Finding;
  readonly preferred?: boolean;
  readonly edits?: readonly TextEdit[];
  /** `text` is absent if the file is yet to be made. */
  readonly otherFile?: { readonly path: string; readonly text: string | undefined; readonly edit: TextEdit };
  readonly labelGuard?: true;
}

/** All the safe fixes of a file, as one edit. */
export function fixAllEdit(workspace: Workspace, analysis: FileAnalysis): { edit: TextEdit; fixed: number } {
  const { text, fixed } = fixAll(workspace, analysis);
  return { edit: difference(analysis.text, text), fixed };
}

export function actionsAt(workspace: Workspace, analysis: FileAnalysis, selection: Range): Action[] {
  const findings = analysis.findings.filter(({ range }) => touches(range, selection));
  const actions = findings.flatMap((finding): Action[] => [
    ...finding.fixes.map(({ title, edits }, index) => ({ title, finding, edits, preferred: index === 0 })),
    ...finding.offers.flatMap((offer) => offerAction(workspace, analysis.path, finding, offer) ?? []),
  ]);
  const safe = findings.find(({ fixes }) => fixes.some(({ safety }) => safety === "safe"));
  const all = safe && safeEdits(analysis.findings).fixed > 1 && fixAllEdit(workspace, analysis);
  if (safe && all && all.fixed > 1)
    actions.push({ title: `Apply all ${all.fixed} safe fixes in this file`, finding: safe, edits: [all.edit] });
  const { comments, text } = analysis;
  if (!comments) return actions;
  for (const finding of new Map(findings.map((each) => [each.rule, each])).values()) {
    for (const scope of ["line", "file"] as const) {
      const title = `Ignore ${finding.rule} ${scope === "line" ? "on this line" : "in this file"}`;
      actions.push({ title, finding, edits: [suppressionEdit(finding, text, comments, scope)] });
    }
  }
  return actions;
}

/** Nothing when an editor setting would outrank the configuration, or when that is broken. */
function offerAction(workspace: Workspace, path: string, finding: Finding, offer: Offer): Action | undefined {
  if (offer.kind === "label-guard") return { title: "Write a label guard for the cluster…", finding, labelGuard: true };
  if (offer.kind === "test-case") {
    const file = caseFileOf(path);
    const text = workspace.documents.text(file);
    const added = withCase(file, text, path, offer.name, offer.instance());
    const title = `Save this instance as a test case in ${basename(file)}`;
    return added === undefined
      ? undefined
      : { title, finding, otherFile: { path: file, text, edit: difference(text ?? "", added) } };
  }
  const configuration = workspace.configuration(path);
  const { kroVersion, featureGates, offline, root } = workspace.optionsFor(path);
  const outranked = { "kro-version": kroVersion, "feature-gate": featureGates, catalog: offline }[offer.kind];
  if (outranked || configuration?.problems.length) return undefined;
  const change =
    offer.kind === "catalog"
      ? "Download missing schemas from the public CRD catalogue: turn it on"
      : offer.kind === "kro-version"
        ? `Set kro's version to ${offer.version}`
        : `Turn on ${offer.gate}`;
  return {
    title: `${change} in ${CONFIGURATION_FILE}`,
    finding,
    otherFile: {
      path: configuration?.path ?? join(root === path ? dirname(path) : root, CONFIGURATION_FILE),
      text: configuration?.text,
      edit: difference(configuration?.text ?? "", withSetting(configuration, path, offer)),
    },
  };
}

/** One edit that leaves the common start and end alone, so that the cursor stays where it was. */
function difference(before: string, after: string): TextEdit {
  const head = lineStart(before, commonStart(before, after));
  const tail = commonEnd(before, after, head);
  // Whole lines, so that the edit splits neither a CRLF nor a surrogate pair.
  const end = nextLineStart(before, before.length - tail);
  return replace({ start: head, end }, after.slice(head, after.length - (before.length - end)));
}
