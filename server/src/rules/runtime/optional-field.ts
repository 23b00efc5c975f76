import { ungroup } from "../../cel/ast";
import { soundExpressions } from "../../kro/model/expression-faults";
import { type OptionalRead, OptionalReads } from "../../kro/model/optional-reads";
import type { TypedRgd } from "../../kro/model/typed-rgd";
import type { Declaration } from "../../kro/read/simpleschema/build";
import { SchemaStruct } from "../../kube/schema/cel-types";
import { insert } from "../../text/edit";
import { type Fix, unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import { editValue } from "../../yaml/edits";
import { isText } from "../../yaml/tree";
import type { Rule } from "../rule";
import { conversions, verified } from "../shared/cel-fixes";

export const optionalField: Rule = {
  id: "runtime/optional-field",
  severity: "warning",
  summary: "A spec field that an instance may leave out is read without a guard.",
  gathers: true,
  check: {
    *resource(rgd) {
      // TypeKro checks instances itself and marks no field as required, so its output does not say which are.
      if (rgd.source.rendered) return;
      for (const [{ entry, schema }, [first, ...others]] of readsByField(rgd)) {
        if (!first) continue;
        const { expression, node } = first;
        const { position, resource } = expression.field;
        const harm = position === "includeWhen" ? "fails at the `includeWhen` of" : "waits for ever for";
        const advice = schema.required?.length
          ? "Its fields are required only when it is there. Guard the read"
          : "Give it a default, require it, or guard the read";
        yield {
          range: expression.rangeOf(node.field),
          message:
            `${code(entry.name)} is optional and has no default, so an instance that leaves it out ${harm} ` +
            `${code(resource?.id ?? "")}. ${advice} with \`has()\` or \`.?\`.`,
          related: [
            { range: entry.key, message: `${code(entry.name)} is declared here.` },
            ...others.map((read) => ({ range: read.expression.rangeOf(read.node.field), message: "Also read here." })),
          ],
          fixes: [...markerFixes(rgd, first, others), ...(others.length === 0 ? fallbackFix(rgd, first) : [])],
        };
      }
    },
  },
};

function readsByField(rgd: TypedRgd): Map<Declaration, OptionalRead[]> {
  const finder = new OptionalReads(rgd);
  // A status field that cannot be worked out is only left unset.
  const reads = soundExpressions(rgd).flatMap((each) => (each.field.resource ? finder.unguardedIn(each) : []));
  const byField = new Map<Declaration, OptionalRead[]>();
  for (const read of reads.sort((a, b) => a.expression.field.scalar.start - b.expression.field.scalar.start)) {
    const earlier = byField.get(read.declaration);
    if (earlier) earlier.push(read);
    else byField.set(read.declaration, [read]);
  }
  return byField;
}

const EMPTY_DEFAULTS: Readonly<Record<string, string>> = { boolean: "false", array: "[]", object: "{}", string: '""' };

function markerFixes(rgd: TypedRgd, first: OptionalRead, others: readonly OptionalRead[]): Fix[] {
  const { entry, schema, markers } = first.declaration;
  const holders = [first, ...others].flatMap((read) => read.holders);
  const scalar = entry.value;
  if (!isText(scalar) || markers.some(({ marker }) => marker.key.text === "required")) return [];
  const bar = scalar.value.includes("|") ? "" : " |";
  const add = (marker: string) =>
    unsafeFix(`Add ${code(marker)}`, editValue(scalar, [insert(scalar.value.trimEnd().length, `${bar} ${marker}`)]));
  // An object gets a default from its fields' defaults, but only while none of them is required.
  const owner = rgd.checked(first.expression).types.get(first.node.operand);
  const ownerDefault = owner instanceof SchemaStruct && owner.name !== "schema.spec" && owner.schema.default;
  const constrained =
    [schema, ...holders.map((each) => each.schema)].some(({ required }) => required?.length) ||
    markers.some(({ marker }) => marker.key.text !== "description");
  const empty = constrained ? undefined : EMPTY_DEFAULTS[schema.type ?? ""];
  return [
    ...(holders.length > 0 || ownerDefault ? [] : add("required=true")),
    ...(empty ? add(`default=${empty}`) : []),
  ];
}

function fallbackFix(rgd: TypedRgd, { expression, node, parent }: OptionalRead): Fix[] {
  const value = rgd.checked(expression).types.get(node);
  const [rewrite] = value && parent?.kind !== "select" ? conversions(node, { kind: "optional", value }) : [];
  if (!rewrite) return [];
  // Once a chain is optional it stays so, which covers any optional holder too.
  let head = node;
  for (let inner = ungroup(node.operand); inner.kind === "select"; inner = ungroup(inner.operand)) {
    if (ungroup(inner.operand).kind !== "ident" || inner.field.text !== "spec") head = inner;
  }
  const edits = verified(rgd, expression, [insert(head.field.start, "?"), ...rewrite.edits]);
  return unsafeFix("Read it with `.?` and a fallback", edits);
}
