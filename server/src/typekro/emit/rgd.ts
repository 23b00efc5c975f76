import ts from "typescript";
import type { Environment } from "../../cel/environment";
import { DROPPED_KEY, type Emitted, readEmitted } from "../../kro/read/emitted";
import { RGD_KIND } from "../../kro/read/rgd";
import { code } from "../../text/words";
import type { render } from "../lowering/library/runs";
import type { Composition } from "../lowering/output/model";
import { idsOf } from "../lowering/output/topology";
import { isUnderOpaqueTest } from "../values/frame";
import { rangeOf } from "../values/places";
import { calleeText, descendants } from "../values/syntax";
import type { Entry, Fault, ObjectValue } from "../values/types";
import { fieldOf, isNullish, stringOf } from "../values/values";
import { type Context, interpolated, lineOf, unknownDraft } from "./context";
import { type Draft, type MapDraft, mapDraft, opened, stringDraft } from "./draft";
import { resourcesOf } from "./resources";
import { defaultsOf, specOf } from "./schema";
import { statusTemplate, statusText } from "./status-text";
import { stringOfValue } from "./strings";
import { headOf } from "./template";
import { addValidations } from "./validations";
import { write } from "./write";

/** A composition that has been run, and what was found wrong with it. */
export type Rendered = ReturnType<typeof render> & Pick<Context, "values"> & { readonly described: Composition };

const MOST_VALUES = 50_000;

/** The RGD of each composition of one script, in their order. */
export function emit(
  compositions: readonly Rendered[],
  environment: Environment,
  files: ReadonlyMap<string, ts.SourceFile>,
): Emitted {
  const unknowns: string[] = [];
  const budget = { left: MOST_VALUES };
  const documents = compositions.map((each) => {
    const { rendering } = each.run;
    const [ids, defaults] = [idsOf(rendering), defaultsOf(rendering)];
    return rgdOf(each, { rendering, run: each.run, values: each.values, ids, defaults, environment, unknowns }, budget);
  });
  const gaps = compositions.map(({ run: { rendering } }) => [
    ...(rendering.open ? ["Code that was not followed may make more resources."] : []),
    ...rendering.resources
      .filter((each) => each.role === "owned" && (!each.gvk || isUnderOpaqueTest(each)))
      .map(({ node }) => `What TypeKro makes of ${code(calleeText(node))} at ${lineOf(node)} is not known.`),
  ]);
  const scripts = new Map(Array.from(files, ([path, { text }]) => [path, text]));
  const strings = () => [...files].flatMap(([path, file]) => stringsIn(file).map((each) => ({ path, ...each })));
  return readEmitted({ map: write(documents), scripts, strings, unknowns }, gaps);
}

const stringsIn = (file: ts.SourceFile) =>
  descendants(file)
    .filter((node) => ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node))
    .filter(({ parent }) => !ts.isImportDeclaration(parent))
    .map((node) => ({ range: rangeOf(node), text: node.getText() }));

function rgdOf({ run, status, described }: Rendered, context: Context, budget: { left: number }): Draft {
  const { definition } = run.composition;
  const head = headOf(run.composition);
  const text = (key: string) => stringOf(fieldOf(definition, key));
  const nodeOf = (key: string) => (definition.kind === "object" && definition.entries.get(key)?.node) || head;
  const draft = (key: string, value = text(key)) => (value === undefined ? undefined : stringDraft(value, nodeOf(key)));
  const isLeftOut = (key: string) =>
    definition.kind === "object" && !definition.identity.open && !fieldOf(definition, key);
  const [version, group] = (isLeftOut("apiVersion") ? "v1alpha1" : text("apiVersion"))?.split("/").reverse() ?? [];
  const spec = specOf(context.rendering.spec, text("name"), nodeOf("spec"), context.defaults);
  const schema = mapDraft(head, {
    apiVersion: draft("apiVersion", version),
    group: draft("group") ?? (group ? draft("apiVersion", group) : undefined),
    // With an unknown group, it must not pass for a kind of `kro.run`.
    kind: fieldOf(definition, "group") && !text("group") ? undefined : draft("kind"),
    types: addValidations(spec, text("kind") ?? "", run.composition),
    spec,
    status: status.kind === "object" ? statusOf(status, described.faults, context, budget) : opened(mapDraft(head)),
  });
  const metadata = mapDraft(head, {
    name: draft(
      "name",
      text("name")
        ?.trim()
        .replace(/([a-z])([A-Z])/g, "$1-$2")
        .toLowerCase(),
    ),
  });
  return mapDraft(head, {
    apiVersion: stringDraft("kro.run/v1alpha1", undefined),
    kind: stringDraft(RGD_KIND, undefined),
    metadata: text("name") ? metadata : opened(metadata),
    spec: mapDraft(head, {
      schema: schema.entries.has("kind") && version ? schema : opened(schema),
      resources: { node: head, items: resourcesOf(context, budget) },
    }),
  });
}

const DEEPEST = 16;

function statusOf(
  object: ObjectValue,
  faults: readonly Fault[],
  context: Context,
  budget: { left: number },
  dropped: Draft[] = [],
  depth = 0,
): MapDraft {
  const map = mapDraft(context.run && headOf(context.run.composition));
  const leaf = (entry: Entry): Draft | undefined => {
    const { value, node } = entry;
    if (budget.left-- <= 0 || depth > DEEPEST) return unknownDraft(node, context);
    if (value.kind === "object" && !value.via) {
      const inner = statusOf(value, faults, context, budget, dropped, depth + 1);
      return inner.entries.size > 0 ? inner : undefined;
    }
    const isDropped = faults.some((fault) => fault.kind === "dropped-field" && fault.node === node);
    const text = isDropped && value.kind === "cel" ? stringOfValue(entry, context) : undefined;
    if (text) dropped.push({ node, pieces: text });
    if (isDropped || (isNullish(value) && !value.from && !value.via)) return undefined;
    const computed = statusText(node, context);
    const pieces =
      computed === undefined
        ? (statusTemplate(entry, context) ?? stringOfValue(entry, context))
        : computed && interpolated(computed);
    return pieces?.some(({ text }) => text.includes("${")) ? { node, pieces } : unknownDraft(node, context);
  };
  for (const [name, entry] of object.entries) {
    const value = name.startsWith("\0") || name.startsWith("__") ? undefined : leaf(entry);
    if (value) map.entries.set(name, { key: entry.key, value });
  }
  if (depth === 0 && dropped.length > 0) map.entries.set(DROPPED_KEY, { value: { node: undefined, items: dropped } });
  return object.identity.open ? opened(map) : map;
}
