import type { Command } from "commander";
import { explain } from "../../api";
import { host } from "../setup";
import { print } from "../terminal";

export function explainCommand(program: Command): void {
  program
    .command("explain")
    .description("print a rule's page, or list the rules")
    .argument("[rule]", "a rule id, such as reference/unknown-resource")
    .action((id: string | undefined) => print(explain(host, id)));
}
