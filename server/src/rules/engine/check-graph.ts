import { topologyOf } from "../../kro/model/topology";
import type { TypedGraph } from "../../kro/model/typed-graph";
import { TypedRgd } from "../../kro/model/typed-rgd";
import { headOf } from "../../yaml/tree";
import { RULES } from "../all";
import type { Inputs, Rule } from "../rule";
import type { CleanParts } from "./clean-parts";
import { checkParts, checkView } from "./parts";
import { isError, type Reported, runRules } from "./run";

/** Runs every rule on a graph, under its own version of kro. */
export function checkGraph(graph: TypedGraph, given: Inputs, clean?: CleanParts): Reported[] {
  const inputs = { ...given, kro: graph.kro };
  const { rendered, emitted } = graph.source;
  const reported = [...checkParts(graph, inputs, clean), ...checkWhole(RULES, graph, inputs)];
  return rendered && !emitted ? reported.map(withCure) : reported;
}

const ERROR_RULES = RULES.filter(({ severity }) => severity === "error");

/** Whether a graph under another version has any error. Nothing is shown or kept, so all its parts go at once. */
export function hasErrors(graph: TypedGraph, given: Inputs): boolean {
  const inputs = { ...given, kro: graph.kro };
  // The first expression that this version alone refuses settles it, unless the rule that would say so is off.
  const isRefused = graph.expressions.some((each) => graph.original?.isSound(each) && !graph.isSound(each));
  if (isRefused && !Object.values(inputs.severities).includes("off")) return true;
  return checkView(ERROR_RULES, graph, inputs).some(isError) || checkWhole(ERROR_RULES, graph, inputs).some(isError);
}

function checkWhole(rules: readonly Rule[], graph: TypedGraph, inputs: Inputs): Reported[] {
  const head = headOf(graph.source.node);
  return [
    ...runRules(rules, "graph", graph, inputs, head),
    ...(graph instanceof TypedRgd ? runRules(rules, "rgd", graph, inputs, head) : []),
    // A composition has a topology of its own, whose fixes edit the TypeScript.
    ...(graph.source.emitted ? [] : runRules(rules, "topology", topologyOf(graph), inputs, head)),
  ];
}

/** An edit to a file that TypeKro rendered is lost at the next render. */
function withCure({ rule, report }: Reported): Reported {
  if (rule.curedElsewhere || report.offers?.length) return { rule, report };
  const note = report.cure
    ? `The cure belongs in the composition: ${report.cure}`
    : "TypeKro rendered this file, so the cure belongs in the composition.";
  return { rule, report: { ...report, message: `${report.message} ${note}` } };
}
