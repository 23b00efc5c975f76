import { compileRegex } from "../../../cel/regex";

export interface Match {
  readonly start: number;
  readonly end: number;
  /** The whole match, and then each group. */
  readonly groups: readonly (string | undefined)[];
}

const MOST_MATCHES = 2000;

export const flagsOf = (literal: string): string => literal.slice(literal.lastIndexOf("/") + 1);

/**
 * Each match of a regular expression's literal, or nothing for one that RE2 cannot run, as with a lookahead.
 * JavaScript's own engine could take any time on a workspace's pattern.
 */
export function matchesOf(literal: string, text: string): Match[] | undefined {
  const flags = flagsOf(literal);
  const source = literal.slice(1, -flags.length - 1).replace(/\\u([\da-f]{4})/gi, "\\x{$1}");
  const modes = flags.replace(/[^ims]/g, "");
  const compiled = flags.includes("y") ? "" : compileRegex(modes ? `(?${modes})${source}` : source);
  if (typeof compiled === "string") return undefined;
  const matcher = compiled.matcher(text);
  const matches: Match[] = [];
  while (matcher.find()) {
    const groups = Array.from({ length: compiled.groupCount() + 1 }, (_, index) => matcher.group(index) ?? undefined);
    if (matches.push({ start: matcher.start(), end: matcher.end(), groups }) > MOST_MATCHES) return undefined;
  }
  return matches;
}

export const patternFor = (text: string, flags = ""): string =>
  `/${text.replace(/[^\w\s\u0080-\uffff]/g, "\\$&")}/${flags}`;
