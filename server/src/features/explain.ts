import { join } from "node:path";
import { pathToFileURL } from "node:url";

export { version } from "../../../package.json";

/** Relative to the installed package, which ships the pages so that links work offline and match its version. */
export const rulePage = (rule: string): string => `docs/rules/${rule}.md`;

/** The bundle that holds this code lies in `dist`. */
export const rulePagePath = (rule: string): string => join(__dirname, "..", rulePage(rule));

export const rulePageUrl = (rule: string): string => pathToFileURL(rulePagePath(rule)).href;
