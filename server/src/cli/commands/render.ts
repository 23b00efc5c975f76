import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { readText, shownPath } from "../../project/files";
import { addWorkspaceFlags, existing, openWorkspace, requireValid, type WorkspaceFlags } from "../setup";
import { FOUND_PROBLEMS, print, printableJson, readInput, warn } from "../terminal";

interface Flags extends WorkspaceFlags {
  readonly format: "yaml" | "json";
  readonly observed?: readonly string[];
  readonly showSecrets?: boolean;
}

export function render(program: Command): void {
  const command = program
    .command("render")
    .description("print the objects that kro would apply for an instance")
    .argument("<rgd>", "the file that holds the RGD")
    .argument("<instance>", "the file that holds the instance, or - for standard input")
    .option(
      "--observed <file>",
      "objects as the cluster has them, or - for standard input; may be repeated",
      (file, earlier: string[] = []) => [...earlier, file],
    )
    .option("--show-secrets", "print the values that come from observed Secrets")
    .addOption(new Option("--format <format>", "how to print them").choices(["yaml", "json"]).default("yaml"));
  addWorkspaceFlags(command).action(run);
}

const STDIN = resolve("<stdin>");

const input = (file: string): string => (file === "-" ? STDIN : existing(file));

async function run(rgdFile: string, instanceFile: string, flags: Flags): Promise<void> {
  const { renderScenario } = await import("../../features/render/scenario");
  const { readObjects } = await import("../../features/render/inputs");
  const { asJson, asYaml } = await import("../../kro/render/output");
  const { concealed, HIDDEN, holdsSecret, revealed } = await import("../../kro/render/secrets");

  const [path, instance, observed] = [existing(rgdFile), input(instanceFile), flags.observed?.map(input)];
  const workspace = await openWorkspace(flags, [path]);
  requireValid(workspace.configuration(path));
  if (instance === STDIN || observed?.includes(STDIN)) workspace.setText(STDIN, await readInput());
  const scenario = {
    candidates: readObjects(workspace, instance),
    origin: shownPath(instance),
    observed: observed?.flatMap((file) => readObjects(workspace, file)),
  };
  const analysis = await workspace.check(path, readText(path));
  const { rendering, errors } = renderScenario(path, analysis, scenario);

  const secrecy = flags.showSecrets ? revealed : concealed;
  if (flags.format === "json") print(printableJson(asJson(rendering, errors, secrecy)));
  else if (rendering) print(asYaml(rendering, secrecy));
  if (!flags.showSecrets && rendering?.objects.some(({ marked }) => holdsSecret(marked))) {
    warn(`Values from observed Secrets are printed as ${HIDDEN}. --show-secrets prints them.`);
  }
  if (errors.length > 0) warn(errors.join("\n"));
  for (const { id, reason } of rendering?.failed ?? []) warn(`${id} failed. ${reason}`);
  if (!rendering || rendering.failed.length > 0) process.exitCode = FOUND_PROBLEMS;
}
