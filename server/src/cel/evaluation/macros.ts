import { type Call, type Expr, ungroup } from "../ast";
import type { MacroDeclaration } from "../environment";
import { lookUp } from "./access";
import { Failure, fail, progress, spend } from "./failure";
import { sortedBy } from "./lists";
import { EntryMap, isList, isMap, isOptional, isString, Optional, typeName, type Value } from "./values";

/** What a macro needs of the evaluator. */
export interface Machine {
  /** Each macro variable's present value, by its declaration. */
  readonly locals: Map<Expr, () => Value>;
  run(node: Expr): Value;
  test(node: Expr): boolean;
  call(node: Expr, name: string, operands: readonly Value[]): Value;
}

/** One test that gives `decisive` settles the result, even if an earlier one failed. */
export function shortCircuit<T>(items: readonly T[], test: (item: T) => boolean, decisive: boolean): boolean {
  const { node } = progress;
  let failure: Failure | undefined;
  for (const item of items) {
    try {
      if (test(item) === decisive) return decisive;
    } catch (thrown) {
      if (!(thrown instanceof Failure) || thrown.kind === "limit") throw thrown;
      progress.node = node;
      spend(20);
      if (!failure || (thrown.unknown && !failure.unknown)) failure = thrown;
    }
  }
  if (failure) throw failure;
  return !decisive;
}

export function runMacro(node: Call, macro: MacroDeclaration, machine: Machine): Value {
  const [first = node, second = node] = node.args.map(ungroup);
  const body = node.args.at(-1) ?? node;
  switch (macro.form) {
    case "has":
      return has(first, machine);
    case "record":
      return machine.call(node, node.name.text, [machine.run(node.target ?? first), record(first, machine)]);
    case "bind":
      machine.locals.set(first, lazily(second, machine));
      return machine.run(body);
    case "optMap":
    case "optFlatMap": {
      const source = machine.run(node.target ?? first);
      const value = isOptional(source) ? source.value : misapplied(macro, source);
      if (value === undefined) return source;
      machine.locals.set(first, () => value);
      return macro.form === "optMap" ? new Optional(machine.run(body)) : machine.run(body);
    }
    default:
      return loop(node, macro, body, machine);
  }
}

function has(field: Expr, machine: Machine): boolean {
  if (field.kind !== "select") return fail("`has` takes the selection of a field.");
  const operand = machine.run(field.operand);
  const container = isOptional(operand) ? operand.value : operand;
  if (container === undefined) return false;
  return isMap(container) ? container.has(field.field.text) : lookUp(container, field.field.text) !== undefined;
}

function record(literal: Expr, machine: Machine): Value {
  const map = new EntryMap();
  for (const { key, value } of literal.kind === "map" ? literal.entries : []) {
    const name = ungroup(key);
    if (name.kind === "ident") map.set(name.name, machine.run(value));
  }
  return map;
}

/** A binding that is never read is never evaluated, and so cannot fail. */
function lazily(node: Expr, machine: Machine): () => Value {
  let value: Value | undefined;
  return () => {
    if (value === undefined) value = machine.run(node);
    return value;
  };
}

const misapplied = ({ name }: MacroDeclaration, value: Value) =>
  fail(`\`${name}\` cannot be applied to a value of type ${typeName(value)}.`);

/** The values of a loop's variables on one pass. */
type Pass = readonly [Value, Value?];

function passesOver(source: Value, macro: MacroDeclaration): Pass[] {
  spend(isList(source) ? source.length : isMap(source) ? source.size : 0);
  if (isList(source)) return source.map((element, at) => (macro.variables === 2 ? [BigInt(at), element] : [element]));
  return isMap(source) && macro.form !== "sortBy" ? [...source.entries()] : misapplied(macro, source);
}

function loop(node: Call, macro: MacroDeclaration, body: Expr, machine: Machine): Value {
  const passes = passesOver(machine.run(node.target ?? body), macro);
  let current: Pass = [null];
  for (const [at, declaration] of node.args.slice(0, macro.variables).entries()) {
    machine.locals.set(ungroup(declaration), () => current[at] ?? null);
  }
  const holds = (pass: Pass, test = body) => {
    current = pass;
    return machine.test(test);
  };
  if (macro.form === "all" || macro.form === "exists") return shortCircuit(passes, holds, macro.form === "exists");
  if (macro.form === "existsOne") return passes.filter((pass) => holds(pass)).length === 1;
  if (macro.form === "filter") return passes.filter((pass) => holds(pass)).map(([first]) => first);
  const guard = node.args.length - macro.variables === 2 ? node.args.at(-2) : undefined;
  const results: [Value, Value][] = [];
  for (const pass of passes) {
    current = pass;
    if (!guard || machine.test(guard)) results.push([pass[0], machine.run(body)]);
  }
  if (macro.form === "map") return results.map(([, result]) => result);
  if (macro.form === "sortBy") return sortedBy(results);
  if (macro.form === "transformMap") return new EntryMap(results);
  const merged = new EntryMap();
  for (const [, result] of results) {
    for (const [key, value] of isMap(result) ? result.entries() : misapplied(macro, result)) {
      if (merged.get(key) !== undefined)
        fail(`\`${macro.name}\` gives ${isString(key) ? `the key \`${key}\`` : "a key"} twice.`);
      merged.set(key, value);
    }
  }
  return merged;
}
