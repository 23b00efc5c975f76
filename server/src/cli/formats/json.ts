import { type Report, rulePage } from "../../api";
import { printableJson } from "../terminal";
import type { FormatOptions } from "./options";

export function json(report: Report, { statistics }: FormatOptions = {}, more: object = {}): string {
  const { files, findings, judges, resources, withSchema, fixed, baselined, unused } = report;
  const output = {
    version: 1,
    files,
    findings: findings.map(({ path, rule, severity, message, line, column, endLine, endColumn, related, fixes }) => ({
      path,
      rule,
      severity,
      message,
      line,
      column,
      endLine,
      endColumn,
      related,
      fixes: fixes.map(({ title, safety }) => ({ title, safety })),
      docs: rulePage(rule),
    })),
    summary: { judgedAs: [...judges], resources, withSchema, fixed, baselined },
    ...(unused.length > 0 && { unused }),
    ...(statistics && { statistics: report.statistics() }),
    ...more,
  };
  return `${printableJson(JSON.stringify(output, undefined, 2))}\n`;
}
