import { isScript } from "../../host/paths";
import type { FileAnalysis } from "../../project/analysis";
import type { Attempt, Workspace } from "../../project/workspace";
import { DEFERRED } from "../../rules/engine/run";
import { changedRange } from "../../text/common";
import type { Finding, Place } from "../../text/finding";
import { touches } from "../../text/range";
import { analyze } from "./file";

/**
 * For an edit that others will soon follow. Only errors are looked for, and the other findings of `earlier` move with
 * their text so that none flickers. An edit to the token of one of those is checked in full, so that it clears at once.
 */
export function analyzeWhileTyping(workspace: Workspace, earlier: FileAnalysis): Attempt<FileAnalysis | undefined> {
  const { path } = earlier;
  const text = workspace.documents.text(path) ?? "";
  const deferred = earlier.findings.filter(({ rule }) => DEFERRED.has(rule));
  const changed = changedRange(earlier.text, text);
  const isEdited = (place: Place) => place.path === undefined && touches(place.range, changed);
  if (isScript(path) || deferred.some(isEdited)) return analyze(workspace, path);

  const shifted = (offset: number) => (offset < changed.end ? offset : offset + text.length - earlier.text.length);
  const moved = <Placed extends Place>(place: Placed): Placed =>
    place.path ? place : { ...place, range: { start: shifted(place.range.start), end: shifted(place.range.end) } };
  const kept = deferred.map(
    (finding): Finding => ({ ...moved(finding), related: finding.related.map(moved), fixes: [], group: undefined }),
  );
  const attempt = analyze(workspace, path, { errorsOnly: true });
  const { result } = attempt;
  const findings = [...(result?.findings ?? []), ...kept].sort((a, b) => a.range.start - b.range.start);
  return { ...attempt, result: result && { ...result, findings, provisional: true } };
}
