import { type Call, type Ident, ungroup } from "./ast";
import { macroFor, qualifiedName } from "./callee";
import type { CheckContext } from "./check-context";
import { checkMacro } from "./check-macro";
import type { MacroDeclaration } from "./environment";
import type { Type } from "./types";

export function checkCall(node: Call, context: CheckContext): Type {
  const { environment } = context;
  const qualified = namespacedName(node, context);
  const name = context.rooted(qualified ?? node.name.text);
  const receiver = qualified ? undefined : node.target;
  if (environment.has(name)) context.calls.set(node, name);
  const macro = macroFor(node, name, environment);
  if (macro) return checkMacro(node, macro, context);
  if (environment.has(name) && environment.overloads(name).length > 0) {
    // Arguments come first, as in cel-go, because the order decides what is inferred.
    for (const argument of node.args) context.check(argument);
    if (!receiver) return context.apply(node, name, node.args);
    context.check(receiver);
    return context.apply(node, name, [receiver, ...node.args], true);
  }
  if (receiver) context.check(receiver);
  checkArgumentsOfUnknown(node, context);
  const shapes = environment.named(name).filter((declaration) => declaration.kind === "macro");
  if (shapes.length > 0) return context.invalid(node, `Write this as ${shapes.map(usage).join(" or ")}.`, node.name);
  return context.report({ code: "unknown-function", node, name, receiver: receiver && context.settled(receiver) });
}

/** A target is a namespace if it makes a known name, or if it is no variable and the call can be no method. */
function namespacedName(node: Call, context: CheckContext): string | undefined {
  const { environment } = context;
  const qualified = qualifiedName(node);
  if (!qualified || environment.has(context.rooted(qualified))) return qualified;
  const root = qualified.slice(0, qualified.lastIndexOf("."));
  if (context.isDeclared(root)) return undefined;
  const couldBeMethod = environment.named(node.name.text).some((declaration) => {
    if (declaration.kind === "macro") return declaration.receivers !== undefined;
    return declaration.overloads.some(({ receiver, parameters }) => receiver && parameters.length === node.args.length);
  });
  return couldBeMethod && !environment.namespaces().includes(root) ? undefined : qualified;
}

/** In `list.some(x, x > 1)` the mistake is `some`, so `x` is taken for the variable that it was meant to be. */
function checkArgumentsOfUnknown(node: Call, context: CheckContext): void {
  const candidates = context.calls.has(node) ? node.args : node.args.slice(0, -1);
  const variables = candidates
    .slice(0, 2)
    .map(ungroup)
    .filter((argument): argument is Ident => argument.kind === "ident" && !context.isDeclared(argument.name));
  const checkRest = () => {
    for (const argument of node.args) if (!context.types.has(ungroup(argument))) context.check(argument);
  };
  const last = variables.at(-1);
  if (last) context.scoped(variables, [], { start: last.end, end: node.end }, checkRest);
  else checkRest();
}

function usage({ name, receivers, parameters }: MacroDeclaration): string {
  return `\`${receivers ? `${receivers[0]}.` : ""}${name}(${parameters.join(", ")})\``;
}
