import { TypedRgd } from "../../kro/model/typed-rgd";
import type { Gvk } from "../../kube/gvk";
import type { Schema } from "../../kube/schema/schema";
import { lineStart } from "../../text/lines";
import { scalarText } from "../../yaml/edits";
import { celBefore } from "../embedded";
import { type Slot, slotAt } from "../slot";
import { describedAt, type IdeFile, isDeclaration, resourceNamedAt, type Subject, siteAt, subjectAt } from "../subject";
import { completeExpression, mayOpenList } from "./expression";
import { type Completion, mayEndLine, type Offered, runAtEnd } from "./item";
import { completeKeys } from "./keys";
import { apiVersions, kinds } from "./kinds";
import { completeDeclaration } from "./simple-schema";
import { DOCUMENT_SNIPPETS } from "./snippets";

export const TRIGGERS = [".", "?", "{", " ", "=", "]"];

export interface Circumstances {
  /** One of `TRIGGERS`, when typing it is what asked. Only a list that is surely wanted opens by itself. */
  readonly trigger?: string;
  /** The kinds that the workspace's files define. They matter only where `namesKind` holds. */
  readonly localKinds?: readonly Gvk[];
}

export const namesKind = (text: string, offset: number): boolean =>
  /\b(apiVersion|kind)["']?: +["']?[\w./-]*$/.test(text.slice(Math.max(lineStart(text, offset), offset - 300), offset));

export function complete(file: IdeFile, offset: number, circumstances: Circumstances = {}): Offered | undefined {
  const subject = subjectAt(file, offset);
  const offered = subject && offeredAt(subject, offset, circumstances);
  if (!offered) return undefined;
  // An open list would take the Enter that ends the line, only to insert what is there already.
  const typed = subject.node.source.slice(offset - offered.replaces, offset);
  const isTyped = (item: Completion) => mayEndLine(item) && !item.edits && (item.text ?? item.label) === typed;
  return offered.items.some(isTyped) ? { ...offered, items: [] } : offered;
}

function offeredAt(subject: Subject, offset: number, circumstances: Circumstances): Offered | undefined {
  const { trigger, localKinds = [] } = circumstances;
  const slot = slotAt(subject.node, offset);
  if (!slot) return undefined;
  const { graph } = subject;
  const cel = graph && celBefore(graph, slot);
  if (cel) return trigger && !mayOpenList(cel.text) ? undefined : completeExpression(cel.scope, cel.text);
  if (graph instanceof TypedRgd && slot.role === "value" && isDeclaration(slot.path))
    return completeDeclaration(graph, slot);
  if (trigger && (trigger !== " " || slot.role === "start")) return undefined;
  return (
    (slot.role === "start" && completeKeys(subject, slot, offset)) || completeValue(subject, slot, offset, localKinds)
  );
}

function completeValue(
  subject: Subject,
  { path, typed, flow, scalar }: Slot,
  offset: number,
  local: readonly Gvk[],
): Offered | undefined {
  if (runAtEnd(typed, /[\w./-]/) < typed.length) return undefined;
  const { graph } = subject;
  const resource = graph && resourceNamedAt(siteAt(graph, path));
  const replaces = typed.length;
  if (resource) return { replaces, items: (path.at(-1) === "kind" ? kinds : apiVersions)(graph, resource, local) };
  // A string that is not closed yet is not in the tree.
  const quoted = scalar ? scalar.style !== "plain" : /["']/.test(subject.node.source.charAt(offset - replaces - 1));
  const items = valuesOf(describedAt(subject, path).schema).flatMap((value): Completion[] => {
    const label = String(value);
    if (quoted) return typeof value === "string" && !/["'\\\n]/.test(value) ? [{ label, kind: "value" }] : [];
    return [{ label, kind: "value", text: typeof value === "string" ? scalarText(value, flow) : label }];
  });
  return items.length > 0 ? { replaces, items } : undefined;
}

function valuesOf(schema: Schema | undefined): unknown[] {
  if (Array.isArray(schema?.enum)) return schema.enum.filter((value) => value !== "" && typeof value !== "object");
  return schema?.type === "boolean" ? [true, false] : [];
}

/** The one thing that is offered outside a graph: a skeleton, in a document that holds only the start of its name. */
export function completeNewDocument(text: string, offset: number): Offered | undefined {
  const replaces = runAtEnd(text, /\w/, offset);
  const start = offset - replaces;
  const opens = !text.slice(0, start).trim() || /(^|\n)---\s*\n$/.test(text.slice(Math.max(0, start - 20), start));
  const alone = opens && /^\s*(---|$)/.test(text.slice(offset));
  const items = DOCUMENT_SNIPPETS.filter(({ label }) => label.startsWith(text.slice(start, offset)));
  return alone && replaces > 0 && items.length > 0 ? { replaces, items } : undefined;
}
