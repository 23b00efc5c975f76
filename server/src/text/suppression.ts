import { insert, type TextEdit } from "./edit";
import { type Finding, keeping } from "./finding";
import { indentAt, lineBreakOf, lineEnd, lineStart, nextLineStart } from "./lines";
import type { Range } from "./range";

export const IGNORE = "kro-analyzer-ignore";

/** What suppression needs to know of a language. */
export interface CommentSyntax {
  readonly marker: "#" | "//";
  /** The real comments of the file, and not look-alikes inside strings. */
  comments(): readonly Range[];
  /** Where the value that holds `offset` begins, if it spans lines: a comment cannot go inside it. */
  anchor(offset: number): number;
}

interface Suppression {
  readonly names: readonly string[];
  /** The start of the line that it covers, or nothing for the whole file. */
  readonly line?: number;
}

const DIRECTIVE = new RegExp(String.raw`${IGNORE}(-file)?\s+([\w/-]+(?:[ \t]*,[ \t]*[\w/-]+)*)`);

export const namesRule = (name: string, rule: string): boolean => rule === name || rule.startsWith(`${name}/`);

/** A rule or family that an ignore comment names. */
export interface Ignore {
  readonly name: string;
  readonly range: Range;
}

export const withoutSuppressed = (findings: readonly Finding[], text: string, syntax: CommentSyntax): Finding[] =>
  suppress(findings, text, syntax).findings;

/** The findings that no comment hides, and the names in comments that hide none. */
export function suppress(
  all: readonly Finding[],
  text: string,
  syntax: CommentSyntax,
): { findings: Finding[]; unusedIgnores: Ignore[] } {
  if (!text.includes(IGNORE)) return { findings: [...all], unusedIgnores: [] };
  const ignores = syntax.comments().flatMap((range) => {
    const { names = [], line } = readSuppression(text, range, syntax.marker) ?? {};
    return names.map((name) => ({ name, line, range }));
  });
  const unused = new Set(ignores);
  const findings = keeping(all, (rule, range) => {
    const lines = [undefined, lineStart(text, range.start), lineStart(text, syntax.anchor(range.start))];
    const hiding = ignores.filter(({ name, line }) => lines.includes(line) && namesRule(name, rule));
    for (const ignore of hiding) unused.delete(ignore);
    return hiding.length === 0;
  });
  return { findings, unusedIgnores: [...unused] };
}

function readSuppression(text: string, comment: Range, marker: string): Suppression | undefined {
  const [, wholeFile, list] = DIRECTIVE.exec(text.slice(comment.start, comment.end)) ?? [];
  if (!list) return undefined;
  const names = list.split(",").map((name) => name.trim());
  if (wholeFile) return { names };
  let line = lineStart(text, comment.start);
  if (text.slice(line, comment.start).trim()) return { names, line };
  line = nextLineStart(text, comment.end);
  while (text.slice(line, lineEnd(text, line)).trimStart().startsWith(marker)) line = nextLineStart(text, line);
  return { names, line };
}

export function suppressionEdit(
  finding: Finding,
  text: string,
  syntax: CommentSyntax,
  scope: "line" | "file",
): TextEdit {
  const offset = scope === "file" ? 0 : lineStart(text, syntax.anchor(finding.range.start));
  const directive = scope === "file" ? `${IGNORE}-file` : IGNORE;
  const comment = `${syntax.marker} ${directive} ${finding.rule}: intended`;
  return insert(offset, indentAt(text, offset) + comment + lineBreakOf(text));
}
