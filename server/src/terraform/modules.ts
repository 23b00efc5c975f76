import { LineIndex } from "../text/lines";
import { UserError } from "../text/user-error";
import { MANIFEST } from "./address";
import type { Block, Hcl, ParseHcl } from "./hcl";

export interface SourceFile {
  readonly path: string;
  readonly text: string;
}

/** The way to a configuration's files. Paths are relative to the root module, with forward slashes. */
export interface Sources {
  /** One spelling for each folder, however it is reached. */
  resolve(directory: string, source: string): string;
  /** The configuration files directly in a folder. */
  files(directory: string): SourceFile[];
}

export interface ModuleFile extends SourceFile, Hcl {}

/** A folder of configuration, which any number of `module` blocks may call. */
export interface Module {
  readonly directory: string;
  readonly files: readonly ModuleFile[];
}

export const ROOT = ".";

export const placeOf = ({ path, text }: SourceFile, offset: number): string =>
  `${path}:${new LineIndex(text).positionAt(offset).line + 1}`;

export const blocksOf = ({ files }: Module, ...header: string[]): { file: ModuleFile; block: Block }[] =>
  files.flatMap((file) =>
    file.blocks
      .filter(({ type, labels }) => header.every((word, index) => word === [type, ...labels][index]))
      .map((block) => ({ file, block })),
  );

/** The root and the local modules that it calls, by the prefix of their addresses: `""`, `module.a.` and so on. */
export function loadModules(sources: Sources, parse: ParseHcl): Map<string, Module> {
  const byDirectory = new Map<string, Module>();
  const byPrefix = new Map<string, Module>();
  const load = (prefix: string, directory: string, callers: readonly string[]): void => {
    if (callers.includes(directory)) throw new UserError(`The module in ${directory} calls itself.`);
    const module = byDirectory.get(directory) ?? readModule(directory, sources, parse);
    byDirectory.set(directory, module);
    byPrefix.set(prefix, module);
    for (const { file, block } of blocksOf(module, "module")) {
      const source = block.attributes.get("source");
      // It might lead to a folder that is patched for another call, which would then lose its objects.
      if (source && source.string === undefined)
        throw new UserError(`${placeOf(file, source.start)}: a module's source must be a plain string to be followed.`);
      if (!source?.string || !/^(\.\.?)?\//.test(source.string)) continue;
      load(`${prefix}module.${block.labels[0]}.`, sources.resolve(directory, source.string), [...callers, directory]);
    }
  };
  load("", ROOT, []);
  return byPrefix;
}

function readModule(directory: string, sources: Sources, parse: ParseHcl): Module {
  const files = sources.files(directory).flatMap((file) => {
    if (file.path.endsWith(".json")) {
      if (!file.text.includes(MANIFEST) && !/"module"\s*:/.test(file.text)) return [];
      throw new UserError(
        `${file.path} concerns modules or ${MANIFEST}, and Terraform's JSON syntax cannot be patched.`,
      );
    }
    const hcl = parse(file.text);
    if (hcl.error !== undefined) throw new UserError(`${placeOf(file, hcl.error)} does not parse as HCL.`);
    return { ...file, ...hcl };
  });
  return { directory, files };
}
