import type { Literal } from "../../cel/ast";
import type { TypedGraph } from "../../kro/model/typed-graph";
import { refusalsOf } from "../../kube/validation/object";
import { isSamePath } from "../../kube/validation/refusal";
import { replace } from "../../text/edit";
import { nearest } from "../../text/words";
import type { Report, Rule } from "../rule";
import { respell } from "../shared/spelling";
import { refusalText, refusedFor, reportOf } from "./shared/refusals";
import { isApplied, type ResultLiteral, resultLiterals } from "./shared/templates";

export const invalidValue: Rule = {
  id: "runtime/invalid-value",
  severity: "warning",
  summary: "A value in a template is outside what its field allows.",
  check: {
    resource: (graph) => [
      ...refusedFor(graph, "value").map(reportOf),
      ...resultLiterals(graph).flatMap((literal) => invalidLiteral(graph, literal)),
    ],
  },
};

const plainValue = ({ type, value }: Literal) =>
  type === "string" ? value : type === "int" ? Number(value) : undefined;

/** A literal within an expression is judged alone, in an object that holds nothing else. */
function invalidLiteral(graph: TypedGraph, { expression, node, path }: ResultLiteral): Report[] {
  const { resource } = expression.field;
  const value = node.kind === "literal" ? plainValue(node) : undefined;
  // An empty string is the usual stand-in for a branch that cannot run.
  if (!value || !resource?.gvk || !isApplied(graph, resource)) return [];
  const object = path.reduceRight<unknown>(
    (inner, step) => (typeof step === "number" ? [inner] : { [step]: inner }),
    value,
  );
  const alone = path.map((step) => (typeof step === "number" ? 0 : step));
  const refusal = refusalsOf(object, resource.gvk, graph.definitionOf(resource)?.schema).find(
    (each) => each.cause === "value" && !each.inKey && isSamePath(each.path, alone),
  );
  if (!refusal) return [];
  const edit = (text: string) => expression.edit(replace(node, JSON.stringify(text)));
  const fixes = respell(String(value), nearest(String(value), refusal.allowed ?? []), edit);
  return [{ range: expression.rangeOf(node), message: refusalText(resource, { ...refusal, path }), fixes }];
}
