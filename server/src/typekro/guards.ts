import ts from "typescript";
import type { Fix } from "../text/finding";
import { code } from "../text/words";
import { explicitTrueFix } from "./fixes";
import { type Arm, type Frame, type Guard, isMuted, mayHaveMadeResources } from "./frame";
import { isInside, mentions, quote, syntaxOf, wrapped } from "./syntax";
import {
  computed,
  contents,
  either,
  isRef,
  type Ref,
  refName,
  refsBehind,
  type Slip,
  sameConstant,
  slipsOf,
  stringOf,
  truthOf,
  UNKNOWN,
  unknownFrom,
  type Value,
  withSlips,
} from "./values";

/** The reference whose truth or presence is all that a test asks. */
export const testedBy = (value: Value): Value["tests"] =>
  isRef(value) ? (value.slips?.length ? undefined : { ref: value, strict: false }) : value.tests;

function natureOf(value: Value): Guard["nature"] {
  const tests = testedBy(value);
  if (tests) {
    const { ref, strict } = tests;
    if (ref.resource || (ref.shape.kind === "boolean" && !strict)) return "flag";
    if (ref.optional && !ref.defaulted) return "presence";
    return ref.shape.kind === "unknown" && !strict ? "opaque" : "settled";
  }
  if (slipsOf(value).length > 0) return "computed";
  if (truthOf(value) !== undefined) return "settled";
  return value.kind === "api" || unknownFrom([value]) !== UNKNOWN ? "opaque" : "unknown";
}

export function guardOf(form: Guard["form"], test: ts.Node, value: Value, frame: Frame, holds = true): Guard {
  const nature = natureOf(value);
  const truth = nature === "opaque" ? undefined : truthOf(value);
  if (form === "count" && nature !== "settled") mayHaveMadeResources(frame);
  const taken = truth === undefined ? undefined : truth === holds;
  return { form, test, value, holds, taken, nature, own: frame.own ? frame.run : undefined };
}

/** The branches that some instance could take: the one for a test that holds comes first. */
export function branchesOf(form: Guard["form"], test: ts.Node, value: Value, frame: Frame): Guard[] {
  const both = [true, false].map((holds) => guardOf(form, test, value, frame, holds));
  return both.filter(({ nature, taken }) => nature !== "settled" || taken);
}

export const varies = ({ nature }: Guard): boolean => !["unknown", "opaque", "settled"].includes(nature);

/** Whether the test is one that TypeKro finds in the text of the composition's function. */
export const namesSpec = ({ own, test }: Guard): boolean => !!own && mentions(test, own.specName);

/** What went wrong before the test, as in a comparison that was stored in a variable. */
export const earlierSlips = ({ value, test }: Guard): Slip[] =>
  slipsOf(value).filter(({ node }) => !isInside(node, test));

export function optionalFlagSlip(ref: Ref, node: ts.Node): Slip {
  const effect = `For the optional ${code(refName(ref))}, TypeKro writes only \`has(…)\`, so \`false\` counts as true.`;
  return { kind: "optional-flag", node, effect, refs: [ref], fixes: () => explicitTrueFix(node, ref) };
}

/** What is being chosen: one value, or which keys an object has. */
type Choice = "value" | "keys";

/** Whether the value is there only when the field is: TypeKro then writes `omit()` or a default for it. */
function follows(value: Value, field: Ref, choice: Choice): boolean {
  if (choice === "keys" && value.kind === "object") {
    return [...value.entries.values()].every((entry) => follows(entry.value, field, "value"));
  }
  const within = (each: Value) =>
    each.kind === "unknown" ||
    each.kind === "cel" ||
    stringOf(each)?.includes(`schema.spec.${field.path.join(".")}`) ||
    (isRef(each) && field.path.every((key, index) => each.path[index] === key));
  return contents(value).some((each) => within(each) || each.from?.some(within));
}

/** Whether the composition's own text tests the field, for which TypeKro renders once more without it. */
export function isTestedInText({ path }: Ref, { run }: Frame): boolean {
  const tests = [ts.isIfStatement, ts.isConditionalExpression, ts.isBinaryExpression, ts.isPrefixUnaryExpression];
  return syntaxOf(run?.composition.build).some(
    (node) =>
      ts.isPropertyAccessExpression(node) &&
      node.name.text === path.at(-1) &&
      tests.some((is) => is(wrapped(node).parent)),
  );
}

/** A helper's text around an optional field becomes `""` when the field is absent, whatever the helper says then. */
function lostAlternative(guard: Guard, result: Value, arms: readonly Arm[], frame: Frame): Slip[] {
  const ref = guard.nature === "presence" && !guard.own ? testedBy(guard.value)?.ref : undefined;
  const holdsField =
    ref && result.kind === "text" && result.parts.some((part) => isRef(part) && refName(part) === refName(ref));
  const differs = arms.some(
    ({ value }) => value !== result && (stringOf(value) || value.kind === "text" || isRef(value)),
  );
  if (!holdsField || !differs || isTestedInText(ref, frame)) return [];
  const effect = `${quote(guard.test)} is tested once, on a placeholder, so an instance without ${code(refName(ref))} gets an empty string and not the other outcome.`;
  return [{ kind: "frozen-choice", node: guard.test, effect, refs: [ref] }];
}

function choiceSlips(guard: Guard, result: Value, choice: Choice, fixes?: () => Fix[]): Slip[] {
  if (!varies(guard)) return [];
  const { test: node, form, own, nature } = guard;
  const refs = refsBehind(guard.value);
  const translated = !!own && (form === "ternary" || form === "and" || form === "or");
  if (nature === "loop") {
    const effect = `The loop over ${quote(node)} runs once, on a placeholder, so what it builds is lost: the RGD holds the bare list, or one entry.`;
    const keptAsIs = isRef(result) && result.path.at(-1) === "$item";
    return keptAsIs ? [] : [{ kind: "frozen-value", node, effect, refs }];
  }
  const { ref } = testedBy(guard.value) ?? {};
  if (ref?.optional && !ref.defaulted) {
    const seen = own && choice === "value" && !own.composition.buildStatus;
    if (follows(result, ref, choice) || (seen && nature === "presence")) return [];
    if (seen) return [{ ...optionalFlagSlip(ref, node), translated }];
  }
  const patched = translated && refs.every(({ resource }) => resource);
  const earlier = earlierSlips(guard);
  if (earlier.length > 0)
    return earlier.map((slip) => ({
      ...slip,
      patched: patched || slip.patched,
      translated: translated && slip.translated,
    }));
  const answer = truthOf(guard.value);
  const outcome = answer === undefined || form === "switch" ? "one outcome" : `the outcome for \`${answer}\``;
  const effect = `${quote(node)} is tested once, on a placeholder, so every instance gets ${outcome}.`;
  return [{ kind: "frozen-choice", node, effect, refs, translated, patched, fixes }];
}

/** The value of a choice: the arm that runs while TypeKro renders, marked if an instance could need another. */
export function merged(arms: readonly Arm[], frame: Frame, choice: Choice, fixes?: () => Fix[]): Value {
  const live = arms.filter(({ guards }) => guards.every(({ taken }) => taken !== false));
  const result = either(live.map(({ value }) => value));
  const guards = arms.flatMap((arm) => arm.guards).filter(varies);
  const distinct = guards.filter((guard, index) => guards.findIndex(({ test }) => test === guard.test) === index);
  const moot = arms.length > 1 && arms.every(({ value }) => sameConstant(value, result));
  if (distinct.length === 0 || moot || isMuted(frame)) return result;
  const slips = distinct.flatMap((guard) => [
    ...choiceSlips(guard, result, choice, fixes),
    ...lostAlternative(guard, result, arms, frame),
  ]);
  const { from } = computed(UNKNOWN, [...distinct.map(({ value }) => value), ...arms.map(({ value }) => value)]);
  const own = slipsOf(result).filter(({ node }) => !distinct.some(({ test }) => isInside(node, test)));
  return withSlips({ ...result, slips: own.length > 0 ? own : undefined, from }, slips);
}

export const guardsSince = (born: readonly Guard[], { guards }: Pick<Frame, "guards">): Guard[] =>
  guards.filter((guard) => guard.nature !== "settled" && !born.includes(guard));

/** What a variable or a key holds after a write, which may be under tests that it was not made under. */
export function written(before: Value, after: Value, born: readonly Guard[], frame: Frame, choice: Choice): Value {
  const guards = guardsSince(born, frame);
  if (guards.length === 0) return after;
  const surely = guards.every(({ taken }) => taken);
  const arms = [{ value: after, guards }, ...(surely ? [] : [{ value: before, guards: [] }])];
  if (choice === "value") return merged(arms, frame, choice);
  // A new key is judged by its whole value, where a spread is judged key by key.
  const result = either(
    arms.filter((arm) => arm.guards.every(({ taken }) => taken !== false)).map(({ value }) => value),
  );
  const unseen = guards.map((guard) => (guard.nature === "loop" ? guard : { ...guard, own: undefined }));
  return isMuted(frame)
    ? result
    : withSlips(
        result,
        unseen.flatMap((guard) => choiceSlips(guard, result, "value")),
      );
}
