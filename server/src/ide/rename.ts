import { basename } from "node:path";
import { type Ident, walk } from "../cel/ast";
import { celName } from "../cel/property-names";
import { isUnspellable } from "../kro/model/rename";
import type { TypedGraph } from "../kro/model/typed-graph";
import { nameProblem } from "../kro/read/names";
import type { GraphNode } from "../kro/read/node";
import { BUILT_IN_TYPES } from "../kro/read/simpleschema/build";
import { replace, type TextEdit } from "../text/edit";
import { contains, type Range } from "../text/range";
import { code } from "../text/words";
import { editValue, setValue } from "../yaml/edits";
import { asMapping, isText, ownerOf, type Scalar, visit } from "../yaml/tree";
import { type Embedded, embeddedIn, inSource } from "./embedded";
import { selectedType } from "./names";
import { occurrencesOf } from "./navigation";
import { type Declared, declares, isSame, type Names, namesOf, type Occurrence } from "./occurrences";
import { graphsIn, type IdeFile } from "./subject";

export type Renamed = { readonly refusal: string } | { readonly edits: ReadonlyMap<string, readonly TextEdit[]> };

/** `home` is the file that declares it, and `others` are the rest of those that name it. The edits are by path. */
export function rename(home: IdeFile, others: readonly Names[], declared: Declared, name: string): Renamed {
  const edits = new Map<string, TextEdit[]>();
  if (name === declared.name) return { edits };
  const files = [namesOf(home), ...others];
  const declaration = occurrencesOf(namesOf(home), declared).find((each) => declares(each, home.path));
  if (!declaration) return { refusal: `The file that declares ${code(declared.name)} has changed.` };
  const owner = ownerIn(home, declaration);
  const refusal =
    malformed(declared, name, owner) ??
    (owner ? (takenInGraph(owner, declared, name) ?? unseenUse(owner, declared)) : taken(declaration, name)) ??
    files.map((file) => unsafeIn(file, declared, name)).find(Boolean);
  if (refusal) return { refusal };
  for (const file of files) {
    const found = occurrencesOf(file, declared);
    if (found.length > 0) edits.set(file.path, editsFor(found, name));
  }
  return { edits };
}

/** The node that declares an id or an iterator. */
interface Owner {
  readonly graph: TypedGraph;
  readonly resource: GraphNode;
}

const ownerIn = (file: IdeFile, { scalar }: Occurrence): Owner | undefined =>
  graphsIn(file)
    .flatMap((graph) => graph.source.resources.map((resource) => ({ graph, resource })))
    .find(({ resource }) => resource.idNode === scalar || resource.iterators.some(({ entry }) => entry.key === scalar));

/** kro writes these itself, so a field of such a name means something else. */
const KROS_STATUS = ["state", "conditions"];

function malformed({ kind }: Declared, name: string, owner: Owner | undefined): string | undefined {
  if (owner) {
    const { grammar } = owner.resource;
    const problem = nameProblem(name, grammar);
    if (problem === "reserved") return `kro reserves the name ${code(name)}.`;
    return problem && `${code(name)} must ${grammar.names.form}.`;
  }
  if (kind === "type" && BUILT_IN_TYPES.has(name)) return `${code(name)} is a built-in type.`;
  // CEL lets a reserved word such as `namespace` follow a dot.
  const spellable =
    kind === "field" || kind === "status"
      ? celName(name) === name && !/^(true|false|null|in)$/.test(name)
      : !isUnspellable(name);
  return spellable ? undefined : `${code(name)} is a reserved word, or is no name that an expression can use.`;
}

function taken({ declared, scalar }: Occurrence, name: string): string | undefined {
  const { kind } = declared;
  if (kind === "status" && ownerOf(scalar.parent ?? scalar)?.name === "status") {
    const own = [name, declared.name].find((each) => KROS_STATUS.includes(each));
    if (own) return `kro gives the status field ${code(own)} a meaning of its own.`;
  }
  if (kind === "variable" || !asMapping(scalar.parent)?.entries.has(name)) return undefined;
  return `There is already a ${kind === "type" ? kind : "field"} ${code(name)}.`;
}

/** A name is also taken where one of the two would shadow the other. */
function takenInGraph({ graph: { source }, resource }: Owner, declared: Declared, name: string): string | undefined {
  const [scope, noun] = [source.scopeOf(resource), source.grammar.words.node];
  const isId = declared.kind === "resource";
  if (isId && scope.isRepeated(declared.name)) {
    return `Two ${noun}s have the id ${code(declared.name)}, so it cannot be told which one an expression means.`;
  }
  const readers = isId
    ? (resource.parent?.children.flatMap(({ withNested }) => withNested) ?? source.resources)
    : [resource];
  const namesake = scope.lookup(name) ?? readers.find(({ id }) => id === name);
  if (namesake) return `There is already a ${noun} ${code(namesake.path)}.`;
  const rival = readers.find(({ iterators }) => iterators.some((iterator) => iterator.name === name));
  return rival && `${code(rival.path)} already has an iterator ${code(name)}.`;
}

/** Why a use of the name may be missed, if one may. */
function unseenUse({ graph, resource }: Owner, { kind, name }: Declared): string | undefined {
  let why: string | undefined;
  visit(graph.source.node, ({ kind, source, start, end }) => {
    const text = kind === "unreadable" ? source.slice(start, end) : "";
    if (text.split("${").length > 2 && text.includes(name))
      why = `An expression that is put together from parts may use ${code(name)}.`;
  });
  const holders = new Set<GraphNode>();
  for (let holder = resource.parent; holder && kind === "resource"; holder = holder.parent) holders.add(holder);
  for (const cel of holders.size > 0 ? embeddedIn(graph) : []) {
    walk(cel.root, (node, parent) => {
      const type = selectedType(cel, node);
      const holder = [...holders].find(({ path }) => type.kind === "struct" && type.name === path);
      if (holder && parent?.kind !== "select" && parent?.kind !== "group")
        why = `${code(cel.text.trim())} takes ${code(holder.path)} whole, so not every use of ${code(name)} can be found.`;
    });
  }
  return why;
}

function unsafeIn({ path, yaml, occurrences: all }: Names, declared: Declared, name: string): string | undefined {
  const own = all.filter((each) => isSame(each.declared, declared));
  const starts = new Set(own.map(({ range }) => range.start));
  if (
    all.some(
      (each) =>
        starts.has(each.range.start) && !isSame(each.declared, declared) && each.declared.name === declared.name,
    )
  ) {
    return `A YAML alias repeats a use of ${code(declared.name)} in a place where it means something else.`;
  }
  const isBeside = ({ scalar }: Occurrence) => {
    const entries = asMapping(scalar.parent)?.entries;
    return entries?.get(declared.name)?.key === scalar && entries.has(name);
  };
  if (own.some(isBeside)) return `${basename(path)} already has ${code(name)} beside ${code(declared.name)}.`;
  const { text, damage } = yaml;
  const lost =
    declared.kind !== "variable" && damage.some(({ start, end }) => text.slice(start, end).includes(declared.name));
  if (lost) return `A line with a YAML error may use ${code(declared.name)}. Mend that first.`;
  if (declared.kind === "field" || declared.kind === "status" || declared.kind === "type") return undefined;
  const clashes = own.some((each) => each.cel && (isCaptured(each, each.cel, name) || hides(each, each.cel, name)));
  return clashes
    ? `${code(name)} already means something else in an expression that uses ${code(declared.name)}.`
    : undefined;
}

/** Whether a macro's variable of the new name would stand between this use and its declaration. */
function isCaptured({ declared, range }: Occurrence, cel: Embedded, name: string): boolean {
  const isLocal = declared.kind === "variable";
  return cel.checked.locals.some(({ declaration, scope }) => {
    if (declaration.name !== name) return false;
    const macro = macroOf(cel, declaration);
    // kro looks for ids with the variable bound in the whole macro, its receiver included.
    if (!isLocal) return contains(inSource(cel, macro), range);
    const own = cel.checked.locals.find((each) => inSource(cel, each.declaration).start === declared.range.start);
    const inner = own !== undefined && contains(own.scope, declaration);
    return (own && macroOf(cel, own.declaration) === macro) || (inner && contains(inSource(cel, scope), range));
  });
}

/** Whether a macro's variable, once renamed, would hide an outer name that is used within its reach. */
function hides({ declared, range }: Occurrence, cel: Embedded, name: string): boolean {
  const { locals, free, bindings } = cel.checked;
  const own =
    declared.kind === "variable" && locals.find(({ declaration }) => inSource(cel, declaration).start === range.start);
  if (!own) return false;
  const macro = macroOf(cel, own.declaration);
  const outer = [...bindings].filter(
    ([use, declaration]) => contains(own.scope, use) && !contains(own.scope, declaration),
  );
  return free.some((use) => use.name === name && contains(macro, use)) || outer.some(([use]) => use.name === name);
}

function macroOf({ root }: Embedded, variable: Ident): Range {
  let macro: Range = root;
  walk(root, (node) => {
    if (node.kind === "call" && contains(node, variable)) macro = node;
  });
  return macro;
}

function editsFor(occurrences: readonly Occurrence[], name: string): TextEdit[] {
  const parts = new Map<Scalar, TextEdit[]>();
  for (const { scalar, part } of occurrences) parts.set(scalar, [...(parts.get(scalar) ?? []), replace(part, name)]);
  return [...parts].flatMap(([scalar, edits]) => (isText(scalar) ? editValue(scalar, edits) : setValue(scalar, name)));
}
