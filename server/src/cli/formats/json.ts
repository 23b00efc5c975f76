import { type Report, rulePage } from "../../api";
import { printableJson } from "../terminal";

export function json({ files, findings, judges, resources, withSchema, fixed, baselined }: Report): string {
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
  };
  return `${printableJson(JSON.stringify(output, undefined, 2))}\n`;
}
