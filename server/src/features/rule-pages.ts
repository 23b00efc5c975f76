import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Host } from "../host/host";
import { RULES } from "../rules/all";
import { UserError } from "../text/user-error";
import { advice, code, nearest } from "../text/words";

/** Relative to the installed package, which ships the pages so that links work offline and match its version. */
export const rulePage = (rule: string): string => `docs/rules/${rule}.md`;

export const rulePageUrl = (host: Host, rule: string): string =>
  pathToFileURL(join(host.packageDirectory, rulePage(rule))).href;

/** A rule's page, or without an id the list of rules. */
export function explain(host: Host, id: string | undefined): string {
  const ids = RULES.map((rule) => rule.id);
  if (id !== undefined) {
    if (!ids.includes(id)) throw new UserError(`There is no rule ${code(id)}.${advice(nearest(id, ids), [], "")}`);
    return host.files.readText(join(host.packageDirectory, rulePage(id)));
  }
  const width = Math.max(...ids.map(({ length }) => length));
  return RULES.map((rule) => `${rule.id.padEnd(width)}  ${rule.summary}\n`)
    .sort()
    .join("");
}
