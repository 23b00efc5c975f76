import { createColors } from "picocolors";
import type { LocatedFinding, Location } from "../../api";
import { count, type Report, rulePageUrl } from "../../api";
import { host } from "../setup";
import { printable } from "../terminal";
import type { FormatOptions } from "./options";

const onTerminal = process.stdout.isTTY === true && process.env.TERM !== "dumb";
export const colors = createColors(
  !process.env.NO_COLOR && (onTerminal || !["", "0"].includes(process.env.FORCE_COLOR ?? "")),
);
const PAINT = { error: colors.red, warning: colors.yellow, info: colors.blue };

export function pretty(report: Report, { quiet, statistics }: FormatOptions = {}): string {
  if (report.files === 0) return "";
  const findings = statistics ? table(report) : report.findings.map(describe).join("");
  if (quiet) return findings;
  const hint = report.findings.length > 0 ? `${colors.dim("`kro-analyzer explain RULE` describes a rule.")}\n` : "";
  return `${findings}${unusedNotes(report)}${colors.bold(report.summary())}\n${hint}`;
}

function table(report: Report): string {
  const rows = report.statistics();
  const width = String(rows[0]?.count).length;
  const lines = rows.map((row) => {
    const fixable = row.fixable > 0 ? colors.green(` (${row.fixable} fixable)`) : "";
    return `${String(row.count).padStart(width)}  ${PAINT[row.severity](row.severity.padEnd(7))}  ${link(row.rule)}${fixable}\n`;
  });
  return lines.join("");
}

function unusedNotes({ unused }: Report): string {
  const notes = unused
    .filter(({ kind }) => kind === "ignore")
    .map(({ path, line, rule }) => `${path}:${line}: The comment that ignores ${rule} hides nothing.`);
  const entries = unused.length - notes.length;
  if (entries > 0)
    notes.push(
      `The baseline has ${count(entries, "finding")} that can no longer be found. --update-baseline drops what is gone.`,
    );
  return notes.map((note) => `${printable(note.replaceAll("\n", " "))}\n`).join("");
}

const place = ({ path, line, column }: Location): string =>
  printable(`${path.replaceAll("\n", " ")}:${line}:${column}`);

const link = (rule: string): string =>
  onTerminal ? `\x1b]8;;${rulePageUrl(host, rule)}\x07${rule}\x1b]8;;\x07` : rule;

const MOST_RELATED = 6;

function describe(finding: LocatedFinding): string {
  const { severity, rule, message, related, fixes } = finding;
  const more = related.length - MOST_RELATED;
  const lines = [
    `${colors.bold(place(finding))} ${PAINT[severity](severity)} ${colors.dim(link(rule))}`,
    `  ${printable(message)}`,
    ...frame(finding),
    ...related.slice(0, MOST_RELATED).map((each) => `  ${colors.dim(place(each))} ${printable(each.message)}`),
    ...(more > 0 ? [colors.dim(`  and ${more} more`)] : []),
    ...fixes
      .slice(0, 1)
      .map(({ title, safety }) => `  ${colors.green(safety === "safe" ? "fix:" : "try:")} ${printable(title)}`),
  ];
  return `${lines.join("\n")}\n\n`;
}

const WIDTH = 110;

/** The line with its token underlined. A long line is cut down to the part around the token. */
function frame({ source, line, column, endLine, endColumn, severity }: LocatedFinding): string[] {
  const from = source.length > WIDTH ? Math.max(0, column - 1 - WIDTH / 2) : 0;
  const before = (from > 0 ? "…" : "") + source.slice(from, column - 1);
  const rest = source.slice(column - 1, from + WIDTH);
  const token = endLine === line ? rest.slice(0, endColumn - column) : rest;
  const cut = from + WIDTH < source.length ? "…" : "";
  const gutter = " ".repeat(String(line).length);
  const blank = before.replace(/[^\t]/gu, (char) => " ".repeat(widthOf(char)));
  return [
    `  ${colors.dim(`${line} |`)} ${printable(before + rest)}${cut}`,
    `  ${colors.dim(`${gutter} |`)} ${blank}${PAINT[severity]("^".repeat(Math.max(1, [...token].length)))}`,
  ];
}

function widthOf(char: string): number {
  if (/\p{M}/u.test(char)) return 0;
  return /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/u.test(char) ? 2 : 1;
}
