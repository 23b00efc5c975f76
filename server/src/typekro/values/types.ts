import type ts from "typescript";
import type { Gvk } from "../../kube/gvk";
import type { Fix, Related } from "../../text/finding";
import type { Range } from "../../text/range";
import type { Shape } from "./shape";

// Values, conditions, resources and faults refer to each other, so their types share a file.

/** What an expression gives while TypeKro renders. */
export type Value =
  | Ref
  | ObjectValue
  | ListValue
  | Closure
  | CelValue
  | CompositionValue
  | (Provenance &
      (
        | { kind: "plain"; value: Primitive; literal?: ts.Node }
        /** If `opaque`, code that was not followed may have told a reference from a plain value. */
        | { kind: "unknown"; opaque?: boolean }
        /** A string with references in it. */
        | { kind: "text"; parts: readonly Value[] }
        | { kind: "either"; options: readonly Value[] }
        | { kind: "pattern"; source: string }
        | { kind: "resource"; resource: Resource }
        | { kind: "shape"; shape: Shape }
        | { kind: "module"; path: string }
        /** Something of JavaScript's, arktype's or TypeKro's, by its dotted name. */
        | { kind: "api"; owner: "global" | "arktype" | "typekro"; name: string }
      ));

export type Primitive = string | number | boolean | null | undefined;

/** Where a value came from, and what went wrong on the way. */
interface Provenance {
  readonly faults?: readonly Fault[];
  /** The references, CEL and unknowns that it was computed from, and no longer holds. */
  readonly from?: readonly Value[];
  /** It was read back through a resource, which answers with what the author wrote. */
  readonly via?: Ref;
  /** It is a field of a nested composition's status, whose CEL TypeKro puts in its place. */
  readonly status?: { readonly entry: Entry; readonly run: Run };
  /** It is the answer to whether this reference is truthy or, if `strict`, defined. */
  readonly tests?: { readonly ref: Ref; readonly strict: boolean };
}

/** TypeKro's proxy for a field of the spec, or of `resource`. */
export interface Ref extends Provenance {
  readonly kind: "ref";
  readonly resource?: Resource;
  readonly path: readonly string[];
  readonly shape: Shape;
  /** It, or something on the way to it, may be absent. */
  readonly optional: boolean;
  /** `??` or `||` gave it a fallback. */
  readonly defaulted?: boolean;
  /** The first fallback, with the whole expression that gave it. */
  readonly fallback?: Entry;
  /** The constant that it took the place of in a spread, and that an instance without it was meant to keep. */
  readonly replaced?: Entry;
  /** Where it was read, and then each name that it was bound to. */
  readonly trail: readonly ts.Node[];
}

export interface Entry {
  readonly value: Value;
  /** The expression that gave the value. */
  readonly node: ts.Node;
  readonly key?: ts.Node;
}

export type Member = [key: string, entry: Entry];

/** Shared by every copy of an object or list, because those are mutable. */
export interface Identity {
  /** It may hold more than is known. */
  open: boolean;
  /** A write under any other condition happens only for some instances. */
  readonly createdUnder: Conditions;
  /** A factory built it around its arguments. */
  byFactory?: boolean;
  /** Where a member that it lacks is looked for. */
  prototype?: ObjectValue | undefined;
  accessors?: Map<string, { readonly get?: Closure; readonly set?: Closure }>;
  /** The object is a class, and its entries are the static members. */
  class?: ClassParts;
  /** The list stands for one of these, and has its methods. */
  collection?: "Map" | "Set" | "Hash" | "URL";
}

export interface ClassParts {
  readonly node: ts.ClassLikeDeclaration;
  readonly scope: Scope;
  readonly parent: Value | undefined;
  readonly prototype: ObjectValue;
}

export type ObjectValue = Provenance & { kind: "object"; entries: Map<string, Entry>; identity: Identity };

export type ListValue = Provenance & { kind: "list"; items: Entry[]; identity: Identity };

export interface Closure extends Provenance {
  readonly kind: "function";
  readonly node: ts.FunctionLikeDeclaration;
  readonly scope: Scope;
  /** Its `this` and its first arguments, once those are bound. */
  readonly self?: Value;
  readonly bound?: readonly Entry[];
}

/** `parts` are joined as CEL text or, in a `template`, as a string with `${…}` in it. */
export type CelValue = Provenance & {
  kind: "cel";
  parts: readonly Value[];
  template: boolean;
  node?: ts.Node;
  /** It turns into its `${…}` when it is put in a string. */
  printable?: boolean;
};

export interface CompositionValue extends Provenance {
  readonly kind: "composition";
  readonly node: ts.CallExpression;
  readonly definition: Value;
  readonly build: Value;
  /** The second function of `toResourceGraph`. */
  readonly buildStatus?: Value;
  readonly options: Value;
}

export interface Variable {
  value: Value | (() => Value);
  readonly createdUnder: Conditions;
}

export interface Scope {
  readonly variables: Map<string, Variable>;
  readonly parent?: Scope;
}

/** A test or a loop that the current code runs under. */
export interface Condition {
  readonly form: "if" | "ternary" | "and" | "or" | "switch" | "exit" | "each" | "count";
  readonly test: ts.Node;
  readonly value: Value;
  /** Whether this is the branch for a test that holds. */
  readonly holds: boolean;
  /** Whether the branch runs while TypeKro renders. */
  readonly taken: boolean | undefined;
  /**
   * `constant` is the same for every instance. `presence` asks whether an optional field is set, `flag` reads a
   * boolean, and `computed` is any other test of a reference.
   */
  readonly category: "unknown" | "opaque" | "constant" | "presence" | "flag" | "computed" | "loop";
  /** The run in whose own text it is written. */
  readonly writtenIn: Run | undefined;
  readonly iterator?: string;
}

/** Outermost first. */
export type Conditions = readonly Condition[];

export type Additions = Readonly<Record<string, string | number | readonly string[]>>;

/** A resource that a factory made. */
export interface Resource {
  readonly id: string | undefined;
  readonly node: ts.CallExpression;
  readonly gvk: Gvk | undefined;
  readonly role: "owned" | "external" | "hoisted";
  /** The fields whose place in the manifest is known. */
  readonly manifest: ObjectValue;
  /** Whether the manifest is all that the factory writes. */
  readonly complete: boolean;
  /** What else the factory writes, by dotted path, if all of that is known. */
  readonly additions: Additions | undefined;
  /** Where its id is given. */
  readonly idNode: ts.Node | undefined;
  /** It was given no id, and its name is not one that TypeKro can make an id from. */
  readonly lacksId: boolean;
  /** The factory's other arguments. */
  readonly unplaced: Entry[];
  readonly conditions: Conditions;
  readonly run: Run | undefined;
  /** What is wrong with the conditions and loops around it. */
  readonly faults: readonly Fault[];
  readonly includeWhen: Entry[];
  readonly readyWhen: Entry[];
  readonly dependsOn: Entry[];
  /** Code that is not followed was given it, and may have set a condition. */
  escaped?: boolean;
}

/** One call of a composition's function: the outermost, or a nested one. */
export interface Run {
  readonly composition: CompositionValue;
  /** The name of the spec parameter, unless that is destructured. */
  readonly specName: string | undefined;
  readonly outer?: { readonly run: Run; readonly call: ts.CallExpression; readonly inComposition: boolean };
  readonly rendering: Rendering;
}

/** What a composition and those nested in it produce. */
export interface Rendering {
  readonly spec: Shape;
  readonly resources: Resource[];
  /** Those that count wherever their result goes. */
  readonly faults: Fault[];
  /** The variables that hold resources, which CEL in the status may use for ids. */
  readonly aliases: Map<string, Resource | undefined>;
  readonly nested: { readonly composition: CompositionValue; readonly argument: Value }[];
  /** The calls that some instance could get to. */
  readonly reached: Set<ts.Node>;
  /** The paths in the spec that were tested or given a fallback. A test that was not understood gives the empty one. */
  readonly tested: (readonly string[])[];
  /** Code that was not followed may have made more resources. */
  open: boolean;
}

export type FaultKind =
  | "unlowered-condition"
  | "unlowered-loop"
  | "invalid-iterator"
  | "empty-branch"
  | "javascript-in-cel"
  | "optional-flag"
  | "unguarded-field"
  | "frozen-choice"
  | "frozen-value"
  | "computed-key"
  | "spread-map"
  | "lost-check"
  | "not-followed"
  | "skipped-factory"
  | "nested-field"
  | "namespace-use"
  | "namespace-in-status"
  | "dropped-field"
  | "inline-secret"
  | "unsupported-type"
  | "foreign-resource"
  | "unknown-name"
  | "unknown-spec-field"
  | "unescaped-variable";

/** An operation that went wrong. It travels with its result, and is reported only if that reaches the RGD. */
export interface Fault {
  readonly kind: FaultKind;
  readonly node: ts.Node;
  /** Narrows `node` to a token inside a string. */
  readonly range?: Range | undefined;
  /** What the RGD will really contain, and why. */
  readonly effect: string;
  readonly refs: readonly Ref[];
  /** Rendering throws, or TypeKro's own check rejects it, so it is more than a gap in one version's lowering. */
  readonly rejected?: boolean;
  readonly fixes?: () => Fix[];
  readonly related?: readonly Related[];
  /** It is an expression in the composition's own text, which TypeKro turns into CEL if it is part of the status. */
  readonly loweredInStatus?: boolean;
  /** TypeKro turns it into CEL in templates too. */
  readonly loweredInTemplates?: boolean;
  /** It is known only of a composition that is rendered by itself, and not nested in another. */
  readonly onlyAlone?: boolean;
  /** It only chose whether a variable holds a resource. In the status, kro leaves out what reads a skipped one. */
  readonly choosesResource?: boolean;
}
