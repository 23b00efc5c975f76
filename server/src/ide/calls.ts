import { type Call, type Expr, walk } from "../cel/ast";
import { qualifiedName } from "../cel/callee";
import type { Declaration } from "../cel/environment";
import { tokenize } from "../cel/lexer";
import { UNKNOWN } from "../cel/types";
import { typeName } from "../kro/model/type-words";
import type { Cel } from "./embedded";

/** One way to call a function or a macro. */
export interface Signature {
  /** Such as `string.split(`. */
  readonly opening: string;
  readonly parameters: readonly string[];
  /** Such as `): []string`. */
  readonly closing: string;
  readonly doc: string;
}

export const signatureText = ({ opening, parameters, closing }: Signature): string =>
  opening + parameters.join(", ") + closing;

export function signaturesOf(declaration: Declaration): Signature[] {
  const { name, doc } = declaration;
  if (declaration.kind === "macro") {
    return [{ opening: `${name}(`, parameters: declaration.parameters, closing: ")", doc }];
  }
  return declaration.overloads.map(({ receiver, parameters, result }) => ({
    opening: `${receiver ? `${typeName(receiver)}.` : ""}${name}(`,
    parameters: parameters.map((parameter) => `${parameter.name}: ${typeName(parameter.type)}`),
    closing: `): ${typeName(result)}`,
    doc,
  }));
}

/** What a call may mean, given its receiver. */
export function calleesOf({ scope: { environment }, checked }: Cel, call: Call): readonly Declaration[] {
  const qualified = qualifiedName(call);
  if (qualified && environment.has(qualified)) return environment.named(qualified);
  const candidates = call.target
    ? environment.methodsOf(checked.types.get(call.target) ?? UNKNOWN)
    : environment.globals();
  return candidates.filter(({ name }) => name === call.name.text);
}

/** The innermost call that is still open at the end of the text, and which argument is being written. */
export function openCall({ text, root }: Cel): { call: Call; argument: number } | undefined {
  const calls = new Map<number, Call>();
  walk(root, (node: Expr) => {
    if (node.kind === "call") calls.set(text.indexOf("(", node.name.end), node);
  });
  const open: { call: Call | undefined; argument: number }[] = [];
  for (const token of tokenize(text)) {
    const top = open.at(-1);
    if (token.kind !== "symbol") continue;
    if ("([{".includes(token.text)) open.push({ call: calls.get(token.start), argument: 0 });
    else if (")]}".includes(token.text)) open.pop();
    else if (token.text === "," && top) top.argument++;
  }
  const innermost = open.findLast(({ call }) => call);
  return innermost?.call && { call: innermost.call, argument: innermost.argument };
}
