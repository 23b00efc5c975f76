import type { Range } from "../text/range";
import type { Call, Expr } from "./ast";
import { TypeSolver } from "./type-solver";
import type { Overload, Type } from "./types";

export interface FunctionDeclaration {
  readonly kind: "function";
  /** With its namespace, as in `json.marshal`. Several declarations may share a name. */
  readonly name: string;
  readonly doc: string;
  readonly overloads: readonly Overload[];
}

/** How a macro is typed and run. A `record` passes a map literal with bare keys to the method of the same name. */
export type MacroForm =
  | "has"
  | "all"
  | "exists"
  | "existsOne"
  | "filter"
  | "map"
  | "transformMap"
  | "transformMapEntry"
  | "sortBy"
  | "optMap"
  | "optFlatMap"
  | "bind"
  | "record";

/** One shape of a macro. Shapes with other numbers of parameters are declarations of their own. */
export interface MacroDeclaration {
  readonly kind: "macro";
  /** With its namespace, as in `cel.bind`. */
  readonly name: string;
  readonly doc: string;
  readonly form: MacroForm;
  /** The kinds of type that it is a method of. Absent for a global or namespaced macro. */
  readonly receivers?: readonly Type["kind"][];
  readonly parameters: readonly string[];
  /** How many of the first parameters declare variables. */
  readonly variables: number;
  /** Of a `record`. */
  readonly keys?: { readonly required: readonly string[]; readonly optional: readonly string[] };
}

export type Declaration = FunctionDeclaration | MacroDeclaration;

/** Finds what is wrong with the constant arguments of a call whose types are right. */
export type Validator = (
  call: Call,
  typeOf: (node: Expr) => Type,
) => { readonly node: Expr; readonly range?: Range; readonly message: string } | undefined;

/**
 * `mixedNumbers`: `1 < 2.0` is allowed. `uniformLiterals`: `[1, "a"]` is refused. `leadingDot`: `.a` names the
 * variable `a`.
 */
export type Feature = "mixedNumbers" | "uniformLiterals" | "leadingDot";

export interface Library {
  readonly declarations?: readonly Declaration[];
  /** By symbol. Indexing is `[]` and `[?]`, and the conditional is `?:`. */
  readonly operators?: Readonly<Record<string, readonly Overload[]>>;
  /** By function name. */
  readonly validators?: Readonly<Record<string, Validator>>;
  /** Types that an expression may name, as in `type(x) == string`. */
  readonly typeNames?: Readonly<Record<string, Type>>;
  readonly features?: readonly Feature[];
}

export interface Environment {
  /** Whether a function or macro has this full name. */
  has(name: string): boolean;
  /** Every function and macro of this full name. */
  named(name: string): readonly Declaration[];
  /** What is called with neither a receiver nor a namespace. Here and below, only the overloads that apply are kept. */
  globals(): readonly Declaration[];
  namespaces(): readonly string[];
  inNamespace(namespace: string): readonly Declaration[];
  methodsOf(receiver: Type): readonly Declaration[];
  /** Of a function or an operator, in the order in which they are tried. */
  overloads(name: string): readonly Overload[];
  readonly validators: ReadonlyMap<string, Validator>;
  readonly typeNames: ReadonlyMap<string, Type>;
  /** The last word of each, such as `Duration`, by which nearly every path is quickly seen to name no type. */
  readonly typeEndings: ReadonlySet<string>;
  readonly features: ReadonlySet<Feature>;
}

const namespaceOf = (name: string) => name.slice(0, Math.max(0, name.lastIndexOf(".")));

export function createEnvironment(libraries: readonly Library[]): Environment {
  const declarations = libraries.flatMap((library) => library.declarations ?? []);
  const byName = new Map<string, Declaration[]>();
  const overloads = new Map<string, Overload[]>();
  for (const declaration of declarations) {
    append(byName, declaration.name, [declaration]);
    if (declaration.kind === "function") append(overloads, declaration.name, declaration.overloads);
  }
  for (const { operators = {} } of libraries) {
    for (const [symbol, added] of Object.entries(operators)) append(overloads, symbol, added);
  }
  const inNamespace = (namespace: string) =>
    narrowed(
      declarations.filter(({ name }) => namespaceOf(name) === namespace),
      (macro) => !macro.receivers,
      (overload) => !overload.receiver,
    );
  const typeNames = new Map(libraries.flatMap((library) => Object.entries(library.typeNames ?? {})));
  const namespaces = [...new Set(declarations.map(({ name }) => namespaceOf(name)))].filter(Boolean);
  return {
    has: (name) => byName.has(name),
    named: (name) => byName.get(name) ?? [],
    globals: () => inNamespace(""),
    namespaces: () => namespaces,
    inNamespace,
    methodsOf: (type) => methodsOf(declarations, type),
    overloads: (name) => overloads.get(name) ?? [],
    validators: new Map(libraries.flatMap((library) => Object.entries(library.validators ?? {}))),
    typeNames,
    typeEndings: new Set([...typeNames.keys()].map((name) => name.slice(name.lastIndexOf(".") + 1))),
    features: new Set(libraries.flatMap((library) => library.features ?? [])),
  };
}

function append<T>(map: Map<string, T[]>, key: string, items: readonly T[]): void {
  map.set(key, [...(map.get(key) ?? []), ...items]);
}

function methodsOf(declarations: readonly Declaration[], type: Type): Declaration[] {
  const open = type.kind === "dyn" || type.kind === "unknown";
  return narrowed(
    declarations,
    ({ receivers }) => receivers !== undefined && (open || receivers.includes(type.kind)),
    ({ receiver }) => receiver !== undefined && new TypeSolver().unify([type], [receiver]),
  );
}

function narrowed(
  declarations: readonly Declaration[],
  keepMacro: (macro: MacroDeclaration) => boolean,
  keepOverload: (overload: Overload) => boolean,
): Declaration[] {
  return declarations.flatMap((declaration): Declaration[] => {
    if (declaration.kind === "macro") return keepMacro(declaration) ? [declaration] : [];
    const overloads = declaration.overloads.filter(keepOverload);
    return overloads.length > 0 ? [{ ...declaration, overloads }] : [];
  });
}
