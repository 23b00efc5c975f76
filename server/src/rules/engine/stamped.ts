import type { TypedGraph } from "../../kro/model/typed-graph";
import { stampedGraphs } from "../../kro/model/typed-standalone";
import { touches } from "../../text/range";
import type { Inputs } from "../rule";
import { checkGraph } from "./check-graph";
import { type Reported, severityOf } from "./run";

const NOTE = "kro accepts this file, and then refuses the Graph that it stamps out.";

/** Adds what is wrong with the Graphs that a graph stamps out. kro meets that only later, so it is at most a warning. */
export function withStamped(parent: TypedGraph, reported: readonly Reported[], inputs: Inputs): Reported[] {
  const inner = [...stampedGraphs(parent).values()].flatMap((graph) =>
    withStamped(graph, checkGraph(graph, inputs), inputs),
  );
  const isNew = ({ report }: Reported) =>
    !reported.some((each) => severityOf(each) !== "info" && touches(each.report.range, report.range));
  return [...reported, ...inner.filter(isNew).map(deferred)];
}

/** A fix is dropped, because its text would need one more layer of quoting. */
function deferred(each: Reported): Reported {
  const { rule, report } = each;
  const lowered = severityOf(each) === "error" && {
    severity: "warning" as const,
    message: `${report.message} ${NOTE}`,
  };
  return { rule, report: { ...report, ...lowered, fixes: [] } };
}
