import type { Range } from "../text/range";
import type { Call, Expr, Ident } from "./ast";
import type { CheckError } from "./checked";
import type { Environment } from "./environment";
import { TypeSolver } from "./type-solver";
import { DYN, type Type, UNKNOWN } from "./types";

type Operation = Extract<CheckError, { code: "no-overload" }>["node"];

/** The state of one check, shared by the rules for plain nodes, calls and macros. */
export class CheckContext {
  readonly solver = new TypeSolver();
  readonly types = new Map<Expr, Type>();
  readonly free: Ident[] = [];
  readonly bindings = new Map<Ident, Ident>();
  readonly locals: { declaration: Ident; scope: Range }[] = [];
  readonly calls = new Map<Call, string>();
  readonly errors: CheckError[] = [];
  readonly #inScope: Ident[] = [];
  #mixedNumbers: boolean;

  constructor(
    readonly environment: Environment,
    readonly variable: (name: string) => Type | undefined,
    private readonly infer: (node: Expr, context: CheckContext) => Type,
  ) {
    this.#mixedNumbers = environment.features.has("mixedNumbers");
  }

  check(node: Expr): Type {
    const type = this.infer(node, this);
    this.types.set(node, type);
    return type;
  }

  /** The type of a node that has been checked, with what has been inferred so far. */
  typeOf(node: Expr): Type {
    return this.solver.resolve(this.types.get(node) ?? UNKNOWN);
  }

  /** The same, with dyn for whatever was never inferred. */
  settled(node: Expr): Type {
    return this.solver.resolve(this.types.get(node) ?? UNKNOWN, DYN);
  }

  report(error: CheckError): Type {
    this.errors.push(error);
    return UNKNOWN;
  }

  invalid(node: Expr, message: string, range: Range = node): Type {
    return this.report({ code: "invalid-call", node, range: { start: range.start, end: range.end }, message });
  }

  wrongType(node: Expr, expected: readonly Type[]): Type {
    const shown = expected.map((type) => this.solver.resolve(type, DYN));
    return this.report({ code: "wrong-type", node, expected: shown, actual: this.settled(node) });
  }

  /** Checks a node, and reports it unless it fits. */
  expect(node: Expr, wanted: Type): boolean {
    const fits = this.solver.unify([this.check(node)], [wanted]);
    if (!fits) this.wrongType(node, [wanted]);
    return fits;
  }

  /** Resolves a function or an operator whose operands have been checked. A method's receiver is the first. */
  apply(node: Operation, name: string, operands: readonly Expr[], method = false): Type {
    const count = operands.length - (method ? 1 : 0);
    const overloads = this.environment
      .overloads(name)
      .filter(
        ({ receiver, parameters, mixedNumbers }) =>
          method === (receiver !== undefined) && parameters.length === count && (this.#mixedNumbers || !mixedNumbers),
      );
    const types = operands.map((operand) => this.types.get(operand) ?? UNKNOWN);
    const result = this.solver.apply(overloads, types);
    if (result) return result;
    if (operands.some(({ kind }) => kind === "missing")) return UNKNOWN;
    if (overloads.length > 0 && types.some(({ kind }) => kind === "unknown")) return UNKNOWN;
    return this.noOverload(node, name, operands);
  }

  noOverload(node: Operation, name: string, operands: readonly Expr[]): Type {
    const typed = operands.map((operand) => ({ node: operand, type: this.settled(operand) }));
    return this.report({ code: "no-overload", node, name, operands: typed });
  }

  local(name: string): Ident | undefined {
    return this.#inScope.findLast((declaration) => declaration.name === name);
  }

  /** A root name as the caller and the environment know it. */
  rooted(name: string): string {
    return name.startsWith(".") && this.environment.features.has("leadingDot") ? name.slice(1) : name;
  }

  isDeclared(name: string): boolean {
    return this.local(name) !== undefined || this.variable(this.rooted(name)) !== undefined;
  }

  /** Runs `body` with a macro's variables in scope. A variable with no entry in `types` is unknown. */
  scoped<T>(declarations: readonly Ident[], types: readonly Type[], scope: Range, body: () => T): T {
    // cel-go forgets that it refuses `1 < 2.0` when it opens a scope, and for the rest of the expression.
    this.#mixedNumbers = true;
    declarations.forEach((declaration, at) => {
      this.types.set(declaration, this.solver.resolve(types[at] ?? UNKNOWN));
      this.locals.push({ declaration, scope });
      this.#inScope.push(declaration);
    });
    const result = body();
    this.#inScope.length -= declarations.length;
    return result;
  }
}
