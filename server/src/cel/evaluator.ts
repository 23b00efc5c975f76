import {
  type Binary,
  type Call,
  type Expr,
  type Ident,
  type Index,
  type Select,
  selectionPath,
  withoutDoubleSign,
} from "./ast";
import { macroFor } from "./callee";
import type { Checked } from "./checked";
import type { Environment } from "./environment";
import { lookUp } from "./evaluation/access";
import { attempt, Failure, fail, type Outcome, progress, spend } from "./evaluation/failure";
import { FUNCTIONS } from "./evaluation/functions";
import { dispatch, type Implementations } from "./evaluation/implementation";
import { type Machine, runMacro, shortCircuit } from "./evaluation/macros";
import { EntryMap, isList, Optional, TypeValue, typeName, Uint, type Value } from "./evaluation/values";
import { typeText } from "./type-text";
import { DYN, type Type } from "./types";

/** An expression that was parsed and checked without errors. */
export interface Program {
  readonly root: Expr;
  readonly checked: Checked;
  readonly environment: Environment;
  /** Told the test of each `?:` that is evaluated, and its result. */
  readonly onBranch?: ((test: Expr, result: boolean) => void) | undefined;
}

/** `variable` gives the value of a root name, or nothing. `added` implements the host's own libraries. */
export function evaluate(
  program: Program,
  variable: (name: string) => Value | undefined,
  added: Implementations = {},
): Outcome<Value> {
  return attempt(() => new Evaluator(program, variable, added).run(program.root));
}

/** cel-go picks these functions' overloads when it compiles, though a dyn operand may have misled it, as in `d + [1]`. */
const CHOSEN_BY_TYPE = new Set(["string", "int", "uint", "double", "min", "max", "sum", "isSorted"]);
const SCALARS = new Set(["bool", "int", "uint", "double", "string", "bytes"]);

/** Like cel-go, this judges a list by its first element. */
function hasType(value: Value | undefined, type: Type): boolean {
  if (value === undefined) return true;
  if (type.kind === "list") return isList(value) && hasType(value[0], type.element);
  return !SCALARS.has(type.kind) || typeName(value) === type.kind;
}

class Evaluator implements Machine {
  readonly locals = new Map<Expr, () => Value>();

  constructor(
    private readonly program: Program,
    private readonly variable: (name: string) => Value | undefined,
    private readonly added: Implementations,
  ) {}

  run(node: Expr): Value {
    const outer = progress.node;
    progress.node = node;
    spend(1);
    const value = this.#compute(node);
    progress.node = outer;
    return value;
  }

  call(node: Expr, name: string, operands: readonly Value[]): Value {
    const candidates = [...(FUNCTIONS.get(name) ?? []), ...(this.added[name] ?? [])];
    if (candidates.length === 0) return fail(`\`${name}\` cannot be evaluated here.`, "limit");
    return dispatch(name, candidates, operands, this.program.checked.types.get(node) ?? DYN);
  }

  #compute(node: Expr): Value {
    switch (node.kind) {
      case "literal":
        return node.type === "uint" ? new Uint(node.value) : node.value;
      case "group":
        return this.run(node.inner);
      case "ident":
        return this.#named(node);
      case "select":
        return this.#typeNamed(node) ?? this.#access(node);
      case "index":
        return this.#access(node);
      case "call":
        return this.#invoke(node);
      case "unary": {
        const cancelled = withoutDoubleSign(node);
        return cancelled ? this.run(cancelled) : this.call(node, node.operator, [this.run(node.operand)]);
      }
      case "binary":
        return this.#binary(node);
      case "conditional": {
        const result = this.test(node.test);
        this.program.onBranch?.(node.test, result);
        return this.run(result ? node.whenTrue : node.whenFalse);
      }
      case "list":
        return node.elements.map((element) => this.#item(element)).filter((value) => value !== undefined);
      case "map": {
        const map = new EntryMap();
        for (const entry of node.entries) {
          const [key, value] = [this.run(entry.key), this.#item(entry)];
          if (value === undefined) map.delete(key);
          else map.set(key, value);
        }
        return map;
      }
      case "message":
        return fail("A protobuf message cannot be evaluated here.", "limit");
      case "missing":
        return fail("The expression is incomplete.");
    }
  }

  test(node: Expr): boolean {
    const value = this.run(node);
    return typeof value === "boolean" ? value : fail(`Expected a bool, but the value is of type ${typeName(value)}.`);
  }

  #named(node: Ident): Value {
    const local = this.locals.get(this.program.checked.bindings.get(node) ?? node);
    if (local) return local();
    const value = this.variable(node.name.replace(/^\./, ""));
    if (value !== undefined) return value;
    return this.#typeNamed(node) ?? fail(`\`${node.name}\` has no value.`, "missing");
  }

  #typeNamed(node: Ident | Select): Value | undefined {
    const { checked, environment } = this.program;
    if (checked.types.get(node)?.kind !== "type") return undefined;
    const name = selectionPath(node)?.join(".").replace(/^\./, "") ?? "";
    return environment.typeNames.has(name) ? new TypeValue(name) : undefined;
  }

  /** Once a chain is optional it stays so: `a.?b.c` is empty if either field is absent. */
  #access(node: Select | Index): Value {
    const operand = this.run(node.operand);
    const container = operand instanceof Optional ? operand.value : operand;
    if (container === undefined) return operand;
    const key = node.kind === "select" ? node.field.text : this.run(node.index);
    const found = lookUp(container, key);
    if (node.optional || operand instanceof Optional) return new Optional(found);
    if (found !== undefined) return found;
    const absent = Array.isArray(container) ? `The list has no index ${key}.` : `There is no \`${key}\`.`;
    throw Object.assign(new Failure("missing", absent), { absent: { container, key } });
  }

  #binary(node: Binary): Value {
    const { operator, left, right } = node;
    if (operator !== "&&" && operator !== "||") return this.call(node, operator, [this.run(left), this.run(right)]);
    return shortCircuit([left, right], (operand) => this.test(operand), operator === "||");
  }

  #item({ value, optional }: { value: Expr; optional: boolean }): Value | undefined {
    const result = this.run(value);
    if (!optional) return result;
    return result instanceof Optional
      ? result.value
      : fail(`\`?\` needs an optional, not a value of type ${typeName(result)}.`);
  }

  #invoke(node: Call): Value {
    const name = this.program.checked.calls.get(node) ?? fail(`There is no function \`${node.name.text}\`.`);
    const macro = macroFor(node, name, this.program.environment);
    if (macro) return runMacro(node, macro, this);
    const receiver = name === node.name.text && node.target ? [this.run(node.target)] : [];
    // The fallback of `or` and `orValue` runs only if it is needed, and what is not an optional passes through.
    const [first] = receiver;
    if (first !== undefined && (name === "or" || name === "orValue")) {
      if (!(first instanceof Optional)) return first;
      if (first.value === undefined) return this.run(node.args[0] ?? node);
      return name === "or" ? first : first.value;
    }
    const operands = [...receiver, ...node.args.map((argument) => this.run(argument))];
    const expected = this.program.checked.types.get((first === undefined ? node.args[0] : node.target) ?? node);
    if (CHOSEN_BY_TYPE.has(name) && expected && !hasType(operands[0], expected)) {
      return fail(`\`${name}\` was compiled for ${typeText(expected)}, and the value is of another type.`);
    }
    return this.call(node, name, operands);
  }
}
