import { isCollection, isMap, isNode, isScalar, isSeq, Pair, parseDocument, type Node as YamlNode } from "yaml";
import { asData, type Data, isData } from "../../kro/render/data";
import type { Secrecy } from "../../kro/render/output";
import { AS_WRITTEN, escapeControls, LAYOUT, yamlNode } from "../../kro/render/yaml-text";
import { applyEdits, replace, type TextEdit } from "../../text/edit";
import { indentAt, lineBreakOf, lineEnd, lineStart } from "../../text/lines";
import type { Range } from "../../text/range";
import { yamlComments } from "../../yaml/comments";
import { entryAt } from "../../yaml/tree";
import { identityOf, matches } from "./compare";
import type { TestCase } from "./file";
import { ASSERTIONS } from "./format";

/** Rewrites one case's `expect`. What still matches stays as it was written, and no comment is lost. */
export function updateEdit({ node, expected }: TestCase, actual: Data, secrecy: Secrecy): TextEdit | undefined {
  const { source } = node;
  const entry = entryAt(node, "expect");
  const own = entry?.key.parent === node ? entry : undefined;
  const margin = " ".repeat(node.start - lineStart(source, node.start));
  const end = endOfLastLine(source, own ? Math.max(own.written.end, own.key.end) : node.end);
  const range = { start: own?.key.start ?? end, end };
  const before = own ? margin + source.slice(range.start, end).replaceAll("\r\n", "\n") : "";

  const document = parseDocument(before, AS_WRITTEN);
  if (node.flow || document.errors.length > 0) return undefined;
  const synced = new Sync(secrecy).node(document.contents, own && { expect: expected }, { expect: actual });
  const layout = { ...LAYOUT, verifyAliasOrder: false, flowCollectionPadding: /[[{] \S/.test(before) };
  const after = withAssertionsOf(
    before,
    escapeControls(Object.assign(document, { contents: synced }).toString(layout)),
  );
  const orphans = commentsIn(before);
  for (const kept of commentsIn(after)) if (orphans.includes(kept)) orphans.splice(orphans.indexOf(kept), 1);
  const lines = [...orphans, ...after.trimEnd().split("\n")].map((line) => line && margin + line);
  const text = lines.join(lineBreakOf(source));
  return replace(range, own ? text.trimStart() : lineBreakOf(source) + text);
}

/** Printing refolds and respaces what it keeps, so each assertion's own text is put back. */
function withAssertionsOf(before: string, after: string): string {
  const [old, printed] = [assertionsIn(before), assertionsIn(after)];
  const edits = [...printed].flatMap(([name, range]) => {
    const original = old.get(name);
    if (!original) return [];
    const [from, to] = [indentAt(before, original.start), indentAt(after, range.start)];
    return replace(range, before.slice(original.start, original.end).replaceAll(`\n${from}`, `\n${to}`));
  });
  return applyEdits(after, edits);
}

function assertionsIn(text: string): Map<string, Range> {
  const expect = parseDocument(text, AS_WRITTEN).get("expect", true);
  const ranges = new Map<string, Range>();
  for (const { key, value } of isMap(expect) ? expect.items : []) {
    if (!isScalar(key) || !key.range || !isNode(value) || !ASSERTIONS.includes(String(key.value))) continue;
    ranges.set(String(key.value), { start: key.range[0], end: text.slice(0, value.range?.[1]).trimEnd().length });
  }
  return ranges;
}

const commentsIn = (text: string): string[] =>
  yamlComments(text)
    .comments()
    .map(({ start, end }) => text.slice(start, end).trimEnd());

const endOfLastLine = (source: string, offset: number): number =>
  lineEnd(source, source.slice(0, offset).trimEnd().length);

/** Brings a written node into line with a value, touching as little as it can. */
class Sync {
  constructor(private readonly secrecy: Secrecy) {}

  node(written: unknown, before: unknown, after: unknown): YamlNode {
    if (isNode(written) && matches(before, after)) return written;
    const reusable = isCollection(written) && written.items.length > 0;
    if (reusable && isSeq(written) && Array.isArray(before) && Array.isArray(after)) {
      return Object.assign(written, { items: this.items(written.items, before, after) });
    }
    if (reusable && isMap(written) && isData(after)) {
      return Object.assign(written, { items: this.pairs(written.items, asData(before), after) });
    }
    const fresh = yamlNode(this.secrecy(after));
    if (!isNode(written)) return fresh;
    const { anchor, comment, commentBefore, spaceBefore } = written;
    // A collection's own comment would be printed after all its lines.
    return Object.assign(fresh, { anchor, commentBefore, spaceBefore }, isScalar(fresh) && { comment });
  }

  private pairs(written: readonly Pair[], before: Data, after: Data): Pair[] {
    const names = new Set(Object.keys(after));
    const kept = written.flatMap(({ key, value }) => {
      const name = isScalar(key) ? String(key.value) : "";
      return names.delete(name) ? new Pair(key, this.node(value, before[name], after[name])) : [];
    });
    return [...kept, ...[...names].map((name) => new Pair(yamlNode(name), yamlNode(this.secrecy(after[name]))))];
  }

  /** An item is followed by its identity, so that its comments move with it. */
  private items(written: readonly unknown[], before: readonly unknown[], after: readonly unknown[]): YamlNode[] {
    const identities = new Map(before.map((item, at) => [at, identityOf(item)]));
    return after.map((item) => {
      const identity = identityOf(item);
      const [at = -1] = [...identities].find(([, each]) => each === identity) ?? [];
      identities.delete(at);
      return this.node(written[at], before[at], item);
    });
  }
}
