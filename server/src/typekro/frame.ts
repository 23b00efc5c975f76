import type ts from "typescript";
import type { Gvk } from "../kube/gvk";
import type { Host } from "./model";
import type { Shape } from "./shapes";
import type { CompositionValue, Entry, ObjectValue, Slip, Value } from "./values";

export interface Variable {
  value: Value | (() => Value);
  readonly born: readonly Guard[];
}

export class Scope {
  readonly variables = new Map<string, Variable>();

  constructor(readonly parent?: Scope) {}

  find(name: string): Variable | undefined {
    return this.variables.get(name) ?? this.parent?.find(name);
  }
}

export interface Module {
  readonly scope: Scope;
  readonly exports: Map<string, () => Value>;
  /** The specifiers of its `export *`. */
  readonly stars: string[];
}

/** The state of one file's interpretation. */
export interface Machine {
  readonly host: Host;
  readonly parse: (path: string) => ts.SourceFile | undefined;
  readonly modules: Map<string, Module>;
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

/** A test or a loop that the current code runs under. */
export interface Guard {
  readonly form: "if" | "ternary" | "and" | "or" | "switch" | "exit" | "each" | "count";
  readonly test: ts.Node;
  readonly value: Value;
  /** Whether this is the branch for a test that holds. */
  readonly holds: boolean;
  /** Whether the branch runs while TypeKro renders. */
  readonly taken: boolean | undefined;
  /**
   * `settled` is the same for every instance. `presence` asks whether an optional field is set, `flag` reads a
   * boolean, and `computed` is any other test of a reference.
   */
  readonly nature: "unknown" | "opaque" | "settled" | "presence" | "flag" | "computed" | "loop";
  /** The run in whose own text it is written. */
  readonly own: Run | undefined;
  readonly iterator?: string;
}

/** A resource that a factory made. */
export interface Made {
  readonly id: string | undefined;
  readonly node: ts.CallExpression;
  readonly gvk: Gvk | undefined;
  readonly role: "owned" | "external" | "hoisted";
  /** The fields whose place in the manifest is known. */
  readonly manifest: ObjectValue;
  /** Whether the manifest is all that the factory writes. */
  readonly whole: boolean;
  /** The factory's other arguments. */
  readonly unplaced: readonly Entry[];
  readonly guards: readonly Guard[];
  readonly run: Run | undefined;
  /** What is wrong with the conditions and loops around it. */
  readonly slips: readonly Slip[];
  readonly includeWhen: Entry[];
  readonly dependsOn: Entry[];
  /** Code that is not followed was given it, and may have set a condition. */
  handedOn?: boolean;
}

/** One call of a composition's function: the outermost, or a nested one. */
export interface Run {
  readonly composition: CompositionValue;
  /** The name of the spec parameter, unless that is destructured. */
  readonly specName: string | undefined;
  readonly outer?: { readonly run: Run; readonly call: ts.CallExpression; readonly own: boolean };
  readonly rendering: Rendering;
}

/** What a composition and those nested in it produce. */
export interface Rendering {
  readonly spec: Shape;
  readonly resources: Made[];
  /** Those that are faults wherever their result goes. */
  readonly slips: Slip[];
  /** The variables that hold resources, which CEL in the status may use for ids. */
  readonly aliases: Map<string, Made | undefined>;
  readonly nested: { readonly composition: CompositionValue; readonly argument: Value }[];
  /** Code that was not followed may have made more resources. */
  open: boolean;
}

export interface Arm {
  readonly value: Value;
  readonly guards: readonly Guard[];
}

export interface Frame {
  readonly machine: Machine;
  readonly loading: string;
  readonly scope: Scope;
  readonly run: Run | undefined;
  /** Whether this is the text of the composition's function itself, which is all that TypeKro parses. */
  readonly own: boolean;
  readonly guards: readonly Guard[];
  /** The functions being called, outermost first. */
  readonly stack: readonly ts.Node[];
  readonly returns: Arm[];
}

export const under = (frame: Frame, ...guards: Guard[]): Frame =>
  guards.length > 0 ? { ...frame, guards: [...frame.guards, ...guards] } : frame;

export const inBlock = (frame: Frame): Frame => ({ ...frame, scope: new Scope(frame.scope) });

/** Behind a test that was not understood, a reference may never get here. */
export const isMuted = ({ guards }: Frame): boolean => guards.some(({ nature }) => nature === "opaque");

/** A slip of an expression, as a list that is empty where nothing can be said. */
export const slipIn = (frame: Frame, slip: Slip): Slip[] =>
  isMuted(frame) ? [] : [{ translated: frame.own, ...slip }];

/** For a slip that is a fault wherever its result goes. */
export function report(frame: Frame, slip: Slip): void {
  frame.run?.rendering.slips.push(...slipIn(frame, slip));
}

export function mayHaveMadeResources({ run }: Frame): void {
  if (run) run.rendering.open = true;
}

export const MOST_STEPS = 400_000;
const DEEPEST = 400;

/** Runs one step of the program, or gives `otherwise` once the work or the depth is past its limit. */
export function step<Result>(frame: Frame, otherwise: Result, work: () => Result): Result {
  const { machine } = frame;
  if (++machine.steps > MOST_STEPS || machine.nesting > DEEPEST) {
    machine.cutShort = true;
    mayHaveMadeResources(frame);
    return otherwise;
  }
  machine.nesting++;
  const result = work();
  machine.nesting--;
  return result;
}
