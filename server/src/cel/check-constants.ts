import { children, type Expr } from "./ast";
import type { CheckContext } from "./check-context";
import { mentions, sameType } from "./type-solver";

/** What cel-go refuses once the types are settled: bad constant arguments and, if so configured, mixed literals. */
export function validateConstants(root: Expr, context: CheckContext): void {
  const { environment } = context;
  for (const [call, name] of context.calls) {
    const validator = environment.validators.get(name);
    if (!validator || context.settled(call).kind === "unknown") continue;
    const fault = validator(call, (node) => context.settled(node));
    if (fault) context.invalid(fault.node, fault.message, fault.range);
  }
  if (environment.features.has("uniformLiterals")) requireUniformLiterals(root, context);
}

function requireUniformLiterals(node: Expr, context: CheckContext): void {
  if (node.kind === "call" && node.name.text === "format") return;
  if (node.kind === "list") requireOneType(node.elements, context);
  if (node.kind === "map") {
    requireOneType(
      node.entries.map(({ key }) => ({ value: key, optional: false })),
      context,
    );
    requireOneType(node.entries, context);
  }
  for (const child of children(node)) requireUniformLiterals(child, context);
}

function requireOneType(items: readonly { value: Expr; optional: boolean }[], context: CheckContext): void {
  const [first, ...rest] = items
    .map(({ value, optional }) => {
      const type = context.settled(value);
      return { value, type: optional && type.kind === "optional" ? type.value : type };
    })
    .filter(({ type }) => !mentions(type, "unknown"));
  const other = first && rest.find(({ type }) => !sameType(type, first.type));
  if (other) context.wrongType(other.value, [first.type]);
}
