import { type Binary, children, type Expr, ungroup, walk } from "../../cel/ast";
import { soundExpressions } from "../../kro/model/expression-faults";
import { type Comparison, constantOutcome, isTest, type Test, testOf } from "../../kro/model/outcomes";
import { allows, PossibleValues, scalarOf, type Values } from "../../kro/model/possible-values";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { Expression, Field } from "../../kro/read/node";
import { replace } from "../../text/edit";
import { type Fix, unsafeFix } from "../../text/finding";
import { advice, code, nearest, series } from "../../text/words";
import type { Report, Rule } from "../rule";

export const constantCondition: Rule = {
  id: "runtime/constant-condition",
  severity: "warning",
  summary: "A test is always true or never, or compares with a value that cannot occur.",
  check: {
    *resource(graph) {
      const reports = soundExpressions(graph).flatMap((expression) => constantsIn(graph, expression));
      yield* reports;
      if (reports.length > 0) return;
      for (const { includeWhen, readyWhen } of graph.source.resources)
        for (const entries of [includeWhen, readyWhen]) if (entries.length > 1) yield* clashIn(graph, entries);
    },
  },
};

/** kro needs every entry of the list to hold. */
function* clashIn(graph: TypedGraph, entries: readonly Field[]): Generator<Report> {
  const all: Test[] = [];
  for (const { whole, position } of entries) {
    if (!whole || !graph.isSound(whole) || whole.parsed.root.kind === "literal") continue;
    const { root } = whole.parsed;
    all.push(testOf(root, new PossibleValues(graph, whole)));
    if (constantOutcome({ all })?.outcome !== false) continue;
    const message = `This cannot hold together with the entries above it, and kro needs all of \`${position}\`.`;
    yield { range: whole.rangeOf(root), message: message + consequence(whole, root, false) };
    return;
  }
}

/** The innermost tests that are constant. */
function constantsIn(graph: TypedGraph, expression: Expression): Report[] {
  const possible = new PossibleValues(graph, expression);
  const reports: Report[] = [];
  // `condition` is the whole test that the node is a part of, and `owner` what that decides.
  const descend = (node: Expr, outer: Expr | undefined, owner: Expr | undefined): void => {
    if (node.kind === "ident" || node.kind === "literal") return;
    const before = reports.length;
    const condition = isTest(node) || node.kind === "group" ? (outer ?? node) : undefined;
    for (const child of children(node)) descend(child, condition, condition ? owner : node);
    if (!condition || node.kind === "group" || reports.length > before) return;
    const strays = node.kind === "binary" ? straysIn(expression, node, possible) : [];
    const test = testOf(node, possible);
    const constant = constantOutcome(test);
    if (!constant && strays.length === 0) return;
    const whole = constantOutcome(testOf(condition, possible))?.outcome;
    const effect = whole === undefined ? "" : consequence(expression, condition, whole, owner);
    // A spare check for emptiness, or a second spelling beside the right one, does no harm.
    const harmful = strays.filter(({ spare }) => whole !== undefined || !spare);
    for (const { range, message, fixes } of harmful) reports.push({ range, message: message + effect, fixes });
    if (!constant || strays.length > 0) return;
    const restatesBound = typeof test === "object" && "operand" in test && whole === undefined;
    if (restatesBound && expression.field.position !== "readyWhen" && constant.outcome) return;
    const why = constant.operand ? reason(expression, node, constant.operand) : "";
    reports.push({
      range: expression.rangeOf(node),
      message: `This is never ${!constant.outcome}${why}.${effect}`,
      fixes: node.kind === "binary" && constant.operand ? otherOperator(expression, node, possible) : [],
    });
  };
  descend(expression.parsed.root, undefined, undefined);
  return reports;
}

/** The constants of an `==`, `!=` or `in` that are not among the values of the other side. */
function straysIn(expression: Expression, { operator, left, right }: Binary, possible: PossibleValues) {
  const among = (constants: readonly Expr[], subject: () => string, valuesOf: () => Values) =>
    constants.flatMap((node) => {
      const value = scalarOf(node);
      const values = value === undefined || typeof value === "boolean" ? {} : valuesOf();
      if (value === undefined || !values.members || allows(values, value)) return [];
      const members = values.members.map(String).filter(Boolean);
      const meant = typeof value === "string" ? meantBy(value, members) : undefined;
      const written = expression.textOf(node);
      let spare = value === "";
      walk(expression.parsed.root, (other) => {
        spare ||= meant !== undefined && scalarOf(other) === meant;
      });
      const hint = members.length > 0 ? advice(meant, members, "values") : " Kubernetes sets none for this kind.";
      const respelt = meant && /^[\w ./-]+$/.test(meant) && written.replace(String(value), meant);
      const edits = respelt && respelt !== written ? expression.edit(replace(node, respelt)) : undefined;
      return {
        range: expression.rangeOf(node),
        message: `${subject()} is never ${code(written)}.${hint}`,
        fixes: unsafeFix(`Change to ${code(meant ?? "")}`, edits),
        spare,
      };
    });
  const named = (node: Expr) => () => code(expression.textOf(node));
  if (operator === "in") {
    return right.kind === "list"
      ? among(scalarOf(left) === undefined ? children(right) : [], named(left), () => possible.of(left))
      : among(
          [left],
          () => `An item of ${named(right)()}`,
          () => possible.ofItems(right),
        );
  }
  const [subject, constant] = scalarOf(left) === undefined ? [left, right] : [right, left];
  if ((operator !== "==" && operator !== "!=") || scalarOf(subject) !== undefined) return [];
  return among([constant], named(subject), () => possible.of(subject));
}

/** The member that a value misspells, shortens or spells out. */
function meantBy(value: string, members: readonly string[]): string | undefined {
  // Early releases of kro gave an instance this condition in place of `Ready`.
  if (value === "InstanceSynced" && members.includes("Ready")) return "Ready";
  const begins = (a: string, b: string) => b.length > 2 && a.toLowerCase().startsWith(b.toLowerCase());
  return nearest(value, members) ?? members.find((member) => begins(member, value) || begins(value, member));
}

const isLogical = (node: Expr): boolean => node.kind === "binary" && ["&&", "||"].includes(node.operator);

function reason(expression: Expression, node: Expr, { operand, values }: Comparison): string {
  const name = code(expression.textOf(operand));
  const { members, minimum = -Infinity, maximum = Infinity } = values;
  if (isLogical(node)) return `, whatever ${name} is`;
  if (members)
    return `: ${name} is always ${series(
      members.map((each) => code(String(each))),
      "or",
    )}`;
  const bounds = [minimum > -Infinity ? `at least ${minimum}` : [], maximum < Infinity ? `at most ${maximum}` : []];
  return bounds.flat().length > 0 ? `: ${name} is always ${series(bounds.flat())}` : "";
}

function consequence({ field, parsed }: Expression, condition: Expr, outcome: boolean, owner?: Expr): string {
  if (owner?.kind === "conditional" && owner.test === condition)
    return ` The ternary always takes its ${outcome ? "first" : "second"} branch.`;
  const id = code(field.resource?.id ?? "");
  if (ungroup(condition) !== ungroup(parsed.root)) return "";
  if (field.position === "includeWhen") return outcome ? ` This never leaves ${id} out.` : ` kro never creates ${id}.`;
  if (field.position !== "readyWhen") return "";
  return outcome ? ` This lets ${id} count as ready too early.` : ` kro waits for ${id} for ever.`;
}

const LIKELY_MEANT = { "||": "&&", "&&": "||", ">=": ">", "<=": "<", ">": ">=", "<": "<=" } as const;

function otherOperator(expression: Expression, node: Binary, possible: PossibleValues): Fix[] {
  const operator = Object.entries(LIKELY_MEANT).find(([written]) => written === node.operator)?.[1];
  // In a longer chain, another operator would group the tests anew.
  if (!operator || children(node).some(isLogical) || constantOutcome(testOf({ ...node, operator }, possible)))
    return [];
  return unsafeFix(`Change to \`${operator}\``, expression.edit(replace(node.operatorRange, operator)));
}
