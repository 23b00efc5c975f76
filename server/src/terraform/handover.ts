import { applyEdits } from "../text/edit";
import { UserError } from "../text/user-error";
import { MANIFEST, withoutKeys } from "./address";
import { removedBlock } from "./blocks";
import type { Block, ParseHcl } from "./hcl";
import { ModulePatch, type RemovedResource } from "./module-patch";
import { blocksOf, loadModules, type Module, type Sources } from "./modules";
import type { Instance } from "./state";

/** What lets go of the chosen objects when the configuration is not at hand. It belongs in the root module. */
export function removedFile(chosen: readonly Instance[]): string {
  const advice =
    "# Add this file to the root module. Then delete these `resource` blocks, and every reference to them.\n" +
    "# A module's block is deleted for all of its callers, so each caller needs a `removed` block.";
  return `${[advice, ...new Set(chosen.map(({ block }) => removedBlock(block)))].join("\n\n")}\n`;
}

export interface Change {
  readonly path: string;
  readonly before: string;
  readonly after: string;
}

export interface Handover {
  readonly changes: readonly Change[];
  readonly notes: readonly string[];
}

/** The changes to a configuration that make Terraform let go of the chosen objects. It makes all of them or none. */
export function handOver(
  chosen: readonly Instance[],
  state: readonly Instance[],
  sources: Sources,
  parse: ParseHcl,
): Handover {
  const modules = loadModules(sources, parse);
  const removed = removedResources(chosen, modules);
  // By address, for every caller of a module, chosen or not.
  const deleted = new Map<string, RemovedResource>();
  for (const [prefix, module] of modules) {
    for (const [name, each] of removed.get(module) ?? []) deleted.set(`${prefix}${MANIFEST}.${name}`, each);
  }
  requireAllCallers(deleted, chosen, state);
  const imports = new Set([...modules].flatMap(([prefix, module]) => importsInto(deleted, prefix, module)));
  const patches = [...new Set(modules.values())].map(
    (module) => new ModulePatch(module, removed.get(module) ?? new Map(), imports),
  );
  const changes = patches
    .flatMap((patch) => [...patch.edits()])
    .filter(([, edits]) => edits.length > 0)
    .map(([{ path, text }, edits]) => ({ path, before: text, after: applyEdits(text, edits) }));
  requireUnshared(changes, modules);
  return { changes, notes: patches.flatMap(({ notes }) => [...notes]) };
}

/** For each module, its blocks that leave, by name. */
function removedResources(chosen: readonly Instance[], modules: ReadonlyMap<string, Module>) {
  const removed = new Map<Module, Map<string, RemovedResource>>();
  for (const instance of chosen) {
    const { address, name } = instance;
    const module = modules.get(instance.module && `${withoutKeys(instance.module)}.`);
    if (!module) {
      throw new UserError(
        `${address} is in a module that the configuration does not call by a local path, so its block cannot be deleted. Leave it out, or copy the module.`,
      );
    }
    const [declared, again] = blocksOf(module, "resource", MANIFEST, name);
    if (!declared)
      throw new UserError(`The configuration does not declare ${instance.block}. Is this its latest state?`);
    if (again)
      throw new UserError(
        `${instance.block} is declared in ${declared.file.path} and ${again.file.path}. Merge them first.`,
      );
    const named = removed.get(module) ?? new Map<string, RemovedResource>();
    named.set(name, { ...declared, instances: [...(named.get(name)?.instances ?? []), instance] });
    removed.set(module, named);
  }
  return removed;
}

function requireAllCallers(
  deleted: ReadonlyMap<string, RemovedResource>,
  chosen: readonly Instance[],
  state: readonly Instance[],
): void {
  const blocks = new Set(chosen.map(({ block }) => block));
  for (const { block, address } of state) {
    const shared = blocks.has(block) ? undefined : deleted.get(block);
    if (!shared) continue;
    throw new UserError(
      `${address} is not chosen, but comes from the same block in ${shared.file.path} as ${shared.instances[0]?.address}. They can only leave together.`,
    );
  }
}

/** A file that is linked into two modules would change in both. */
function requireUnshared(changes: readonly Change[], modules: ReadonlyMap<string, Module>): void {
  const paths = [...new Set(modules.values())].flatMap(({ files }) => files.map(({ path }) => path));
  const shared = changes.find(({ path }) => paths.indexOf(path) !== paths.lastIndexOf(path));
  if (shared) throw new UserError(`${shared.path} is linked into more than one module, so it cannot be patched.`);
}

/** Terraform refuses an `import` block whose resource is no longer declared. */
function importsInto(deleted: ReadonlyMap<string, RemovedResource>, prefix: string, module: Module): Block[] {
  return blocksOf(module, "import").flatMap(({ file, block }) => {
    const to = file.traversals.find(({ steps }) => steps[0]?.start === block.attributes.get("to")?.start);
    return deleted.has(prefix + to?.steps.flatMap(({ name }) => name ?? []).join(".")) ? block : [];
  });
}
