import type ts from "typescript";
import { newScope } from "./scope";
import type { Invocation } from "./syntax";
import type { Closure, CompositionValue, Condition, Conditions, Entry, Fault, Run, Scope, Value } from "./types";

/** What an operation on values asks of the interpreter, as `.map` does to run its callback. */
export interface Evaluator {
  evaluate(node: ts.Node, frame: Frame): Value;
  defineClass(node: ts.ClassLikeDeclaration, frame: Frame): Value;
  construct(callee: Value, call: Call): Value;
  constructParent(call: Call): Value;
  /** What `require` or `import()` gives. */
  moduleAt(specifier: string, from: string): Value;
  call(callee: Value, call: Call): Value;
  /** `inComposition` is for a function whose text TypeKro reads. */
  callClosure(closure: Closure, args: readonly Entry[], caller: Frame, inComposition?: boolean): Value;
  exportOf(path: string, name: string): Value | undefined;
}

/** The state of one file's interpretation. */
export interface Machine {
  readonly evaluator: Evaluator;
  /** The compositions that have been defined, with the file whose loading defined them. */
  readonly defined: { readonly composition: CompositionValue; readonly loading: string }[];
  /** The latest value of each expression, from which fixes are worked out. */
  readonly values: Map<ts.Node, Value>;
  /** The scope in which each function was last created. */
  readonly closures: Map<ts.Node, Scope>;
  steps: number;
  nesting: number;
  cutShort: boolean;
  refusal?: string;
}

export interface Arm {
  readonly value: Value;
  readonly conditions: Conditions;
}

export interface Frame {
  readonly machine: Machine;
  readonly loading: string;
  readonly scope: Scope;
  readonly run: Run | undefined;
  /** Whether this is the text of the composition's function itself, which is all that TypeKro parses. */
  readonly inComposition: boolean;
  readonly conditions: Conditions;
  /** The functions being called, outermost first. */
  readonly stack: readonly ts.Node[];
  readonly returns: Arm[];
  /** Inside a `try`, what throws need not end the rendering. */
  readonly guarded?: boolean;
}

export interface Call {
  readonly node: Invocation;
  readonly args: readonly Entry[];
  readonly frame: Frame;
}

/** One that is written as `f(…)`. */
export type PlainCall = Call & { readonly node: ts.CallExpression };

export const valuesOf = ({ args }: Pick<Call, "args">): Value[] => args.map(({ value }) => value);

export const under = (frame: Frame, ...conditions: Condition[]): Frame =>
  conditions.length > 0 ? { ...frame, conditions: [...frame.conditions, ...conditions] } : frame;

export const inBlock = (frame: Frame): Frame => ({ ...frame, scope: newScope(frame.scope) });

/** Behind a test that was not understood, a reference may never get here. */
export const isUnderOpaqueTest = ({ conditions }: Pick<Frame, "conditions">): boolean =>
  conditions.some(({ category }) => category === "opaque");

/** The fault of an expression, as a list that is empty where nothing can be said. */
export const faultIn = (frame: Frame, fault: Fault): Fault[] =>
  isUnderOpaqueTest(frame) ? [] : [{ loweredInStatus: frame.inComposition, ...fault }];

/** For a fault that counts wherever its result goes. */
export function report(frame: Frame, fault: Fault): void {
  frame.run?.rendering.faults.push(...faultIn(frame, fault));
}

export function mayAddResources({ run }: Frame): void {
  if (run) run.rendering.open = true;
}

export const MOST_STEPS = 400_000;
const DEEPEST = 400;

/** Runs one step of the program, or gives `otherwise` once the work or the depth is past its limit. */
export function step<Result>(frame: Frame, otherwise: Result, work: () => Result): Result {
  const { machine } = frame;
  if (++machine.steps > MOST_STEPS || machine.nesting > DEEPEST) {
    machine.cutShort = true;
    mayAddResources(frame);
    return otherwise;
  }
  machine.nesting++;
  const result = work();
  machine.nesting--;
  return result;
}
