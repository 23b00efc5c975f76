import type { Location } from "../../api";
import { explain, type Report, RULES, version } from "../../api";
import { host } from "../setup";
import { printableJson } from "../terminal";

const LEVELS = { error: "error", warning: "warning", info: "note" };

const physicalLocation = ({ path, line, column, endLine, endColumn }: Location) => ({
  artifactLocation: { uri: path.split("/").map(encodeURIComponent).join("/") },
  region: { startLine: line, startColumn: column, endLine, endColumn },
});

/** SARIF reads brackets in a message as a link. */
const messageOf = (text: string) => ({ text: text.replace(/[[\]](?=[^[\]]*\]\(|\()/g, "\\$&") });

export function sarif({ findings }: Report): string {
  const rules = RULES.filter(({ id }) => findings.some(({ rule }) => rule === id));
  const run = {
    tool: {
      driver: {
        name: "kro-analyzer",
        version,
        rules: rules.map(({ id, summary, severity }) => ({
          id,
          shortDescription: { text: summary },
          help: { text: summary, markdown: explain(host, id) },
          defaultConfiguration: { level: LEVELS[severity] },
        })),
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
