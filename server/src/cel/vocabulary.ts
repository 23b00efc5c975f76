import type { BinaryOperator } from "./ast";

/** Words that may name a field but not a variable or a function. */
export const RESERVED_WORDS: ReadonlySet<string> = new Set(
  "as break const continue else for function if import let loop namespace package return var void while".split(" "),
);

/** Higher binds tighter. */
export const PRECEDENCE: Readonly<Record<BinaryOperator, number>> = {
  "||": 1,
  "&&": 2,
  "==": 3,
  "!=": 3,
  "<": 3,
  "<=": 3,
  ">": 3,
  ">=": 3,
  in: 3,
  "+": 4,
  "-": 4,
  "*": 5,
  "/": 5,
  "%": 5,
};

export const isBinaryOperator = (text: string): text is BinaryOperator => Object.hasOwn(PRECEDENCE, text);

/** Other languages' spellings of CEL's operators. */
export const FOREIGN_OPERATORS: ReadonlyMap<string, BinaryOperator> = new Map([
  ["===", "=="],
  ["!==", "!="],
  ["=", "=="],
  ["&", "&&"],
  ["|", "||"],
  ["and", "&&"],
  ["or", "||"],
]);

/** Other languages' words that stand before an operand. */
export const FOREIGN_PREFIXES: ReadonlyMap<string, string> = new Map([
  ["typeof", "`typeof` is JavaScript, not CEL. To test whether a field is set, write `has(a.b)`."],
  ["void", "`void` is JavaScript, not CEL. Write `null`, or test a field with `has(a.b)`."],
  ["new", "`new` is JavaScript, not CEL."],
  ["await", "`await` is JavaScript, not CEL."],
  ["not", "CEL has no `not`. Write `!`."],
]);

export const ADVICE = {
  arrow: "CEL has no arrow functions. Name the variable first, as in `list.map(x, x.name)`.",
  coalesce: "CEL has no `??`. Write `a.?b.orValue(fallback)`.",
  optionalChain: "CEL writes optional selection as `.?`, not `?.`.",
  backtickField: 'Field names in backticks are not enabled here. For a map key, write `["the-key"]`.',
  backtickString: "CEL has no strings in backticks. Use quotes, and join the parts with `+`.",
} as const;
