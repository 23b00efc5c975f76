import { fingerprints } from "../../kro/model/fingerprints";
import type { TypedRgd } from "../../kro/model/typed-rgd";
import type { Part } from "../../kro/read/graph";
import { headOf } from "../../yaml/tree";
import { RULES } from "../all";
import type { Inputs, Rule } from "../rule";
import type { CleanParts } from "./clean-parts";
import { type Reported, runRules } from "./run";

/** Runs the `resource` rules on one part at a time, but for the parts that `clean` knows. */
export function* checkParts(
  rgd: TypedRgd,
  inputs: Inputs,
  rules: readonly Rule[],
  clean: CleanParts | undefined,
): Generator<Reported> {
  const head = headOf(rgd.source.node);
  const fingerprintOf = clean && fingerprints(rgd, [inputs.severities, inputs.labelCopiers], clean.numberOf);
  const gathered = new Map<Rule, Set<Part>>();
  for (const part of rgd.source.parts) {
    const fingerprint = fingerprintOf?.(part);
    if (fingerprint && clean?.has(fingerprint)) continue;
    const view = rgd.narrowedTo([part]);
    const reported = runRules(rules, "resource", view, inputs, head);
    for (const each of reported) {
      if (each.rule.gathers) gathered.set(each.rule, (gathered.get(each.rule) ?? new Set()).add(part));
      else yield each;
    }
    // What is said of a mistaken name depends on all the others, even if the rule that says it is off.
    const isClean = () => reported.length === 0 && view.expressions.every((each) => rgd.isSound(each));
    if (fingerprint && rules === RULES && isClean()) clean?.add(fingerprint);
  }
  for (const [rule, parts] of gathered) yield* runRules([rule], "resource", rgd.narrowedTo([...parts]), inputs, head);
}
