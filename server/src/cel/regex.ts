import type { RE2JS } from "re2js";

/** Go's engine has a limit of its own, far higher. This one keeps compiling quick. */
const MAX_PATTERN_LENGTH = 10_000;

const MAX_CACHED = 500;
const cache = new Map<string, RE2JS | string>();

/** The compiled pattern, or why it is not RE2. */
export function compileRegex(pattern: string): RE2JS | string {
  let compiled = cache.get(pattern);
  if (compiled === undefined) {
    compiled = compile(pattern);
    if (cache.size >= MAX_CACHED) cache.clear();
    cache.set(pattern, compiled);
  }
  return compiled;
}

function compile(pattern: string): RE2JS | string {
  if (pattern.length > MAX_PATTERN_LENGTH) return `it is longer than the limit of ${MAX_PATTERN_LENGTH} characters`;
  // Loaded here because its Unicode tables are slow to set up and most files hold no pattern.
  const engine: typeof import("re2js") = require("re2js");
  try {
    return engine.RE2JS.compile(pattern);
  } catch (error) {
    if (!(error instanceof engine.RE2JSException)) throw error;
    return error.message.replace("error parsing regexp: ", "");
  }
}

/** Why Go would refuse the pattern. One that is too long to try is not judged. */
export function regexError(pattern: string): string | undefined {
  const compiled = pattern.length > MAX_PATTERN_LENGTH ? undefined : compileRegex(pattern);
  return typeof compiled === "string" ? compiled : undefined;
}

/** Whether the pattern matches anywhere in the text. Nothing if it cannot be compiled. */
export function regexMatches(pattern: string, text: string): boolean | undefined {
  const compiled = compileRegex(pattern);
  return typeof compiled === "string" ? undefined : compiled.matcher(text).find();
}
