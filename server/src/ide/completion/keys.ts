import { REFUSED_MODIFIERS } from "../../kro/read/grammar";
import type { Schema } from "../../kube/schema/schema";
import { lineEnd, lineStart } from "../../text/lines";
import { emptyAt, touches } from "../../text/range";
import { scalarText } from "../../yaml/edits";
import { entriesOf, textAt } from "../../yaml/tree";
import { describeSchema, schemaTypeName } from "../describe";
import type { Slot } from "../slot";
import { describedAt, nodeAtPath, pathInObject, type Subject, siteAt } from "../subject";
import { type Completion, type Offered, runAtEnd, snippetText } from "./item";
import { resourceSnippets } from "./snippets";

/** The API server or a controller writes these. */
const NOT_AUTHORED =
  /^(status|metadata\.(uid|resourceVersion|generation|selfLink|managedFields|(creation|deletion)Timestamp|deletionGracePeriodSeconds))$/;

/** The keys that a map lacks. Where a list belongs, each begins a new item. */
export function completeKeys(subject: Subject, slot: Slot, offset: number): Offered | undefined {
  const { source } = subject.node;
  const newItem = describedAt(subject, slot.path).schema?.type === "array";
  const path = newItem ? [...slot.path, Number.MAX_SAFE_INTEGER] : slot.path;
  const { schema, definition } = describedAt(subject, path);
  const replaces = runAtEnd(source, /[\w./-]/, offset);
  if (!schema?.properties || (!slot.flow && slot.typed.length > replaces)) return undefined;

  const written = entriesOf(nodeAtPath(subject.node, path)).filter(({ key }) => !touches(key, emptyAt(offset)));
  const taken = written.map(({ name }) => name);
  const site = subject.graph && siteAt(subject.graph, path);
  const inObject = site && pathInObject(site);
  const grammar = site && !inObject && "forEach" in schema.properties ? site.graph.source.grammar : undefined;
  const role = taken.map((name) => grammar?.bodies.get(name)).find(Boolean);
  if (grammar && role) taken.push(...grammar.bodies.keys(), ...REFUSED_MODIFIERS[role]);
  // A patch may write a status.
  const isAuthored = (name: string) =>
    (name === "status" && site?.resource?.role === "patch") ||
    !NOT_AUTHORED.test([...(inObject ?? path), name].join("."));
  const isRequired = (name: string) => Array.isArray(schema.required) && schema.required.includes(name);

  const join = layout(source, offset - replaces, newItem);
  const rest = source.slice(offset, lineEnd(source, offset));
  const hasColon = /^[\w./-]*:/.test(rest);
  const keys = Object.entries(schema.properties)
    .filter(([name]) => !taken.includes(name) && isAuthored(name))
    .sort(([a], [b]) => Number(isRequired(b)) - Number(isRequired(a)))
    .map(([name, property]): Completion => {
      const key = scalarText(name, slot.flow);
      const nested = !slot.flow && !hasColon && nestedStart(property);
      return {
        label: name,
        kind: "key",
        detail: schemaTypeName(property) + (isRequired(name) ? ", required" : ""),
        documentation: () => describeSchema(property, definition),
        text: hasColon ? key : join([`${key}: `]),
        snippet: nested ? join([`${snippetText(key)}:`, nested]) : undefined,
        next: !hasColon && (property.enum || name === "apiVersion" || name === "kind") ? "completion" : undefined,
      };
    });
  const isBlank = written.length === 0 && !slot.flow && !rest.trim();
  const ids = site?.graph.source.resources.map(({ node }) => textAt(node, "id")?.value) ?? [];
  const snippets = grammar && isBlank ? resourceSnippets(grammar, join, ids) : [];
  return { replaces, items: [...snippets, ...keys] };
}

const nestedStart = ({ type }: Schema): string | false => (type === "array" ? "  - $0" : type === "object" && "  $0");

/** An editor indents a snippet's further lines as deeply as its first line, which does not count a list's dashes. */
function layout(source: string, start: number, newItem: boolean): (lines: readonly string[]) => string {
  const dash = newItem ? "- " : "";
  const dashes = source.slice(lineStart(source, start), start).trimStart() + dash;
  return (lines) => dash + lines.join(`\n${" ".repeat(dashes.length)}`);
}
