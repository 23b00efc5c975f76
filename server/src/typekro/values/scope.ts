import type { Scope, Value, Variable } from "./types";
import { UNKNOWN } from "./values";

export const newScope = (parent?: Scope): Scope => ({ variables: new Map(), parent });

export const scopeWith = (parent: Scope | undefined, values: Readonly<Record<string, Value>>): Scope => ({
  variables: new Map(Object.entries(values).map(([name, value]) => [name, { value, createdUnder: [] }])),
  parent,
});

export const findVariable = ({ variables, parent }: Scope, name: string): Variable | undefined =>
  variables.get(name) ?? (parent && findVariable(parent, name));

export function variableValue(scope: Scope, name: string): Value | undefined {
  const variable = findVariable(scope, name);
  if (typeof variable?.value !== "function") return variable?.value;
  const load = variable.value;
  // Modules may import a name from each other in a ring.
  variable.value = UNKNOWN;
  variable.value = load();
  return variable.value;
}
