import type { CheckError } from "../../cel/checked";
import { memoized } from "../../text/memo";
import type { Expression } from "../read/expression";
import { NEWEST, type Release } from "../releases";
import { isUnspellable, usesOf } from "./rename";
import { bindingOf } from "./scope";
import { isShellVariable } from "./shell-variables";
import type { TypedRgd } from "./typed";
import { isResidue } from "./typekro-leftovers";

/**
 * The expressions that are meant as CEL. The others have one cause that a rule of its own explains: a shell
 * variable, what TypeKro left behind, or an id that CEL cannot spell.
 */
export const celExpressions = memoized((rgd: TypedRgd): Expression[] => {
  const names = rgd.source.resources.flatMap(({ id, iterators }) => [id, ...iterators.map(({ name }) => name)]);
  const unspellable = names.filter(isUnspellable);
  return rgd.expressions.filter(
    (expression) =>
      rgd.isSound(expression) ||
      !(
        unspellable.some((name) => usesOf(rgd, expression, name).length > 0) ||
        isResidue(rgd, expression) ||
        isShellVariable(rgd, expression)
      ),
  );
});

export interface ExpressionError<Code extends CheckError["code"]> {
  readonly expression: Expression;
  readonly error: Extract<CheckError, { code: Code }>;
  readonly acceptedBy: (release: Release) => boolean;
}

const allErrors = memoized((rgd: TypedRgd) =>
  celExpressions(rgd)
    .filter((each) => each.wellFormed && rgd.checked(each).errors.length > 0)
    .flatMap((expression) => {
      const errors = rgd.checked(expression).errors.map((error) => blameRoot(rgd, expression, error));
      const acceptedBy = (release: Release) => rgd.under(release).checked(expression).errors.length === 0;
      // A macro that this version lacks also leaves its variables unbound, which is no second mistake.
      const own =
        errors.length > 1 && acceptedBy(NEWEST)
          ? [errors.find(({ code }) => code === "unknown-function") ?? errors[0]]
          : errors;
      return own.map((error) => ({ expression, error, acceptedBy }));
    }),
);

/** Where `runtime` is out of scope, the checker takes it for a namespace that lacks the function. */
function blameRoot({ source }: TypedRgd, { field }: Expression, error: CheckError): CheckError {
  const root = error.code === "unknown-function" && !error.receiver ? error.node.target : undefined;
  return root?.kind === "ident" && bindingOf(root.name, field, source) ? { code: "unknown-name", node: root } : error;
}

export function typeErrors<Code extends CheckError["code"]>(rgd: TypedRgd, code: Code): ExpressionError<Code>[] {
  return allErrors(rgd).filter((each): each is ExpressionError<Code> => each.error?.code === code);
}

/** The expressions with no mistake inside them, whose results can be judged. */
export const soundExpressions = memoized((rgd: TypedRgd): Expression[] =>
  rgd.expressions.filter((expression) => rgd.isSound(expression)),
);
