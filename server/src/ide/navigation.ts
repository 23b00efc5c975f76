import type { KindDefinition } from "../kube/schema/catalog";
import type { Place } from "../text/finding";
import { emptyAt, type Range } from "../text/range";
import { entryAt } from "../yaml/tree";
import { celNameAt } from "./embedded";
import { bindingIn, propertyOfSelect, templateAt } from "./names";
import { type Declared, isSame, type Names, namesOf, type Occurrence, occurrenceAt } from "./occurrences";
import { locate } from "./slot";
import { type IdeFile, resourceNamedAt, siteAt, subjectAt } from "./subject";

/** `textOf` gives a CRD's file, which was read without ranges. */
export function definitionAt(file: IdeFile, offset: number, textOf: (path: string) => string): Place | undefined {
  const declared = occurrenceAt(namesOf(file), offset)?.declared;
  if (declared) return declared;
  const subject = subjectAt(file, offset);
  if (!subject) return undefined;
  const { graph, node, definition } = subject;
  const { path, entry } = locate(node, offset);
  if (entry) return undefined;
  if (!graph) return path.length === 1 && path[0] === "kind" ? placeOfKind(definition, textOf) : undefined;
  const resource = resourceNamedAt(siteAt(graph, path));
  if (resource) return placeOfKind(graph.definitionOf(resource), textOf);
  const named = celNameAt(graph, offset);
  if (named?.node.kind === "select") {
    const property = propertyOfSelect(named.cel, named.node);
    const holder = property?.resource?.role === "def" ? templateAt(named.cel, named.node.operand) : undefined;
    const key = property && entryAt(holder, property.name)?.key;
    return key && { range: key };
  }
  const isRoot = named?.node.kind === "ident" && named.cel.checked.free.includes(named.node);
  const binding = isRoot && named.node.kind === "ident" ? bindingIn(named.cel.scope, named.node.name) : undefined;
  const range =
    binding?.kind === "each"
      ? binding.resource.idNode
      : binding?.kind === "schema" && entryAt(node, "spec", "schema")?.key;
  return range ? { range } : undefined;
}

function placeOfKind(definition: KindDefinition | undefined, textOf: (path: string) => string): Place | undefined {
  if (!definition || !("path" in definition.origin)) return undefined;
  const { path, range } = definition.origin;
  return { path, range: range ?? kindInCrd(textOf(path), definition.gvk.kind) };
}

/** The `kind` under `names`, and not one that a description mentions. */
function kindInCrd(text: string, kind: string): Range {
  const name = kind.replace(/\W/g, "\\$&");
  const pattern = new RegExp(String.raw`(?:^|[{,])[ \t]*["']?kind["']?:[ \t]*["']?(${name})\b`, "md");
  const [start, end] = pattern.exec(text)?.indices?.[1] ?? [];
  return start === undefined || end === undefined ? emptyAt(0) : { start, end };
}

/** In the order of the text, each place once. */
export function occurrencesOf({ occurrences }: Names, declared: Declared): Occurrence[] {
  const all = occurrences.filter((each) => isSame(each.declared, declared));
  return [...new Map(all.map((each) => [each.range.start, each])).values()].sort(
    (a, b) => a.range.start - b.range.start,
  );
}
