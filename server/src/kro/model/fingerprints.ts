import { lineStart } from "../../text/lines";
import { cached, memo } from "../../text/memo";
import { touches } from "../../text/range";
import { asMapping, type Node, nodeAt, toPlain } from "../../yaml/tree";
import type { Part } from "../read/graph";
import { type Expression, nodeAtOrMisspelt } from "../read/node";
import { namesIn, specFieldsReadBy } from "./references";
import type { TypedRgd } from "./typed-rgd";

let objects = 0;
const identityOf = memo((_: object) => ++objects);

// Bounds the recursion along a chain of references.
const DEEPEST = 200;

/**
 * Gives each part a number that stands for all that can be read from it: its text, its kind's schema, the spec fields
 * that it reads, and the same for each resource that it names. A part in a cycle or beside a syntax error has none, nor
 * has one that names it. `numberOf` gives equal numbers only for equal texts.
 */
export function fingerprints(rgd: TypedRgd, settings: unknown, numberOf: (text: string) => number) {
  const { source, kro, catalog } = rgd;
  const { text, shared, traps, problems } = source.file;
  const spec = nodeAtOrMisspelt(source.schema, "spec");
  const types = nodeAtOrMisspelt(source.schema, "types");

  const written = cached((node: Node | undefined): number => {
    if (!node) return 0;
    const damaged = asMapping(node)?.damaged;
    if (node.kind === "unreadable" || damaged || traps.some(({ range }) => touches(range, node))) return Number.NaN;
    const column = node.kind === "scalar" || node.flow ? -1 : node.start - lineStart(text, node.start);
    const own = `${column} ${text.slice(node.start, node.end)}`;
    // Text does not show what an alias stands for, nor the margin that a block scalar counts from.
    return numberOf(shared.length > 0 || node.kind === "scalar" ? own + JSON.stringify(toPlain(node)) : own);
  });

  const common = [
    numberOf(JSON.stringify([settings, { ...kro, release: kro.release.version }])),
    numberOf(shared.map(({ start, end }) => text.slice(start, end)).join("\0")),
    catalog.cluster ? identityOf(catalog.cluster) : 0,
    ...[source.namespaced, source.rendered, source.gvk, problems.length, rgd.simpleSchema.problems.length].map(
      (each) => (each ? 1 : 0),
    ),
  ];

  function inputsRead(expressions: readonly Expression[]): number[] {
    const fields = specFieldsReadBy(expressions);
    if (fields === "any" || expressions.some(({ text }) => /\bschema\W+(kind|apiVersion)\b/.test(text))) {
      return [written(source.schema)];
    }
    if (fields.size === 0) return [];
    if (spec?.kind !== "map" || spec.damaged) return [Number.NaN];
    return [written(types), ...[...fields].map((name) => written(nodeAt(spec, name)))];
  }

  const known = new Map<Part, number>();
  function fingerprint(part: Part, depth: number): number {
    const earlier = known.get(part) ?? (depth > DEEPEST ? Number.NaN : undefined);
    if (earlier !== undefined) return earlier;
    known.set(part, Number.NaN);
    const resource = part === "status" ? undefined : part;
    const expressions = resource?.expressions ?? source.statusFields.flatMap((field) => field.expressions);
    const names = new Set(resource && [resource.id, ...resource.iterators.map(({ name }) => name)]);
    for (const { parsed } of expressions) for (const name of namesIn(parsed.root)) names.add(name);
    const definition = resource && rgd.definitionOf(resource);
    const numbers = [
      ...common,
      written(resource ? resource.node : source.output),
      resource ? 1 : 0,
      definition ? identityOf(definition.schema) : 0,
      definition?.namespaced ? 1 : 0,
      ...inputsRead(expressions),
    ];
    for (const name of names) {
      const named = source.resource(name);
      if (source.scope.isRepeated(name)) numbers.push(Number.NaN);
      else if (named && named !== part) numbers.push(fingerprint(named, depth + 1));
      else numbers.push(!named && rgd.mayBeLost(name) ? -1 : 0);
    }
    const result = numbers.includes(Number.NaN) ? Number.NaN : numberOf(numbers.join());
    known.set(part, result);
    return result;
  }

  return (part: Part): number | undefined => fingerprint(part, 0) || undefined;
}
