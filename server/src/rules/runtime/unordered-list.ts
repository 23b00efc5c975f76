import { type Call, children, type Expr, stringConstant, ungroup } from "../../cel/ast";
import { soundExpressions } from "../../kro/model/expression-faults";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { Expression } from "../../kro/read/node";
import { insert } from "../../text/edit";
import type { Fix } from "../../text/finding";
import type { Rule } from "../rule";
import { firstWorking, type Rewrite } from "../shared/cel-fixes";

export const unorderedList: Rule = {
  id: "runtime/unordered-list",
  severity: "warning",
  summary: "A list is built from a map, so its order changes from one reconcile to the next.",
  check: {
    *resource(graph) {
      for (const expression of soundExpressions(graph)) {
        const { position, resource } = expression.field;
        if (position === "template" ? resource?.external || resource?.role === "def" : position !== "status") continue;
        for (const call of unorderedIn(graph, expression, expression.parsed.root)) {
          yield {
            range: expression.rangeOf(call.name),
            message:
              "A map's keys come in no fixed order, so with two or more this list changes between reconciles, " +
              `and kro keeps updating ${resource ? "the object" : "the status"}. Sort it.`,
            fixes: sorting(graph, expression, call),
          };
        }
      }
    },
  },
};

const LIST_MACROS = new Set(["map", "filter", "transformList"]);
const KEEPS_ORDER = new Set(["join", "flatten", "distinct", "reverse", "slice", "marshal", "dyn", "orValue", "merge"]);

/** The macros over a map whose order shows in the result. */
function unorderedIn(graph: TypedGraph, expression: Expression, node: Expr): Call[] {
  const within = (parts: readonly Expr[]) => parts.flatMap((part) => unorderedIn(graph, expression, part));
  if (node.kind === "conditional") return within([node.whenTrue, node.whenFalse]);
  if (node.kind === "binary") return node.operator === "+" ? within(children(node)) : [];
  if (node.kind === "group" || node.kind === "list" || node.kind === "map") return within(children(node));
  if (node.kind !== "call") return [];
  const { name, target, args } = node;
  if (name.text === "bind") return within(args.slice(-1));
  if (!target || !LIST_MACROS.has(name.text)) return KEEPS_ORDER.has(name.text) ? within(children(node)) : [];
  const source = ungroup(target);
  const single = source.kind === "map" && source.entries.length < 2;
  // A filter may leave a single key.
  const filters = name.text === "filter" || args.length > (name.text === "map" ? 2 : 3);
  if (filters && picksOne(args.at(name.text === "filter" ? -1 : -2))) return [];
  if (graph.checked(expression).types.get(target)?.kind === "map" && !single) return [node];
  return within(name.text === "filter" ? [target] : [target, ...args.slice(-1)]);
}

const picksOne = (test: Expr | undefined): boolean => test?.kind === "binary" && test.operator === "==";

function sorting(graph: TypedGraph, expression: Expression, { name, target, args, end }: Call): Fix[] {
  const [key] = args;
  if (!target || key?.kind !== "ident") return [];
  const rewrite = (title: string, at: number, text: string): Rewrite => ({
    title,
    safety: "safe",
    edits: [insert(at, text)],
  });
  if (name.text !== "transformList") {
    return firstWorking(graph, expression, [
      rewrite("Sort the keys first", target.end, `.map(${key.name}, ${key.name}).sort()`),
    ]);
  }
  const item = ungroup(args.at(-1) ?? key);
  const holdsKey = ({ value }: { value: Expr }) => value.kind === "ident" && value.name === key.name;
  const field = item.kind === "map" ? stringConstant(item.entries.find(holdsKey)?.key) : undefined;
  const call = field && /^\w+$/.test(field) ? `.sortBy(entry, string(entry.${field}))` : ".sort()";
  return firstWorking(graph, expression, [rewrite("Sort the list", end, call)]);
}
