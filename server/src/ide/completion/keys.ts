import type { Schema } from "../../kube/schema/schema";
import { lineEnd, lineStart } from "../../text/lines";
import { emptyAt, touches } from "../../text/range";
import { scalarText } from "../../yaml/edits";
import { entriesOf, textAt } from "../../yaml/tree";
import { describeSchema, schemaTypeName } from "../describe";
import type { Slot } from "../slot";
import { describedAt, nodeAtPath, type Subject, startsWith } from "../subject";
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
  const isResource = subject.rgd !== undefined && path.length === 3 && startsWith(path, "spec", "resources");
  if (isResource && (taken.includes("template") || taken.includes("externalRef")))
    taken.push("template", "externalRef");
  const inObject = subject.rgd && path[3] === "template" ? path.slice(4) : path;
  const isRequired = (name: string) => Array.isArray(schema.required) && schema.required.includes(name);

  const join = layout(source, offset - replaces, newItem);
  const rest = source.slice(offset, lineEnd(source, offset));
  const hasColon = /^[\w./-]*:/.test(rest);
  const keys = Object.entries(schema.properties)
    .filter(([name]) => !taken.includes(name) && !NOT_AUTHORED.test([...inObject, name].join(".")))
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
  const isBlank = isResource && written.length === 0 && !slot.flow && !rest.trim();
  const ids = subject.rgd?.source.resources.map(({ node }) => textAt(node, "id")?.value) ?? [];
  const snippets = isBlank ? resourceSnippets(join, ids) : [];
  return { replaces, items: [...snippets, ...keys] };
}

const nestedStart = ({ type }: Schema): string | false => (type === "array" ? "  - $0" : type === "object" && "  $0");

/** An editor indents a snippet's further lines as deeply as its first line, which does not count a list's dashes. */
function layout(source: string, start: number, newItem: boolean): (lines: readonly string[]) => string {
  const dash = newItem ? "- " : "";
  const dashes = source.slice(lineStart(source, start), start).trimStart() + dash;
  return (lines) => dash + lines.join(`\n${" ".repeat(dashes.length)}`);
}
