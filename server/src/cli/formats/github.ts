import { type LocatedFinding, pathInRepository, type Report } from "../../api";
import { host } from "../setup";
import { printable } from "../terminal";

const LEVELS = { error: "error", warning: "warning", info: "notice" };

const escapeText = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

function command({ severity, path, line, endLine, column, endColumn, rule, message }: LocatedFinding): string {
  // GitHub drops an annotation that has columns and spans lines.
  const columns = line === endLine ? `,col=${column},endColumn=${endColumn}` : "";
  const properties = `file=${escapeProperty(pathInRepository(host, path))},line=${line},endLine=${endLine}${columns},title=${rule}`;
  return printable(`::${LEVELS[severity]} ${properties}::${escapeText(message)}\n`);
}

/** Workflow commands, which GitHub Actions shows on the lines of a pull request. */
export const github = (report: Report): string =>
  report.files > 0 ? `${report.findings.map(command).join("")}${report.summary()}\n` : "";
