import { type Expr, ungroup } from "../../cel/ast";
import { check } from "../../cel/checker";
import { fromJson } from "../../cel/evaluation/from-json";
import { typeName } from "../../cel/evaluation/values";
import { parse } from "../../cel/parser";
import { DYN } from "../../cel/types";
import { evaluateInKro } from "../../kro/library/evaluate";
import { toJson } from "../../kro/library/to-json";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { GraphNode } from "../../kro/read/node";
import type { Rendering } from "../../kro/render";
import type { Data } from "../../kro/render/data";
import { storedInstance } from "../../kro/render/instance";
import { holdsSecret, revealed } from "../../kro/render/secrets";
import { yamlText } from "../../kro/render/yaml-text";
import { advice, code, nearest } from "../../text/words";

const COMPARISONS = new Set(["==", "!=", "<", "<=", ">", ">=", "in"]);

/** Why a CEL assertion does not hold. Nothing if it does. */
export function whyNotTrue(
  text: string,
  graph: TypedGraph,
  instance: Data,
  rendering: Rendering,
  showSecrets: boolean,
): string[] {
  if (text.trimStart().startsWith("${")) return ["Write the assertion as plain CEL, without `${` and `}`."];
  const { root, errors } = parse(text);
  if (errors[0]) return [`The assertion is not valid CEL. ${errors[0].message}`];
  const quote = ({ start, end }: Expr) => code(text.slice(start, end).replace(/\s*\n\s*/g, " "));
  const { environment } = graph;
  const variables = variablesOf(graph, instance, rendering);
  const checked = check(root, environment, (name) =>
    variables.has(name) || graph.source.resource(name) ? DYN : undefined,
  );
  const [mistake] = checked.errors;
  if (mistake?.code === "unknown-name") {
    const names = [...variables.keys()];
    return [`There is no ${quote(mistake.node)}.${advice(nearest(mistake.node.name, names), names, "names")}`];
  }
  if (mistake) return [`${quote(mistake.node)} does not compile: ${mistake.code.replaceAll("-", " ")}.`];

  const read = (name: string) => (variables.has(name) ? fromJson(revealed(variables.get(name))) : undefined);
  const evaluate = (node: Expr) => evaluateInKro({ root: node, checked, environment }, read);
  const outcome = evaluate(root);
  if (outcome.ok && outcome.value === true) return [];
  if (!showSecrets && checked.free.some(({ name }) => holdsSecret(variables.get(name.replace(/^\./, ""))))) {
    return ["The assertion does not hold. It may quote a Secret, so only --show-secrets says more."];
  }
  if (!outcome.ok) return [`${quote(root)} fails. ${outcome.failure.message}`];
  if (outcome.value !== false) return [`${quote(root)} gives a value of type ${typeName(outcome.value)}, not a bool.`];
  const inner = ungroup(root);
  const operands = inner.kind === "binary" && COMPARISONS.has(inner.operator) ? [inner.left, inner.right] : [];
  const values = operands.flatMap((operand) => {
    const value = operand.kind === "literal" ? undefined : evaluate(operand);
    const json = value?.ok ? toJson(value.value) : undefined;
    if (!json?.ok) return [];
    const lines = yamlText(json.value).trimEnd().split("\n");
    return lines.length > 1
      ? [`${quote(operand)} is:`, ...lines.map((line) => `  ${line}`)]
      : `${quote(operand)} is ${lines[0]}`;
  });
  return [`${quote(root)} is false.`, ...values];
}

/** A resource that is external or was not rendered has no value. */
function variablesOf(graph: TypedGraph, instance: Data, rendering: Rendering) {
  const { objects, defined, status, skipped, waiting, failed } = rendering;
  const variables = new Map<string, unknown>([["objects", objects.map(({ marked }) => marked)]]);
  if (graph.spec) variables.set("status", status).set("schema", storedInstance(graph, instance));
  const halted = new Set([...skipped, ...waiting, ...failed].map(({ id }) => id));
  const valuesOf = (nodes: readonly GraphNode[]): [string, unknown][] =>
    nodes.flatMap((node): [string, unknown][] => {
      const { id, path, role, collection, children } = node;
      if (role === "graph") return [[id, Object.fromEntries(valuesOf(children))]];
      const own = defined?.get(node) ?? objects.filter(({ resource }) => resource === node).map(({ marked }) => marked);
      const hasNone = own.length === 0 && (role === "ref" || halted.has(path));
      return hasNone ? [] : [[id, collection ? own : own[0]]];
    });
  return new Map([...variables, ...valuesOf(graph.source.resources.filter(({ parent }) => !parent))]);
}
