import type { FunctionDeclaration, MacroDeclaration } from "../environment";
import type { Overload, Type } from "../types";

export const T: Type = { kind: "parameter", name: "T" };
export const K: Type = { kind: "parameter", name: "K" };
export const V: Type = { kind: "parameter", name: "V" };

export const opaque = (name: string): Type => ({ kind: "opaque", name });

type Parameters = Readonly<Record<string, Type>>;

export function takes(parameters: Parameters, result: Type): Overload {
  return { parameters: Object.entries(parameters).map(([name, type]) => ({ name, type })), result };
}

export function on(receiver: Type, parameters: Parameters, result: Type): Overload {
  return { receiver, ...takes(parameters, result) };
}

export function declareFunction(name: string, doc: string, ...overloads: Overload[]): FunctionDeclaration {
  return { kind: "function", name, doc, overloads };
}

/** A macro that loops over a list or a map. */
export function declareLoop(
  name: string,
  form: MacroDeclaration["form"],
  variables: readonly string[],
  rest: readonly string[],
  doc: string,
): MacroDeclaration {
  const parameters = [...variables, ...rest];
  return { kind: "macro", name, doc, form, receivers: ["list", "map"], parameters, variables: variables.length };
}
