import { fingerprints } from "../../kro/model/fingerprints";
import type { TypedGraph } from "../../kro/model/typed-graph";
import { TypedRgd } from "../../kro/model/typed-rgd";
import type { Part } from "../../kro/read/graph";
import { headOf } from "../../yaml/tree";
import { RULES } from "../all";
import type { Inputs, Rule } from "../rule";
import type { CleanParts } from "./clean-parts";
import { type Reported, runRules } from "./run";

/** Runs the `resource` and `rgdResource` rules on one part at a time, but for the parts that `clean` knows. */
export function* checkParts(graph: TypedGraph, inputs: Inputs, clean: CleanParts | undefined): Generator<Reported> {
  const settings = [inputs.severities, inputs.labelCopiers];
  const fingerprintOf = clean && graph instanceof TypedRgd ? fingerprints(graph, settings, clean.numberOf) : undefined;
  const gathered = new Map<Rule, { parts: Set<Part>; reported: Reported[] }>();
  for (const part of graph.source.parts) {
    const fingerprint = fingerprintOf?.(part);
    if (fingerprint && clean?.has(fingerprint)) continue;
    const view = graph.narrowedTo([part]);
    const reported = checkView(RULES, view, inputs);
    for (const each of reported) {
      if (!each.rule.gathers) yield each;
      else gathered.set(each.rule, { parts: (gathered.get(each.rule)?.parts ?? new Set()).add(part), reported });
    }
    // What is said of a mistaken name depends on all the others, even if the rule that says it is off.
    const isClean = () => reported.length === 0 && view.expressions.every((each) => graph.isSound(each));
    if (fingerprint && !inputs.errorsOnly && isClean()) clean?.add(fingerprint);
  }
  for (const [rule, { parts, reported }] of gathered) {
    if (parts.size === 1) yield* reported.filter((each) => each.rule === rule);
    else yield* checkView([rule], graph.narrowedTo([...parts]), inputs);
  }
}

/** Runs them on all the parts that a view lists. */
export function checkView(rules: readonly Rule[], view: TypedGraph, inputs: Inputs): Reported[] {
  const head = headOf(view.source.node);
  const reported = runRules(rules, "resource", view, inputs, head);
  return view instanceof TypedRgd ? reported.concat(runRules(rules, "rgdResource", view, inputs, head)) : reported;
}
