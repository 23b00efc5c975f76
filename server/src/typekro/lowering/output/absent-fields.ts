import ts from "typescript";
import { code } from "../../../text/words";
import { faultsOf } from "../../values/derived";
import type { Machine } from "../../values/frame";
import { quote, relatedAt } from "../../values/places";
import { bare, chainRoot, isInside, isNamed, mentions, operatorOf, syntaxOf } from "../../values/syntax";
import type { Entry, Fault, Primitive, Ref, Run, Value } from "../../values/types";
import { isRef, refName, soleOf, stringOf } from "../../values/values";
import { isLoop, isTestedInText, testedBy } from "../control-flow/conditions";
import { fieldsOn, fieldsWithDefaults, hasNoDefault, type Placed } from "./fallbacks";

/** What goes wrong for an instance that leaves an optional field out. */
export function absentFieldFaults(all: readonly Placed[], run: Run, machine: Machine): Fault[] {
  const placed = all.filter(({ resource }) => resource.run === run);
  const defaults = schemaDefaults(run, placed, machine);
  return [
    ...unguardedReads(run, placed, defaults),
    ...overriddenFallbacks(placed, defaults),
    ...defeatedTests(run, placed, defaults, machine),
  ];
}

type Default = { readonly value: Primitive; readonly node: ts.Node };

const isOptionalField = (value: Value | undefined): value is Ref =>
  !!value && isRef(value) && value.optional && !value.resource && !value.via && faultsOf(value).length === 0;

const fieldsIn = ({ value }: Entry): Ref[] => (value.kind === "text" ? value.parts : [value]).filter(isOptionalField);

const constantFallback = ({ fallback }: Ref): Default | undefined =>
  fallback?.value.kind === "plain" && !fallback.value.from && (fallback.value.value ?? null) !== null
    ? { value: fallback.value.value, node: fallback.node }
    : undefined;

/**
 * The one default that TypeKro gives a field: the last `spec.x ?? literal` in the function's text or, if that text does
 * not test the field, the last constant fallback that is a whole value. Mirrors src/core/serialization/schema.ts.
 */
function schemaDefaults(run: Run, placed: readonly Placed[], { values }: Machine): Map<string, Default> {
  const defaults = new Map<string, Default>();
  if (run.composition.buildStatus) return defaults;
  const add = (ref: Value | undefined, found: Default | undefined) => {
    if (found && isOptionalField(ref) && hasNoDefault(ref, run.rendering.spec)) defaults.set(refName(ref), found);
  };
  for (const ref of placed.map(({ value }) => soleOf(value)).filter(isRef))
    if (ref.path.length === 1 && !isTestedInText(ref, { run })) add(ref, constantFallback(ref));
  const written = syntaxOf(run.composition.build).filter(ts.isBinaryExpression).filter(isLiteralFallback);
  for (const node of written.toSorted((a, b) => a.end - b.end)) {
    const literal = values.get(node.right);
    add(values.get(node.left), literal?.kind === "plain" ? { value: literal.value, node } : undefined);
  }
  return defaults;
}

const isLiteralFallback = (node: ts.BinaryExpression): boolean =>
  operatorOf(node) === "??" &&
  ts.isPropertyAccessExpression(node.left) &&
  isNamed(chainRoot(node.left), "spec") &&
  /^(['"][^'"]*['"]|-?[\d.]+|true|false)$/.test(node.right.getText()) &&
  /^\s*[;,)}\n]/.test(node.getSourceFile().text.slice(node.end));

function alwaysSet(node: ts.Node, ref: Ref, given: Default, outcome: string): Fault {
  const effect = `TypeKro makes ${code(JSON.stringify(given.value))} the schema's default for ${code(refName(ref))}, so the field is always set and ${outcome}.`;
  const related = [relatedAt(given.node, "This fallback becomes the default.")];
  return { kind: "frozen-choice", node, effect, refs: [ref], related };
}

function overriddenFallbacks(placed: readonly Placed[], defaults: Map<string, Default>): Fault[] {
  return placed.flatMap(fieldsIn).flatMap((ref): Fault[] => {
    const [own, given] = [constantFallback(ref), defaults.get(refName(ref))];
    if (!own || !given || String(own.value) === String(given.value)) return [];
    return [alwaysSet(own.node, ref, given, `no instance gets ${code(JSON.stringify(own.value))}`)];
  });
}

function testOf(node: ts.Node): ts.Node | undefined {
  if (ts.isConditionalExpression(node)) return node.condition;
  return ts.isBinaryExpression(node) && operatorOf(node) === "&&" ? node.left : undefined;
}

/** Tests of whether a field is set, that decide on a resource or a spread, or choose between other values. */
function defeatedTests(run: Run, placed: readonly Placed[], defaults: Map<string, Default>, machine: Machine): Fault[] {
  const conditions = run.rendering.resources
    .filter((resource) => resource.run === run && resource.role !== "hoisted" && resource.faults.length === 0)
    .flatMap(({ conditions }) => conditions.filter(({ category }) => category === "presence"));
  const choices = placed.map(({ node }) => bare(node)).filter(ts.isConditionalExpression);
  const spreads = syntaxOf(run.composition.build)
    .filter((node) => ts.isSpreadElement(node) || ts.isSpreadAssignment(node))
    .filter((spread) => placed.some(({ node }) => isInside(node, spread)))
    .flatMap(({ expression }) => testOf(bare(expression)) ?? []);
  return [...conditions.map(({ test }) => test), ...choices.map(({ condition }) => condition), ...spreads].flatMap(
    (node): Fault[] => {
      const value = machine.values.get(node);
      const { ref, strict } = (value && testedBy(value)) ?? {};
      const given = isOptionalField(ref) && !ref.fallback ? defaults.get(refName(ref)) : undefined;
      if (!ref || !given || (ref.shape.kind === "boolean" && !strict)) return [];
      const choice = choices.find(({ condition }) => condition === node);
      // A choice that reads the field may be the same fallback, spelt out.
      if (choice && [choice.whenTrue, choice.whenFalse].some((arm) => mentions(arm, ref.path.at(-1)))) return [];
      return [alwaysSet(node, ref, given, `${quote(node)} is the same for every instance`)];
    },
  );
}

/** An optional field inside text, that nothing tests or gives a fallback. */
function unguardedReads({ rendering }: Run, placed: readonly Placed[], defaults: Map<string, Default>): Fault[] {
  const defaulted = fieldsWithDefaults(placed);
  const isUnguarded = (ref: Ref) => {
    const holder = ref.path.slice(0, fieldsOn(ref, rendering.spec).findIndex((field) => field?.optional) + 1);
    const isOnField = (path: readonly string[]) => holder.every((key, index) => (path[index] ?? key) === key);
    const isAsserted = ref.trail.some(({ parent }) => ts.isNonNullExpression(parent));
    const hasOther = ref.defaulted || ref.replaced || defaulted.has(refName(ref)) || defaults.has(refName(ref));
    return !hasOther && !isAsserted && hasNoDefault(ref, rendering.spec) && !rendering.tested.some(isOnField);
  };
  const reads = placed.flatMap((each) => {
    const { value, resource } = each;
    // Behind any condition, the author may know that the field is set.
    const isAlwaysMade =
      resource.includeWhen.length === 0 &&
      !resource.escaped &&
      resource.conditions.every((condition) => condition.category === "constant" || isLoop(condition));
    if (!isAlwaysMade || value.kind !== "text" || soleOf(value) !== value || value.from || value.faults) return [];
    return value.parts.some((part) => stringOf(part)?.includes("${")) ? [] : fieldsIn(each).filter(isUnguarded);
  });
  return reads
    .filter((ref, index) => reads.findIndex((other) => refName(other) === refName(ref)) === index)
    .flatMap((ref) =>
      ref.trail.slice(0, 1).map((node): Fault => {
        const effect = `${code(refName(ref))} is optional and stands in text with no fallback, so an instance that leaves it out gets broken text or never becomes ready.`;
        return { kind: "unguarded-field", node, effect, refs: [ref] };
      }),
    );
}
