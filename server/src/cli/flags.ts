import { type Command, InvalidArgumentError, Option } from "commander";
import type { ClusterChoice, OpenOptions } from "../api";
import { isGateName, OMIT_GATE, VERSION_PATTERN } from "../api";

export type WorkspaceFlags = OpenOptions & ClusterChoice;

/** For a flag that may be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addSourceFlags(command: Command): Command {
  return command
    .option("--crds <path>", "a file or folder of CRDs; may be repeated", collect)
    .option(
      "--catalog <location>",
      "a catalogue of schemas: default, a folder or a template; may be repeated",
      collect,
    );
}

export function addSchemaFlags(command: Command): Command {
  return addSourceFlags(command)
    .option("--offline", "download nothing from catalogues, and use the cache")
    .option("--kro-version <version>", "the kro that judges, such as 0.9.3", parseVersion)
    .option("--feature-gates <gates>", `kro's gates that are on, such as ${OMIT_GATE}`, parseGates);
}

export function addWorkspaceFlags(command: Command): Command {
  return addSchemaFlags(command)
    .option("--cluster", "ask the cluster of the current kubeconfig context")
    .option("--context <name>", "ask the cluster of this context")
    .addOption(
      new Option("--snapshot <file>", "use a snapshot in place of a cluster").conflicts(["cluster", "context"]),
    );
}

function parseVersion(version: string): string {
  if (!VERSION_PATTERN.test(version)) throw new InvalidArgumentError("Give a version such as 0.9.3.");
  return version;
}

/** Also takes kro's own spelling, `A=true,B=false`. */
function parseGates(list: string, earlier: string[] = []): string[] {
  const gates = new Set(earlier);
  for (const gate of list.split(",").filter(Boolean)) {
    const [, name = "", value] = /^\s*(\w+)(?:=(true|false))?\s*$/.exec(gate) ?? [];
    if (!isGateName(name)) throw new InvalidArgumentError(`Give gates such as ${OMIT_GATE}.`);
    if (value === "false") gates.delete(name);
    else gates.add(name);
  }
  return [...gates];
}
