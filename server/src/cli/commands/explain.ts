import type { Command } from "commander";
import { rulePagePath } from "../../features/explain";
import { readText, UserError } from "../../project/files";
import { RULES } from "../../rules/all";
import { advice, code, nearest } from "../../text/words";
import { print } from "../terminal";

export function explain(program: Command): void {
  program
    .command("explain")
    .description("print a rule's page, or list the rules")
    .argument("[rule]", "a rule id, such as reference/unknown-resource")
    .action((id: string | undefined) => {
      const ids = RULES.map((rule) => rule.id);
      if (id !== undefined && !ids.includes(id)) {
        throw new UserError(`There is no rule ${code(id)}.${advice(nearest(id, ids), [], "")}`);
      }
      const width = Math.max(...ids.map(({ length }) => length));
      const list = RULES.map((rule) => `${rule.id.padEnd(width)}  ${rule.summary}\n`).sort();
      print(id === undefined ? list.join("") : readText(rulePagePath(id)));
    });
}
