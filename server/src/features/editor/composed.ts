import { basename } from "node:path";
import { copiesAt, EMITTED, type Script } from "../../ide/composed";
import type { Doubt } from "../../ide/indirect-uses";
import { type Declared, namesOf, occurrenceAt } from "../../ide/occurrences";
import { rename } from "../../ide/rename";
import type { Workspace } from "../../project/workspace";
import type { TypedEmitted } from "../../rules/engine/analyze-composition";
import { replace, type TextEdit } from "../../text/edit";
import { samePlace } from "../../text/finding";
import type { Range } from "../../text/range";
import type { SourcePlace } from "../../text/source-map";
import { code } from "../../text/words";
import { analyze } from "../check/file";
import { isCaseFile } from "../test/format";
import { wordIn } from "./uses";

export { hoverInScript } from "../../ide/composed";

/** A name of an RGD, at the place where a script's string has it. */
export interface NameInScript {
  readonly emitted: TypedEmitted;
  readonly declared: Declared;
  readonly range: Range;
}

/** Where a string of a script spells the name at this range of an RGD. */
function spelling({ map }: TypedEmitted, range: Range): SourcePlace | undefined {
  const copied = map.copiedFrom(range);
  return copied?.literal.quote ? copied : undefined;
}

const declarationOf = (emitted: TypedEmitted, { path, range }: Declared) =>
  path === EMITTED ? spelling(emitted, range) : undefined;

/** The id, or the name in CEL, that a string has at an offset. The keys of the code are TypeScript's to rename. */
export function nameInScript(script: Script, offset: number): NameInScript | undefined {
  for (const { emitted, file, offset: at } of copiesAt(script, offset)) {
    const found = occurrenceAt(namesOf(file), at);
    const place = found && (found.cel || found.declared.kind === "resource") && spelling(emitted, found.range);
    if (place) return { emitted, declared: found.declared, range: place.range };
  }
  return undefined;
}

/** Why a name that a composition declares cannot be renamed from a string or from YAML. */
export const declaredInCode = ({ kind, name }: Declared): string =>
  kind === "resource"
    ? `The id ${code(name)} is not written as a string in its factory's \`id\`. Write it there first.`
    : `TypeScript code declares and uses ${code(name)}, and not every use there can be found. Rename it in the code.`;

/** Renames an id or a macro's variable in every string that names it. References in code follow by themselves. */
export async function renameInScript(workspace: Workspace, { emitted, declared }: NameInScript, name: string) {
  const home = ["resource", "variable"].includes(declared.kind) ? declarationOf(emitted, declared) : undefined;
  if (!home) return { refusal: declaredInCode(declared) };
  if (name === declared.name) return undefined;
  const text = workspace.documents.text(home.path) ?? "";
  const inCases = declared.kind === "resource" ? await casesNaming(workspace, emitted.path, declared.name) : [];
  if (workspace.documents.text(home.path) !== text) return "stale";
  const scriptAt = (path: string): Script => ({ path, text: "", emitted: [], ...analyze(workspace, path).result });

  // Each composition that reaches the declaration has a copy of it.
  const places: SourcePlace[] = [];
  const users = new Set<TypedEmitted>();
  for (const { emitted: user, file, offset } of copiesAt(scriptAt(home.path), home.range.start)) {
    const { occurrences } = namesOf(file);
    const own = occurrenceAt(namesOf(file), offset)?.declared;
    if (!own || !samePlace(declarationOf(user, own), home)) continue;
    const renamed = rename(file, [], own, name);
    if ("refusal" in renamed) return renamed;
    const uses = occurrences.filter(({ declared }) => samePlace(declarationOf(user, declared), home));
    places.push(...uses.flatMap(({ range }) => spelling(user, range) ?? []));
    users.add(user);
  }

  const edits = new Map<string, TextEdit[]>();
  for (const path of new Set(places.map((place) => place.path))) {
    const script = scriptAt(path);
    const ranges = [...new Map(places.flatMap((each) => (each.path === path ? [[each.range.start, each.range]] : [])))];
    if (ranges.some(([start]) => hasOtherMeaning(script, start, home)))
      return {
        refusal: `A string of ${basename(path)} that has ${code(declared.name)} is also used where that means something else.`,
      };
    edits.set(
      path,
      ranges.map(([, range]) => replace(range, name)),
    );
  }
  const unseen = declared.kind === "resource" ? [...users].flatMap((user) => unseenUses(user, declared.name)) : [];
  return { edits, doubts: [...unseen, ...inCases], breaking: undefined };
}

/** A helper's string may be copied into several RGDs, or into several places of one. */
const hasOtherMeaning = (script: Script, offset: number, home: SourcePlace): boolean =>
  copiesAt(script, offset).some(({ emitted, file, offset: at }) => {
    const declared = occurrenceAt(namesOf(file), at)?.declared;
    return !declared || !samePlace(declarationOf(emitted, declared), home);
  });

/** The strings that look like CEL on this id, and of which it is not known where they go. */
function unseenUses({ map, strings }: TypedEmitted, id: string): Doubt[] {
  return strings().flatMap(({ path, range, text }) => {
    const word = wordIn(text, id);
    const start = word && /^(\.\w|[[)])/.test(text.slice(word.end)) ? range.start + word.start : undefined;
    if (start === undefined || map.offsetsOf(path, start).length > 0) return [];
    return { path, range: { start, end: start + id.length }, reason: "this string could not be followed into the RGD" };
  });
}

async function casesNaming(workspace: Workspace, script: string, id: string): Promise<Doubt[]> {
  const index = workspace.folderOf(script);
  await index.scan();
  return [...index.files].filter(isCaseFile).flatMap((path) => {
    const text = workspace.documents.text(path) ?? "";
    const range = text.includes(basename(script)) && wordIn(text, id);
    return range ? { path, range, reason: "it tests the composition" } : [];
  });
}
