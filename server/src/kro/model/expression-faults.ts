import type { CheckError } from "../../cel/checked";
import { memoized, memoizedPerPart } from "../../text/memo";
import type { Range } from "../../text/range";
import type { Expression } from "../read/node";
import { NEWEST, type Release } from "../releases";
import { isUnspellable, usesOf } from "./rename";
import { bindingOf } from "./scope";
import { isShellVariable } from "./shell-variables";
import type { TypedGraph } from "./typed-graph";
import { isHoistedNamespace, LOOP_ITEM, MARKER, pastedJavaScript } from "./typekro-leftovers";

/** Why a `${…}` is not the CEL that it seems. Each cause has one rule that explains it. */
export type Cause =
  | { readonly kind: "typekro-marker" | "shell-variable" | "unspellable-id" }
  | { readonly kind: "javascript"; readonly range: Range };

const unspellableNames = memoized(({ source }: TypedGraph): string[] =>
  source.resources.flatMap(({ id, iterators }) => [id, ...iterators.map(({ name }) => name)]).filter(isUnspellable),
);

export const causeOf = memoizedPerPart((graph: TypedGraph, expression: Expression): Cause | undefined => {
  const { text } = expression;
  if (graph.source.rendered && (LOOP_ITEM.test(text) || MARKER.test(text))) return { kind: "typekro-marker" };
  const range = pastedJavaScript(graph, expression);
  if (range) return { kind: "javascript", range };
  if (isShellVariable(graph, expression)) return { kind: "shell-variable" };
  const misnamed = unspellableNames(graph).some((name) => usesOf(graph, expression, name).length > 0);
  return misnamed ? { kind: "unspellable-id" } : undefined;
});

/** The expressions that are meant as CEL. */
export const celExpressions = memoized((graph: TypedGraph): Expression[] =>
  graph.expressions.filter((expression) => graph.isSound(expression) || !causeOf(graph, expression)),
);

export interface ExpressionError<Code extends CheckError["code"]> {
  readonly expression: Expression;
  readonly error: Extract<CheckError, { code: Code }>;
  readonly acceptedBy: (release: Release) => boolean;
}

const allErrors = memoized((graph: TypedGraph) =>
  celExpressions(graph)
    .filter((each) => each.wellFormed && graph.checked(each).errors.length > 0)
    .flatMap((expression) => {
      const errors = graph.checked(expression).errors.map((error) => blameRoot(graph, expression, error));
      const acceptedBy = (release: Release) => graph.under(release).checked(expression).errors.length === 0;
      // A macro that this version lacks also leaves its variables unbound, which is no second mistake.
      const own =
        errors.length > 1 && acceptedBy(NEWEST)
          ? [errors.find(({ code }) => code === "unknown-function") ?? errors[0]]
          : errors;
      return own.map((error) => ({ expression, error, acceptedBy }));
    }),
);

/** Where `runtime` is out of scope, the checker takes it for a namespace that lacks the function. */
function blameRoot(graph: TypedGraph, { field }: Expression, error: CheckError): CheckError {
  const root = error.code === "unknown-function" && !error.receiver ? error.node.target : undefined;
  return root?.kind === "ident" && bindingOf(root.name, field, graph) ? { code: "unknown-name", node: root } : error;
}

export function typeErrors<Code extends CheckError["code"]>(graph: TypedGraph, code: Code): ExpressionError<Code>[] {
  return allErrors(graph).filter((each): each is ExpressionError<Code> => each.error?.code === code);
}

/** The names that the checker could not resolve, each with why. `binding` is what an out-of-scope one means elsewhere. */
export const unresolvedNames = memoized((graph: TypedGraph) =>
  typeErrors(graph, "unknown-name").map((each) => {
    const { expression, error } = each;
    const binding = bindingOf(error.node.name, expression.field, graph);
    if (binding) return { ...each, cause: "out-of-scope" as const, binding };
    const hoisted = isHoistedNamespace(graph, expression, error.node);
    return { ...each, cause: hoisted ? ("hoisted" as const) : ("undeclared" as const), binding };
  }),
);

/** The expressions with no mistake inside them, whose results can be judged. */
export const soundExpressions = memoized((graph: TypedGraph): Expression[] =>
  graph.expressions.filter((expression) => graph.isSound(expression)),
);
