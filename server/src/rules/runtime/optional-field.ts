import { ungroup } from "../../cel/ast";
import { soundExpressions } from "../../kro/model/expression-faults";
import { type OptionalRead, OptionalReads } from "../../kro/model/presence/absent";
import type { TypedRgd } from "../../kro/model/typed-rgd";
import type { Expression } from "../../kro/read/node";
import type { Declaration } from "../../kro/read/simpleschema/build";
import { SchemaStruct } from "../../kube/schema/cel-types";
import { insert, type TextEdit } from "../../text/edit";
import { type Fix, unsafeFix, type Wording } from "../../text/finding";
import { memoized, memoizedPerPart } from "../../text/memo";
import type { Range } from "../../text/range";
import { code, series } from "../../text/words";
import { editValue } from "../../yaml/edits";
import { isText } from "../../yaml/tree";
import type { Rule } from "../rule";
import { conversions, verified } from "../shared/cel-fixes";
import { sourceFault } from "../source-fault";

const inComposition = sourceFault({
  id: "runtime/optional-field",
  severity: "warning",
  summary: "A spec field that an instance may leave out is read without a guard.",
  fault: "unguarded-field",
  advice: "Give it a fallback with `??`, or make it required.",
});

export const optionalField: Rule = {
  ...inComposition,
  gathers: true,
  check: {
    ...inComposition.check,
    *rgdResource(rgd) {
      // TypeKro checks instances itself and marks no field as required, so its output does not say which are.
      if (rgd.source.rendered) return;
      const fields = new Map<Range, Reads>();
      for (const [first, ...others] of readsByField(rgd).values()) {
        if (first) fields.set(placeOf(first), [first, ...others]);
      }
      const word = (members: readonly Range[]): Wording[] => {
        const left = [...fields].flatMap(([range, reads]) => (members.includes(range) ? [reads] : []));
        const [first] = left;
        return first && left.length >= MANY ? [ofMany(rgd, first[0], left)] : left.map((reads) => ofOne(rgd, reads));
      };
      const members = [...fields.keys()];
      for (const each of word(members)) yield members.length >= MANY ? { ...each, group: { members, word } } : each;
    },
  },
};

/** From this many fields on, an RGD gets one finding for them all. */
const MANY = 3;
const MOST_NAMED = 5;
const BREAKING = "`required=true` works too, but is a breaking change for an RGD in use.";

/** The unguarded reads of one field. */
type Reads = readonly [OptionalRead, ...OptionalRead[]];

const placeOf = ({ expression, node }: OptionalRead): Range => expression.rangeOf(node.field);

function ofOne(rgd: TypedRgd, reads: Reads): Wording {
  const [first, ...others] = reads;
  const { entry, schema } = first.declaration;
  const { position, resource } = first.expression.field;
  const harm = position === "includeWhen" ? "fails at the `includeWhen` of" : "waits for ever for";
  const advice = schema.required?.length
    ? "Its fields are required only when it is there. Guard the read with `has()` or `.?`."
    : `Give it a default, or guard the read with \`has()\` or \`.?\`. ${BREAKING}`;
  return {
    range: placeOf(first),
    message:
      `${code(entry.name)} is optional and has no default, so an instance that leaves it out ${harm} ` +
      `${code(resource?.id ?? "")}. ${advice}`,
    related: [
      { range: entry.key, message: `${code(entry.name)} is declared here.` },
      ...others.map((read) => ({ range: placeOf(read), message: "Also read here." })),
    ],
    fixes: [...defaultFix(reads), ...requiredFix(rgd, reads), ...(others.length === 0 ? fallbackFix(rgd, first) : [])],
  };
}

function ofMany(rgd: TypedRgd, first: OptionalRead, fields: readonly Reads[]): Wording {
  const nameOf = ({ declaration }: OptionalRead) => code(declaration.entry.name);
  const names = fields.map(([read]) => nameOf(read));
  const rest = names.length - MOST_NAMED;
  const together = (title: (count: string) => string, fixes: Fix[]): Fix[] => {
    const count = fixes.length === fields.length ? `all ${fixes.length}` : `${fixes.length} of the ${fields.length}`;
    // Fields that share a declaration through an alias share its edit.
    const edits = new Map(fixes.flatMap((fix) => fix.edits).map((edit) => [edit.range.start, edit]));
    return unsafeFix(title(count), edits.size > 0 ? [...edits.values()] : undefined);
  };
  return {
    range: placeOf(first),
    message:
      `${series(rest > 1 ? [...names.slice(0, MOST_NAMED), `${rest} more`] : names)} are optional and have no default, ` +
      "so an instance that leaves one out never becomes ready. " +
      `Give them defaults, or guard the reads with \`has()\` or \`.?\`. ${BREAKING}`,
    related: fields.slice(1).map(([read]) => ({ range: placeOf(read), message: `${nameOf(read)} is read here.` })),
    fixes: [
      ...together((count) => `Add an empty default to ${count} fields`, fields.flatMap(defaultFix)),
      ...together(
        (count) => `Add \`required=true\` to ${count} fields (a breaking change)`,
        fields.flatMap((reads) => requiredFix(rgd, reads)),
      ),
    ],
  };
}

const finderOf = memoized((rgd: TypedRgd) => new OptionalReads(rgd));
const unguardedIn = memoizedPerPart((rgd: TypedRgd, expression: Expression) =>
  finderOf(rgd.whole).unguardedIn(expression),
);

function readsByField(rgd: TypedRgd): Map<Declaration, OptionalRead[]> {
  // A status field that cannot be worked out is only left unset.
  const reads = soundExpressions(rgd).flatMap((each) => (each.field.resource ? unguardedIn(rgd, each) : []));
  const byField = new Map<Declaration, OptionalRead[]>();
  for (const read of reads.sort((a, b) => a.expression.field.scalar.start - b.expression.field.scalar.start)) {
    const earlier = byField.get(read.declaration);
    if (earlier) earlier.push(read);
    else byField.set(read.declaration, [read]);
  }
  return byField;
}

const EMPTY_DEFAULTS: Readonly<Record<string, string>> = { boolean: "false", array: "[]", object: "{}", string: '""' };

function markerEdits({ entry: { value }, markers }: Declaration, marker: string): TextEdit[] | undefined {
  if (!isText(value) || markers.some(({ marker }) => marker.key.text === "required")) return undefined;
  return editValue(value, [insert(value.value.trimEnd().length, `${value.value.includes("|") ? "" : " |"} ${marker}`)]);
}

function defaultFix(reads: Reads): Fix[] {
  const { declaration } = reads[0];
  const constrained =
    [declaration, ...reads.flatMap((read) => read.holders)].some(({ schema }) => schema.required?.length) ||
    declaration.markers.some(({ marker }) => marker.key.text !== "description");
  const empty = constrained ? undefined : EMPTY_DEFAULTS[declaration.schema.type ?? ""];
  return empty ? unsafeFix(`Add ${code(`default=${empty}`)}`, markerEdits(declaration, `default=${empty}`)) : [];
}

function requiredFix(rgd: TypedRgd, reads: Reads): Fix[] {
  const { expression, node, declaration } = reads[0];
  // An object gets a default from its fields' defaults, but only while none of them is required.
  const owner = rgd.checked(expression).types.get(node.operand);
  const ownerDefault = owner instanceof SchemaStruct && owner.name !== "schema.spec" && owner.schema.default;
  if (ownerDefault || reads.some(({ holders }) => holders.length > 0)) return [];
  return unsafeFix("Add `required=true` (a breaking change)", markerEdits(declaration, "required=true"));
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
