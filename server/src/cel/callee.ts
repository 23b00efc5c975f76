import { type Call, ungroup } from "./ast";
import type { Environment, MacroDeclaration } from "./environment";

/** `json.marshal` for `json.marshal(x)`, whether or not `json` turns out to be a namespace. */
export function qualifiedName(call: Call): string | undefined {
  const target = call.target && ungroup(call.target);
  return target?.kind === "ident" ? `${target.name}.${call.name.text}` : undefined;
}

/** The macro of this full name that has the call's shape. */
export function macroFor(call: Call, name: string, environment: Environment): MacroDeclaration | undefined {
  const method = call.target !== undefined && name === call.name.text;
  for (const declaration of environment.named(name)) {
    if (declaration.kind !== "macro" || method !== (declaration.receivers !== undefined)) continue;
    if (declaration.parameters.length === call.args.length) return declaration;
  }
  return undefined;
}
