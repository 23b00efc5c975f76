import { type Command, Option } from "commander";
import { existing, renderFiles } from "../../api";
import { addWorkspaceFlags, collect, type WorkspaceFlags } from "../flags";
import { host, open, pathOf } from "../setup";
import { FOUND_PROBLEMS, print, printableJson } from "../terminal";

interface Flags extends WorkspaceFlags {
  readonly format: "yaml" | "json";
  readonly graph?: string;
  readonly observed?: readonly string[];
  readonly placeholders?: boolean;
  readonly recursive?: boolean;
  readonly showSecrets?: boolean;
}

export function render(program: Command): void {
  const command = program
    .command("render")
    .description("print the objects that kro would apply for an instance, or for a Graph")
    .argument("<rgd>", "the file that holds the RGD or the Graph")
    .argument("[instance]", "for an RGD, the file that holds the instance, or - for standard input")
    .option("--graph <name>", "which Graph to render, if the file has several")
    .option("--observed <file>", "objects as the cluster has them, or - for standard input; may be repeated", collect)
    .option("--placeholders", "go on past what only a cluster can give, printing <expression> in its place")
    .option("--recursive", "also print the objects of nested RGDs and stamped Graphs")
    .option("--show-secrets", "print the values that come from observed Secrets")
    .addOption(new Option("--format <format>", "how to print them").choices(["yaml", "json"]).default("yaml"));
  addWorkspaceFlags(command).action(run);
}

async function run(rgdFile: string, instanceFile: string | undefined, flags: Flags): Promise<void> {
  const [rgd, observed] = [existing(host, rgdFile), flags.observed?.map(pathOf)];
  const instance = instanceFile === undefined ? undefined : pathOf(instanceFile);
  const workspace = await open(flags, [rgd], [instance ?? [], observed ?? []].flat());
  const { text, failed } = await renderFiles(workspace, { ...flags, rgd, instance, observed });
  print(flags.format === "json" ? printableJson(text) : text);
  if (failed) process.exitCode = FOUND_PROBLEMS;
}
