import type { Finding, Severity } from "../../text/finding";
import { cached, memo } from "../../text/memo";
import type { Range } from "../../text/range";
import { contains } from "../../text/range";
import { messageOf } from "../../text/words";
import { RULES } from "../all";
import { error as internalError } from "../internal/error";
import type { Checks, Inputs, Report, Rule, Subjects } from "../rule";

export const INTERNAL_ERROR = internalError.id;

export interface Reported {
  readonly rule: Rule;
  readonly report: Report;
}

export const severityOf = ({ rule, report }: Reported): Severity => report.severity ?? rule.severity;

export const isError = (each: Reported): boolean => severityOf(each) === "error";

function configured({ id, optIn }: Rule, severities: Inputs["severities"]): Severity | "off" | undefined {
  return severities[id] ?? (optIn ? "off" : severities[id.slice(0, id.indexOf("/"))]);
}

export const isOn = (rule: Rule, severities: Inputs["severities"]): boolean => configured(rule, severities) !== "off";

/** The ids of the rules that `errorsOnly` leaves out. */
export const DEFERRED: ReadonlySet<string> = new Set(
  RULES.filter((rule) => rule.severity !== "error" && rule !== internalError).map(({ id }) => id),
);

/** The rules that are on and have a check of one kind. */
const activeRules = memo((rules: readonly Rule[]) =>
  memo((severities: Inputs["severities"]) =>
    cached((kind: keyof Subjects) => rules.filter((rule) => rule.check[kind] && isOn(rule, severities))),
  ),
);

/** Runs the rules in order. One that throws is reported at `fallback`, and the rest still run. */
export function runRules<Kind extends keyof Subjects>(
  rules: readonly Rule[],
  kind: Kind,
  subject: Subjects[Kind],
  inputs: Inputs,
  fallback: Range,
): Reported[] {
  const reported: Reported[] = [];
  for (const rule of activeRules(rules)(inputs.severities)(kind)) {
    if (inputs.errorsOnly && DEFERRED.has(rule.id)) continue;
    const check = rule.check[kind] as NonNullable<Checks[Kind]>;
    try {
      for (const report of check(subject, inputs)) reported.push({ rule, report });
    } catch (error) {
      reported.push({ rule: internalError, report: { range: fallback, message: failureText(rule.id, error) } });
    }
  }
  return reported;
}

export const failureText = (what: string, error: unknown): string =>
  `kro-analyzer failed in ${what}, so that check is incomplete: ${messageOf(error)}`;

/** In file order, with the configured severities. A value reached through several aliases is reported once. */
export function toFindings(reported: readonly Reported[], inputs: Inputs): Finding[] {
  const causes = reported.filter((each) => !each.report.unlessExplainedIn && severityOf(each) !== "info");
  const isExplained = (within: Range) => causes.some(({ report }) => contains(within, report.range));
  const findings = new Map<string, Finding>();
  for (const each of reported) {
    const { message, path, range, related = [], fixes = [], offers = [], group } = each.report;
    const severity = configured(each.rule, inputs.severities) ?? severityOf(each);
    const key = `${each.rule.id} ${range.start} ${range.end} ${path}`;
    if (severity === "off" || findings.has(key) || each.report.unlessExplainedIn?.some(isExplained)) continue;
    const { start, end } = range;
    findings.set(key, {
      rule: each.rule.id,
      severity,
      message,
      path,
      range: { start, end },
      related,
      fixes,
      offers,
      ...(group && { group }),
    });
  }
  return [...findings.values()].sort((a, b) => a.range.start - b.range.start);
}
