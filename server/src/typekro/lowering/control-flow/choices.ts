import type { Fix } from "../../../text/finding";
import { code } from "../../../text/words";
import { computed, either, faultsOf, refsBehind, withFaults } from "../../values/derived";
import { type Arm, type Frame, isUnderOpaqueTest } from "../../values/frame";
import { quote } from "../../values/places";
import { isInside } from "../../values/syntax";
import type { Condition, Conditions, Fault, Ref, Value } from "../../values/types";
import {
  contents,
  isLoopItem,
  isNullish,
  isRef,
  OPAQUE,
  refName,
  sameConstant,
  stringOf,
  truthOf,
  UNKNOWN,
} from "../../values/values";
import {
  conditionsSince,
  earlierFaults,
  isLoop,
  isTestedInText,
  optionalFlagFault,
  testedBy,
  varies,
} from "./conditions";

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

/** A helper's text around an optional field becomes `""` when the field is absent, whatever the helper says then. */
function lostAlternative(condition: Condition, result: Value, arms: readonly Arm[], frame: Frame): Fault[] {
  const ref = condition.category === "presence" && !condition.writtenIn ? testedBy(condition.value)?.ref : undefined;
  const holdsField =
    ref && result.kind === "text" && result.parts.some((part) => isRef(part) && refName(part) === refName(ref));
  const differs = arms.some(
    ({ value }) => value !== result && (stringOf(value) || value.kind === "text" || isRef(value)),
  );
  if (!holdsField || !differs || isTestedInText(ref, frame)) return [];
  const effect = `${quote(condition.test)} is tested once, on a placeholder, so an instance without ${code(refName(ref))} gets an empty string and not the other outcome.`;
  return [{ kind: "frozen-choice", node: condition.test, effect, refs: [ref] }];
}

function choiceFaults(condition: Condition, result: Value, choice: Choice, fixes?: () => Fix[]): Fault[] {
  if (!varies(condition)) return [];
  const { test: node, form, writtenIn, category } = condition;
  const refs = refsBehind(condition.value);
  const loweredInStatus = !!writtenIn && (form === "ternary" || form === "and" || form === "or");
  if (category === "loop") {
    const effect = `The loop over ${quote(node)} runs once, on a placeholder, so what it builds is lost: the RGD holds the bare list, or one entry.`;
    return isLoopItem(result) ? [] : [{ kind: "frozen-value", node, effect, refs }];
  }
  const { ref } = testedBy(condition.value) ?? {};
  if (ref?.optional && !ref.defaulted) {
    const seen = writtenIn && choice === "value" && !writtenIn.composition.buildStatus;
    if (follows(result, ref, choice) || (seen && category === "presence")) return [];
    if (seen) return [{ ...optionalFlagFault(ref, node), loweredInStatus }];
  }
  const loweredInTemplates = loweredInStatus && refs.every(({ resource }) => resource);
  const earlier = earlierFaults(condition);
  if (earlier.length > 0)
    return earlier.map((fault) => ({
      ...fault,
      loweredInTemplates: loweredInTemplates || fault.loweredInTemplates,
      loweredInStatus: fault.choosesResource || (loweredInStatus && fault.loweredInStatus),
    }));
  const answer = truthOf(condition.value);
  const outcome = answer === undefined || form === "switch" ? "one outcome" : `the outcome for \`${answer}\``;
  const effect = `${quote(node)} is tested once, on a placeholder, so every instance gets ${outcome}.`;
  return [{ kind: "frozen-choice", node, effect, refs, loweredInStatus, loweredInTemplates, fixes }];
}

const liveValue = (arms: readonly Arm[]): Value =>
  either(arms.filter((arm) => arm.conditions.every(({ taken }) => taken !== false)).map(({ value }) => value));

/** The value of a choice: the arm that runs while TypeKro renders, marked if an instance could need another. */
export function merged(arms: readonly Arm[], frame: Frame, choice: Choice, fixes?: () => Fix[]): Value {
  const result = liveValue(arms);
  const conditions = arms.flatMap((arm) => arm.conditions).filter(varies);
  const distinct = conditions.filter((each, index) => conditions.findIndex(({ test }) => test === each.test) === index);
  const allSame = arms.length > 1 && arms.every(({ value }) => sameConstant(value, result));
  // A choice that was not understood gives no constant, even among constants.
  if (result.kind === "either" && arms.some(isUnderOpaqueTest))
    return { ...result, from: [OPAQUE, ...(result.from ?? [])] };
  if (distinct.length === 0 || allSame || isUnderOpaqueTest(frame)) return result;
  const choosesResource = result.kind === "resource" && arms.every(({ value }) => value === result || isNullish(value));
  const faults = distinct
    .flatMap((condition) => [
      ...choiceFaults(condition, result, choice, fixes),
      ...lostAlternative(condition, result, arms, frame),
    ])
    .map((fault) => (choosesResource ? { ...fault, choosesResource } : fault));
  const { from } = computed(UNKNOWN, [...distinct.map(({ value }) => value), ...arms.map(({ value }) => value)]);
  const own = faultsOf(result).filter(({ node }) => !distinct.some(({ test }) => isInside(node, test)));
  return withFaults({ ...result, faults: own.length > 0 ? own : undefined, from }, faults);
}

/** What a variable or a key holds after a write, which may be under more tests than it was at the `start`. */
export function afterWrite(before: Value, after: Value, start: Conditions, frame: Frame, choice: Choice): Value {
  const conditions = conditionsSince(start, frame);
  if (conditions.length === 0) return after;
  const surely = conditions.every(({ taken }) => taken);
  const arms = [{ value: after, conditions }, ...(surely ? [] : [{ value: before, conditions: [] }])];
  if (choice === "value") return merged(arms, frame, choice);
  const result = liveValue(arms);
  if (isUnderOpaqueTest(frame)) return result;
  // A new key is judged by its whole value, where a spread is judged key by key.
  const unlowered = conditions.map((each) => (isLoop(each) ? each : { ...each, writtenIn: undefined }));
  const faults = unlowered.flatMap((condition) => choiceFaults(condition, result, "value"));
  return withFaults(result, faults);
}
