import { applyEdits, replace, type TextEdit } from "../text/edit";
import { lineBreakOf } from "../text/lines";
import { contains, type Range, span } from "../text/range";
import { UserError } from "../text/user-error";
import { code } from "../text/words";
import { MANIFEST } from "./address";
import { DATA_SOURCE, dataBlock, localsBlock, removedBlock } from "./blocks";
import type { Block, Step, Traversal } from "./hcl";
import { blocksOf, type Module, type ModuleFile, placeOf, ROOT } from "./modules";
import { unused } from "./names";
import type { Instance } from "./state";

/** A `resource` block that leaves Terraform. */
export interface RemovedResource {
  readonly file: ModuleFile;
  readonly block: Block;
  readonly instances: readonly Instance[];
}

/** A new block, and the name by which expressions reach it. */
interface Replacement {
  readonly reference: string;
  text: string;
}

// These hold addresses, not values.
const ADDRESS_BLOCKS = new Set(["moved", "removed"]);

/** The edits to one module. A block gets a data source only if something that stays refers to it. */
export class ModulePatch {
  readonly notes = new Set<string>();
  private readonly dataSources = new Map<RemovedResource, Replacement>();
  private readonly locals = new Map<RemovedResource, Replacement>();
  private readonly dataNames: Set<string>;
  private readonly localNames: Set<string>;

  /** `removed` is by name. `dropped` are the other blocks to delete. */
  constructor(
    private readonly module: Module,
    private readonly removed: ReadonlyMap<string, RemovedResource>,
    private readonly dropped: ReadonlySet<Block>,
  ) {
    this.dataNames = new Set(blocksOf(module, "data", DATA_SOURCE).map(({ block }) => block.labels[1] ?? ""));
    this.localNames = new Set(blocksOf(module, "locals").flatMap(({ block }) => [...block.attributes.keys()]));
  }

  edits(): Map<ModuleFile, TextEdit[]> {
    const deleted = new Set([...this.dropped, ...[...this.removed.values()].map(({ block }) => block)]);
    const stays = (block: Block) => !deleted.has(block) && !ADDRESS_BLOCKS.has(block.type);
    const edits = new Map(
      this.module.files.map((file) => [
        file,
        file.blocks.flatMap((block) => {
          if (this.dropped.has(block)) return replace(withBlankLines(file.text, block), "");
          return stays(block) ? this.redirectAll(file, block) : [];
        }),
      ]),
    );
    for (const [name, removed] of this.removed) {
      const { file, block } = removed;
      const replacements = [this.dataSources, this.locals].flatMap((each) => each.get(removed)?.text ?? []);
      const text = [removedBlock(`${MANIFEST}.${name}`), ...replacements].join("\n\n");
      edits.get(file)?.push(replace(block, text.replace(/\r?\n/g, lineBreakOf(file.text))));
    }
    return edits;
  }

  private redirectAll(file: ModuleFile, range: Range): TextEdit[] {
    return file.traversals
      .filter(({ steps: [first] }) => first && contains(range, first))
      .flatMap((traversal) => this.redirect(file, traversal));
  }

  private redirect(file: ModuleFile, { steps, block, attribute }: Traversal): TextEdit[] {
    const [first] = steps;
    const [type, name, ...rest] = steps.slice(first?.name === "resource" ? 1 : 0);
    const removed = type?.name === MANIFEST ? this.removed.get(name?.name ?? "") : undefined;
    if (!first || !name || !removed) return [];
    const head = span(first, name);
    const place = () => placeOf(file, head.start);
    const argument = block.type === "locals" ? undefined : attribute;
    if (argument === "replace_triggered_by")
      throw new UserError(`${place()}: \`replace_triggered_by\` cannot name a data source. Remove this entry first.`);
    if (argument === "depends_on") return [replace(head, this.dataSource(removed))];

    const [field, ...inside] = afterKey(rest, removed.block);
    if (field?.kind !== "name") return [replace(head, this.local(removed))];
    if (field.name !== "manifest" && field.name !== "object")
      throw new UserError(`${place()}: a data source has no ${code(field.name ?? "")}. Remove this reference first.`);
    const difference = differenceIn(inside, field.name, removed);
    if (difference) this.notes.add(`${place()} ${difference}`);
    return [replace(head, this.dataSource(removed)), replace(field, ".object")];
  }

  private dataSource(removed: RemovedResource): string {
    const known = this.dataSources.get(removed);
    if (known) return known.reference;
    const { file, block, instances } = removed;
    const name = reserveName(block.labels[1] ?? "", this.dataNames);
    const replacement = { reference: `data.${DATA_SOURCE}.${name}`, text: "" };
    this.dataSources.set(removed, replacement);
    const copy = (range: Range) =>
      applyEdits(file.text.slice(0, range.end), this.redirectAll(file, range)).slice(range.start);
    replacement.text = dataBlock(name, { block, instances, inModule: this.module.directory !== ROOT, copy });
    return replacement.reference;
  }

  private local(removed: RemovedResource): string {
    const known = this.locals.get(removed);
    if (known) return known.reference;
    const name = reserveName(`${MANIFEST}_${removed.block.labels[1]}`, this.localNames);
    const replacement = {
      reference: `local.${name}`,
      text: localsBlock(name, this.dataSource(removed), removed.block),
    };
    this.locals.set(removed, replacement);
    return replacement.reference;
  }
}

function reserveName(wanted: string, taken: Set<string>): string {
  const name = unused(wanted, taken, "_");
  taken.add(name);
  return name;
}

/** The steps that apply to one instance. */
function afterKey(steps: readonly Step[], { attributes }: Block): readonly Step[] {
  const repeated = attributes.has("count") || attributes.has("for_each");
  // With `for_each`, `.key` picks an instance too.
  return repeated || steps[0]?.kind === "splat" ? steps.slice(1) : steps;
}

/** How the live object will differ from what the expression read until now. */
function differenceIn(steps: readonly Step[], field: string, { instances }: RemovedResource): string | undefined {
  const path = steps.map(({ name }) => name).join(".");
  if (/^(metadata(\.labels)?)?$/.test(path))
    return "reads all labels, which will include kro's. kro may prune an object that copies them.";
  if (field === "manifest" && steps[0]?.name === "stringData")
    return "reads `stringData`; a live Secret has only `data`.";
  const marked = instances.some(({ sensitive }) => sensitive.some(([first]) => first === steps[0]?.name));
  return field === "manifest" && marked
    ? "may read a sensitive value, now unmarked. Wrap it in `sensitive()`."
    : undefined;
}

function withBlankLines(text: string, { start, end }: Range): Range {
  return { start, end: end + (/^([ \t]*\r?\n)*/.exec(text.slice(end))?.[0].length ?? 0) };
}
