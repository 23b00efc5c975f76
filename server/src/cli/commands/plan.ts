import { join } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import {
  ACTIONS,
  connect,
  existing,
  holdsAny,
  openWorkspace,
  planAgainst,
  planAgainstCluster,
  planAsJson,
  planAsMarkdown,
  planAsText,
  requireValid,
  UserError,
} from "../../api";
import type { WorkspaceFlags } from "../flags";
import { addWorkspaceFlags } from "../flags";
import { colors } from "../formats/pretty";
import { clusters, host, open } from "../setup";
import { COULD_NOT_RUN, FOUND_PROBLEMS, print, printable, printableJson } from "../terminal";

interface Flags extends WorkspaceFlags {
  readonly format: "pretty" | "json" | "markdown";
  readonly failOn?: readonly string[];
}

export function plan(program: Command): void {
  const command = program
    .command("plan")
    .description("show what a change makes kro create, update and delete, for every instance")
    .argument("[paths...]", "the RGDs, instances and Graphs to plan, or folders of them", ["."])
    .option("--against <git-ref>", "compare with this commit; without it, with the cluster")
    .option("--fail-on <actions>", `exit 1 on any of these, with commas between: ${ACTIONS.join(", ")}`, parseActions)
    .addOption(
      new Option("--format <format>", "how to print the plan")
        .choices(["pretty", "json", "markdown"])
        .default("pretty"),
    );
  addWorkspaceFlags(command).action(run);
}

function parseActions(list: string, earlier: string[] = []): string[] {
  const actions = list.split(",").map((action) => action.trim());
  if (!actions.every((action) => ACTIONS.some((known) => known === action)))
    throw new InvalidArgumentError(`Give some of ${ACTIONS.join(", ")}.`);
  return [...earlier, ...actions];
}

async function planned(targets: readonly string[], { against, ...flags }: Flags) {
  if (against === undefined && !flags.cluster && flags.context === undefined) {
    throw new UserError("Say what to compare with: --against GIT-REF, or --cluster.");
  }
  const connection = against === undefined ? await connect(clusters(), flags.context) : undefined;
  const workspace = connection ? await openWorkspace(host, flags, targets, connection) : await open(flags, targets);
  for (const target of targets) requireValid(host, workspace.configuration(join(target, "any")));
  return connection
    ? planAgainstCluster(workspace, targets, connection)
    : planAgainst(workspace, targets, against ?? "");
}

const PAINT: Record<string, (text: string) => string> = {
  "+": colors.green,
  "~": colors.yellow,
  "-": colors.red,
  "!": colors.red,
  "?": colors.blue,
};

async function run(paths: string[], flags: Flags): Promise<void> {
  const result = await planned(
    paths.map((path) => existing(host, path)),
    flags,
  );
  if (flags.format === "json") print(printableJson(planAsJson(result)));
  else if (flags.format === "markdown") print(printable(planAsMarkdown(result)));
  else print(printable(planAsText(result)).replace(/^(\S).*/gm, (line, mark) => (PAINT[mark] ?? colors.bold)(line)));
  if (holdsAny(result, flags.failOn ?? [])) process.exitCode = FOUND_PROBLEMS;
  else if (result.unplanned.length > 0 && flags.failOn) process.exitCode = COULD_NOT_RUN;
}
