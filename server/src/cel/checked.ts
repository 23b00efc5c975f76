import type { Range } from "../text/range";
import type { Binary, Call, Conditional, Expr, Ident, Index, Select, Unary } from "./ast";
import type { Type } from "./types";

/** What the checker learned of one expression. */
export interface Checked {
  readonly type: Type;
  /** The type of every node that is a value, and of every macro variable where it is declared. */
  readonly types: ReadonlyMap<Expr, Type>;
  /** Root names that no macro binds, resolved or not, in source order. A function's namespace is not one. */
  readonly free: readonly Ident[];
  /** Each use of a macro variable, to its declaration. */
  readonly bindings: ReadonlyMap<Ident, Ident>;
  /** Each macro variable, with the stretch of text in which it can be named. */
  readonly locals: readonly { readonly declaration: Ident; readonly scope: Range }[];
  /** The function or macro that each call resolved to, by its full name: `json.marshal`, `size`, `map`. */
  readonly calls: ReadonlyMap<Call, string>;
  readonly errors: readonly CheckError[];
}

/** Errors are data, so that the caller can word them in its users' terms and offer fixes. */
export type CheckError =
  | { readonly code: "unknown-name"; readonly node: Ident }
  /** `on` is the operand's type, without its optional: a struct that lacks the field, or a type with no fields. */
  | { readonly code: "unknown-field"; readonly node: Select; readonly on: Type }
  /** No function or macro of this name exists in the environment. `name` includes any namespace. */
  | { readonly code: "unknown-function"; readonly node: Call; readonly name: string; readonly receiver?: Type }
  /** `operands` are the receiver, if there is one, and then the arguments. `name` is the function or the operator. */
  | {
      readonly code: "no-overload";
      readonly node: Call | Binary | Unary | Index | Conditional;
      readonly name: string;
      readonly operands: readonly { readonly node: Expr; readonly type: Type }[];
    }
  /** A place that needs one type got another: a test that is no bool, or a macro over something that is no list. */
  | { readonly code: "wrong-type"; readonly node: Expr; readonly expected: readonly Type[]; readonly actual: Type }
  /** A malformed macro, or a constant argument (a format string, a pattern) that is refused when compiled. */
  | { readonly code: "invalid-call"; readonly node: Expr; readonly range: Range; readonly message: string };
