import { Argument, type Command, Option } from "commander";
import {
  GENERATED,
  type Generated,
  type GenerateOptions,
  generate,
  isCurrent,
  shownPath,
  UserError,
  writeGenerated,
} from "../../api";
import { addWorkspaceFlags, type WorkspaceFlags } from "../flags";
import { host, open, pathOf } from "../setup";
import { FOUND_PROBLEMS, print, warn } from "../terminal";

type Flags = WorkspaceFlags & GenerateOptions & { readonly check?: boolean };

export function generateCommand(program: Command): void {
  const command = program
    .command("generate")
    .description(
      "write an RGD's CRD, a JSON Schema for its instances, a starter instance, or the roles that it or a Graph needs",
    )
    .addArgument(new Argument("<what>", "what to write").choices(GENERATED))
    .argument("<rgd...>", "files or folders of RGDs or Graphs, compositions, or - for standard input")
    .option("--out <path>", "a file, or a folder with a file for each RGD; by default standard output")
    .option("--check", "write nothing, and exit with 1 if what --out holds is out of date")
    .addOption(new Option("--format <format>", "by default yaml, and json for a schema").choices(["yaml", "json"]));
  addWorkspaceFlags(command).action(run);
}

async function run(what: Generated, rgds: string[], flags: Flags): Promise<void> {
  if (flags.check && flags.out === undefined) throw new UserError("--check needs --out, to say what to compare with.");
  const paths = rgds.map(pathOf);
  const { files, notes } = await generate(await open(flags, paths), what, paths, flags);
  for (const note of notes) warn(note);
  for (const { path, text } of files) {
    if (path === undefined) print(text);
    else if (isCurrent(host, path, text)) continue;
    else if (flags.check) {
      warn(`${shownPath(path)} is ${host.files.typeOf(path) ? "out of date" : "missing"}. Run this without --check.`);
      process.exitCode = FOUND_PROBLEMS;
    } else writeGenerated(host, path, text);
  }
}
