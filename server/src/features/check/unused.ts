import { isWithin, shownPath } from "../../host/paths";
import type { FileAnalysis } from "../../project/analysis";
import type { Workspace } from "../../project/workspace";
import { RULES } from "../../rules/all";
import { isOn } from "../../rules/engine/run";
import { LineIndex } from "../../text/lines";
import { namesRule } from "../../text/suppression";

/** An ignore comment or a baseline entry that hides nothing. */
export interface Unused {
  readonly kind: "ignore" | "baseline";
  readonly path: string;
  /** Of a comment, from 1. */
  readonly line?: number;
  /** A comment may name a family. */
  readonly rule: string;
}

/** What these find depends on a cluster or a git ref, so another command may need what this one does not. */
const CIRCUMSTANTIAL = ["live", "compat", "capability", "internal"];

export function unusedIn(workspace: Workspace, analysis: FileAnalysis): Unused[] {
  const { manifests, unusedEntries = [] } = analysis;
  const ignores = manifests?.unusedIgnores ?? [];
  if (ignores.length + unusedEntries.length === 0 || !isFullyChecked(analysis)) return [];
  const { severities } = workspace.inputs(analysis.path);
  const ran = (name: string) => {
    const rules = RULES.filter(({ id }) => namesRule(name, id));
    const isSure = (id: string) => !CIRCUMSTANTIAL.some((family) => namesRule(family, id));
    return rules.length > 0 && rules.every((rule) => isOn(rule, severities) && isSure(rule.id));
  };
  const [path, lines] = [shownPath(analysis.path), new LineIndex(analysis.text)];
  return [
    ...ignores.map(
      ({ name, range }): Unused => ({ kind: "ignore", path, line: lines.positionAt(range.start).line + 1, rule: name }),
    ),
    ...unusedEntries.map((rule): Unused => ({ kind: "baseline", path, rule })),
  ].filter(({ rule }) => ran(rule));
}

/** An error may keep other findings from being made, and so may a schema that is lacking or only a catalogue's. */
function isFullyChecked({ manifests, findings }: FileAnalysis): boolean {
  if (!manifests || manifests.hasNotes || manifests.file.yaml.problems.length > 0) return false;
  if (findings.some(({ severity }) => severity === "error")) return false;
  const definitions = manifests.models.flatMap(({ source, definitionOf }) =>
    source.resources.filter(({ role }) => role !== "def" && role !== "graph").map((each) => definitionOf(each)),
  );
  return definitions.every((definition) => definition && definition.origin.source !== "catalog");
}

/** The entries for files under `targets` that are gone. */
export function entriesOfDeleted(workspace: Workspace, targets: readonly string[], files: readonly string[]): Unused[] {
  const baselines = new Set(files.map((path) => workspace.baseline(path)));
  return [...baselines]
    .flatMap((baseline) => baseline?.rules() ?? [])
    .filter(([path]) => targets.some((target) => isWithin(target, path)))
    .filter(([path]) => !files.includes(path) && !workspace.host.files.typeOf(path))
    .flatMap(([path, rules]) => rules.map((rule): Unused => ({ kind: "baseline", path: shownPath(path), rule })));
}
