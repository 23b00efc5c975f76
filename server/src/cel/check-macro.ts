import { type Call, type Expr, type Ident, type MapLiteral, ungroup } from "./ast";
import type { CheckContext } from "./check-context";
import type { MacroDeclaration } from "./environment";
import type { Overload } from "./types";
import { BOOL, DYN, INT, listOf, mapOf, ORDERED_TYPES, optionalOf, STRING, type Type, UNKNOWN } from "./types";

/** Gives a macro the type that its expansion would have in cel-go. */
export function checkMacro(node: Call, macro: MacroDeclaration, context: CheckContext): Type {
  const last = node.args.at(-1) ?? node;
  if (macro.form === "has") return checkHas(last, context);
  if (macro.form === "record") return checkRecord(node, last, macro, context);
  const variables = declaredVariables(node, macro, context);
  if (!variables) return checkQuietly(node, macro, context);
  const source = (macro.form === "bind" ? node.args[1] : node.target) ?? node;
  const scope = { start: (macro.form === "bind" ? source : (variables.at(-1) ?? source)).end, end: node.end };
  const within = (types: readonly Type[], body: () => Type) => context.scoped(variables, types, scope, body);
  if (macro.form === "bind") return within([context.check(source)], () => context.check(last));
  if (macro.form === "optMap" || macro.form === "optFlatMap") {
    const value = context.solver.fresh();
    const fits = context.expect(source, optionalOf(value));
    const result = within(fits ? [value] : [], () => checkOptionalBody(macro, last, context));
    return fits ? result : UNKNOWN;
  }
  const types = variableTypes(source, macro, context);
  return within(types ?? [], () => {
    const test = node.args.length - macro.variables === 2 ? node.args.at(-2) : undefined;
    const testFits = !test || context.expect(test, BOOL);
    const result = checkLoopBody(macro, source, types?.[0] ?? UNKNOWN, last, context);
    return types && testFits ? result : UNKNOWN;
  });
}

function checkHas(argument: Expr, context: CheckContext): Type {
  context.check(argument);
  const field = ungroup(argument);
  if (field.kind === "missing" || (field.kind === "select" && !field.optional)) return BOOL;
  let advice = "such as `has(a.b)`.";
  if (field.kind === "index") advice += ' To test for a key, write `"key" in a`.';
  if (field.kind === "select") advice += " Its last step cannot be `.?`.";
  return context.invalid(argument, `\`has\` takes the selection of a field, ${advice}`);
}

function declaredVariables(node: Call, macro: MacroDeclaration, context: CheckContext): Ident[] | undefined {
  const variables: Ident[] = [];
  for (const argument of node.args.slice(0, macro.variables).map(ungroup)) {
    if (argument.kind === "missing") return undefined;
    const fault = argument.kind === "ident" ? nameFault(argument, variables, macro) : "must be a simple name";
    if (fault) context.invalid(argument, `This declares a variable of \`${macro.name}\`, and ${fault}.`);
    if (fault || argument.kind !== "ident") return undefined;
    variables.push(argument);
  }
  return variables;
}

function nameFault({ name }: Ident, earlier: readonly Ident[], macro: MacroDeclaration): string | undefined {
  if (earlier.some((other) => other.name === name)) return "must differ from the other one";
  const loops = macro.receivers?.includes("list");
  return loops && name === "__result__" ? "cannot be `__result__`, which CEL keeps for itself" : undefined;
}

/** With no sound variables, whatever seems wrong in the arguments may only follow from that. */
function checkQuietly(node: Call, macro: MacroDeclaration, context: CheckContext): Type {
  if (macro.receivers && node.target) context.check(node.target);
  const reported = context.errors.length;
  for (const argument of node.args) context.check(argument);
  context.errors.length = reported;
  return UNKNOWN;
}

function variableTypes(source: Expr, macro: MacroDeclaration, context: CheckContext): Type[] | undefined {
  context.check(source);
  const type = context.typeOf(source);
  const takesMaps = macro.receivers?.includes("map");
  if (type.kind === "list") return macro.variables === 2 ? [INT, type.element] : [type.element];
  if (type.kind === "map" && takesMaps) return [type.key, type.value];
  if (type.kind === "unknown") return [UNKNOWN, UNKNOWN];
  if ((type.kind === "dyn" || type.kind === "parameter") && context.solver.unify([DYN], [type])) return [DYN, DYN];
  context.wrongType(source, takesMaps ? [listOf(DYN), mapOf(DYN, DYN)] : [listOf(DYN)]);
  return undefined;
}

const ELEMENT: Type = { kind: "parameter", name: "T" };
const SORT_BY = ORDERED_TYPES.map(
  (type): Overload => ({ receiver: listOf(ELEMENT), parameters: [{ name: "key", type }], result: listOf(ELEMENT) }),
);

function checkLoopBody(macro: MacroDeclaration, source: Expr, first: Type, body: Expr, context: CheckContext): Type {
  const { solver } = context;
  switch (macro.form) {
    case "map":
      return solver.resolve(listOf(context.check(body)));
    case "filter":
      return context.expect(body, BOOL) ? listOf(first) : UNKNOWN;
    case "transformMap":
      return solver.resolve(mapOf(first, context.check(body)));
    case "transformMapEntry": {
      const entries = mapOf(solver.fresh(), solver.fresh());
      return context.expect(body, entries) ? solver.resolve(entries) : UNKNOWN;
    }
    case "sortBy": {
      const key = context.check(body);
      return solver.apply(SORT_BY, [context.typeOf(source), key]) ?? context.wrongType(body, ORDERED_TYPES);
    }
    default:
      return context.expect(body, BOOL) ? BOOL : UNKNOWN;
  }
}

function checkOptionalBody(macro: MacroDeclaration, body: Expr, context: CheckContext): Type {
  const { solver, environment } = context;
  const type = context.check(body);
  if (macro.form === "optMap") return solver.resolve(optionalOf(type));
  const none = optionalOf(solver.fresh());
  return solver.apply(environment.overloads("?:"), [BOOL, type, none]) ?? context.wrongType(body, [none]);
}

function checkRecord(node: Call, argument: Expr, macro: MacroDeclaration, context: CheckContext): Type {
  const record = ungroup(argument);
  const receiver = node.target ?? node;
  context.check(receiver);
  if (record.kind !== "map") {
    context.check(argument);
    return record.kind === "missing" ? UNKNOWN : context.invalid(argument, `\`${macro.name}\` takes a map literal.`);
  }
  checkRecordKeys(record, macro, context);
  const values = record.entries.map(({ value }) => ({ value, type: context.check(value) }));
  // Values of mixed types make a map of dyn, which is let through.
  const common = values.reduce((type, next) => context.solver.join(type, next.type), values[0]?.type ?? STRING);
  if (!context.solver.unify([common], [STRING])) for (const { value } of values) context.wrongType(value, [STRING]);
  context.types.set(record, mapOf(STRING, STRING)).set(argument, mapOf(STRING, STRING));
  return context.apply(node, node.name.text, [receiver, argument], true);
}

function checkRecordKeys(record: MapLiteral, { name, keys }: MacroDeclaration, context: CheckContext): void {
  const { required = [], optional = [] } = keys ?? {};
  const allowed = [...required, ...optional];
  const listed = allowed.map((key) => `\`${key}\``).join(", ");
  const seen = new Set<string>();
  const written = record.entries.map(({ key }) => ungroup(key));
  const bad = written.find(
    (key) => key.kind !== "ident" || !allowed.includes(key.name) || seen.has(key.name) || !seen.add(key.name),
  );
  const absent = required.filter((key) => !seen.has(key)).map((key) => `\`${key}\``);
  if (!bad) {
    if (absent.length > 0) context.invalid(record, `\`${name}\` needs ${absent.join(" and ")}.`);
  } else if (bad.kind === "ident") {
    context.invalid(
      bad,
      seen.has(bad.name) ? `\`${bad.name}\` is given twice.` : `\`${name}\` takes only the keys ${listed}.`,
    );
  } else if (bad.kind !== "missing")
    context.invalid(bad, `The keys of \`${name}\` are written without quotes: ${listed}.`);
}
