import { shownPath } from "../../host/paths";
import { kroText } from "../../kro/releases";
import { coverageOf, type FileAnalysis } from "../../project/analysis";
import { INTERNAL_ERROR } from "../../rules/engine/run";
import type { Finding, Place, Severity } from "../../text/finding";
import { LineIndex } from "../../text/lines";
import { count, series } from "../../text/words";
import type { Unused } from "./unused";

/** Lines and columns count from 1, and the path is relative to the working directory. */
export interface Location {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export interface LocatedFinding extends Location, Pick<Finding, "rule" | "severity" | "message" | "fixes"> {
  readonly related: readonly (Location & { readonly message: string })[];
  /** The text of the line on which it starts. */
  readonly source: string;
}

/** The result of a run, in the terms that every output format needs. It keeps no file's text or model. */
export class Report {
  readonly findings: LocatedFinding[] = [];
  readonly unused: Unused[] = [];
  /** For each file that fixes would change, where they were only to be shown. */
  readonly patches: { patch: string; fixed: number }[] = [];
  readonly judges = new Set<string>();
  files = 0;
  resources = 0;
  withSchema = 0;
  fixed = 0;
  baselined = 0;
  /** Whether the default catalogue might supply a schema that is lacking. */
  private offersCatalog = false;
  /** Something could not be read, written or checked. */
  incomplete = false;

  constructor(private readonly textOf: (path: string) => string | undefined) {}

  add(analysis: FileAnalysis, findings = analysis.findings): void {
    const { resources, withSchema } = coverageOf(analysis);
    this.files++;
    this.baselined += analysis.baselined ?? 0;
    this.resources += resources;
    this.withSchema += withSchema;
    this.judges.add(kroText(analysis.kro));
    const own = new LineIndex(findings.length > 0 ? analysis.text : "");
    const locate = ({ path = analysis.path, range }: Place): Location => {
      const lines = path === analysis.path ? own : new LineIndex(range.end > 0 ? (this.textOf(path) ?? "") : "");
      const [start, end] = [lines.positionAt(range.start), lines.positionAt(range.end)];
      return {
        path: shownPath(path),
        line: start.line + 1,
        column: start.character + 1,
        endLine: end.line + 1,
        endColumn: end.character + 1,
      };
    };
    for (const finding of findings) {
      const { rule, severity, message, fixes } = finding;
      const location = locate(finding);
      this.offersCatalog ||= finding.offers.some(({ kind }) => kind === "catalog");
      this.incomplete ||= rule === INTERNAL_ERROR;
      const related = finding.related.map((each) => ({ ...locate(each), message: each.message }));
      this.findings.push({
        ...location,
        rule,
        severity,
        message,
        fixes,
        related,
        source: own.lineText(location.line - 1),
      });
    }
  }

  count(severity: Severity): number {
    return this.findings.filter((finding) => finding.severity === severity).length;
  }

  /** By rule and severity, the commonest first. */
  statistics(): { rule: string; severity: Severity; count: number; fixable: number }[] {
    const rows = new Map<string, ReturnType<Report["statistics"]>[number]>();
    for (const { rule, severity, fixes } of this.findings) {
      const row = rows.get(`${rule} ${severity}`) ?? { rule, severity, count: 0, fixable: 0 };
      rows.set(`${rule} ${severity}`, row);
      row.count++;
      if (fixes.some(({ safety }) => safety === "safe")) row.fixable++;
    }
    return [...rows.values()].sort((a, b) => b.count - a.count || (a.rule < b.rule ? -1 : 1));
  }

  summary(): string {
    const [errors, warnings, notes] = [this.count("error"), this.count("warning"), this.count("info")];
    const tally = [
      errors && count(errors, "error"),
      warnings && count(warnings, "warning"),
      notes && count(notes, "note"),
    ];
    const fixable = this.findings.filter(({ fixes }) => fixes.some(({ safety }) => safety === "safe")).length;
    return [
      `${series(tally.filter((part) => typeof part === "string")) || "No findings"} in ${count(this.files, "file")}, judged as ${series([...this.judges])}.`,
      this.resources > 0 && `${this.withSchema} of ${count(this.resources, "resource")} had a schema.`,
      this.offersCatalog && "--catalog default would look for the others in the public CRD catalogue.",
      this.baselined > 0 && `The baseline hides ${count(this.baselined, "finding")}.`,
      this.fixed > 0 && `Fixed ${count(this.fixed, "finding")}.`,
      fixable > 0 && `--fix would mend ${fixable}.`,
    ]
      .filter(Boolean)
      .join(" ");
  }
}
