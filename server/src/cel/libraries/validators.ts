import { children, type Expr, stringConstant, ungroup } from "../ast";
import type { Validator } from "../environment";
import { parseFormat, type Verb } from "../format-string";
import { regexError } from "../regex";
import { typeText } from "../type-text";
import type { Type } from "../types";

/** Judges the argument at `position` if it is a constant string. */
export function constantArgument(position: number, fault: (text: string) => string | undefined): Validator {
  return ({ args }) => {
    const node = args.at(position);
    const text = stringConstant(node);
    const message = text === undefined ? undefined : fault(text);
    return node && message ? { node, message } : undefined;
  };
}

export function patternFault(pattern: string): string | undefined {
  const error = regexError(pattern);
  return error && `This is not a valid RE2 pattern: ${error}.`;
}

export type FormatKinds = Readonly<Record<Verb, readonly Type["kind"][]>>;

/** Judges `"...".format([...])` where both the string and the list are literals. */
export function formatValidator(accepted: FormatKinds): Validator {
  return ({ target, args }, typeOf) => {
    const format = stringConstant(target);
    const list = args[0] && ungroup(args[0]);
    if (!target || format === undefined || list?.kind !== "list") return undefined;
    const parsed = parseFormat(format);
    if ("fault" in parsed) return { node: target, message: parsed.fault };
    const clauses = parsed.parts.filter((part) => typeof part !== "string");
    const values = children(list);
    if (values.some(({ kind }) => kind === "missing")) return undefined;
    if (clauses.length !== values.length) {
      const wanted = `${clauses.length} ${clauses.length === 1 ? "value" : "values"}`;
      const message = `The format string takes ${wanted}, but the list has ${values.length}.`;
      return { node: values[clauses.length] ?? list, message };
    }
    for (const [at, { verb }] of clauses.entries()) {
      const node = misfit(values[at] ?? list, accepted[verb], typeOf);
      if (!node) continue;
      const message = `\`%${verb}\` cannot format \`${typeText(typeOf(node))}\`. It takes ${accepted[verb].join(", ")}.`;
      return { node, message };
    }
    return undefined;
  };
}

function misfit(node: Expr, kinds: readonly Type["kind"][], typeOf: (node: Expr) => Type): Expr | undefined {
  const { kind } = typeOf(node);
  if (kind !== "dyn" && kind !== "unknown" && !kinds.includes(kind)) return node;
  const inner = ungroup(node);
  for (const child of inner.kind === "list" || inner.kind === "map" ? children(inner) : []) {
    const found = misfit(child, kinds, typeOf);
    if (found) return found;
  }
  return undefined;
}
