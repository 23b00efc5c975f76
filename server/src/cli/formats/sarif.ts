import type { Location } from "../../api";
import { explain, pathInRepository, type Report, RULES, version } from "../../api";
import { host } from "../setup";
import { printableJson } from "../terminal";

const LEVELS = { error: "error", warning: "warning", info: "note" };

const physicalLocation = ({ path, line, column, endLine, endColumn }: Location) => ({
  artifactLocation: { uri: pathInRepository(host, path).split("/").map(encodeURIComponent).join("/") },
  region: { startLine: line, startColumn: column, endLine, endColumn },
});

/** In a message, SARIF reads `[x](y)` as a link and `{0}` as a placeholder. */
const messageOf = (text: string) => ({
  text: text.replace(/[[\]](?=[^[\]]*\]\(|\()/g, "\\$&").replace(/[{}]/g, "$&$&"),
});

function descriptorOf({ id, summary, severity }: (typeof RULES)[number]) {
  const page = explain(host, id);
  const [, opening = summary] = page.split("\n\n");
  return {
    id,
    shortDescription: messageOf(summary),
    // GitHub takes at most 1,024 characters.
    fullDescription: messageOf(opening.length < 900 ? opening.replaceAll("\n", " ") : summary),
    help: { text: summary, markdown: page },
    defaultConfiguration: { level: LEVELS[severity] },
  };
}

export function sarif({ findings }: Report): string {
  const rules = RULES.filter(({ id }) => findings.some(({ rule }) => rule === id));
  const run = {
    tool: {
      driver: {
        name: "kro-analyzer",
        version,
        rules: rules.map(descriptorOf),
      },
    },
    columnKind: "utf16CodeUnits",
    results: findings.map((finding) => ({
      ruleId: finding.rule,
      ruleIndex: rules.findIndex(({ id }) => id === finding.rule),
      level: LEVELS[finding.severity],
      message: messageOf(finding.message),
      locations: [{ physicalLocation: physicalLocation(finding) }],
      relatedLocations: finding.related.map((related, id) => ({
        id,
        physicalLocation: physicalLocation(related),
        message: messageOf(related.message),
      })),
    })),
  };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return `${printableJson(JSON.stringify(log, undefined, 2))}\n`;
}
