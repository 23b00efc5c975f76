import ts from "typescript";
import { evaluate, propertyKey } from "./expressions";
import type { Frame } from "./frame";
import { written } from "./guards";
import { entriesOf, indexed, setMember } from "./members";
import { variableValue } from "./modules";
import { withFallback } from "./operators";
import { bare, descendants } from "./syntax";
import { either, inheriting, listOf, objectOf, plain, stringOf, UNKNOWN, type Value } from "./values";

const LONGEST_TRAIL = 8;

/** Declares the names of a variable, a parameter or a pattern. */
export function bind(name: ts.BindingName, value: Value, frame: Frame): void {
  if (ts.isIdentifier(name)) {
    const traced = value.kind === "ref" && value.trail.length < LONGEST_TRAIL;
    const held = traced ? { ...value, trail: [...value.trail, name] } : value;
    frame.scope.variables.set(name.text, { value: held, born: frame.guards });
    noteAlias(name.text, value, frame);
    return;
  }
  const taken = new Set<string | undefined>();
  for (const [index, element] of name.elements.entries()) {
    if (ts.isOmittedExpression(element)) continue;
    const key = ts.isArrayBindingPattern(name)
      ? plain(index)
      : propertyKey(element.propertyName ?? element.name, frame);
    const part = element.dotDotDotToken
      ? rest(value, taken, index, element, frame)
      : indexed(value, key, element, frame);
    taken.add(stringOf(key));
    bind(element.name, withDefault(part, element.initializer, frame), frame);
  }
}

function noteAlias(name: string, value: Value, { run }: Frame): void {
  const held = value.kind === "either" ? value.options : [value];
  for (const each of held) {
    if (each.kind === "resource") run?.rendering.aliases.set(name, each.resource);
    else if (each.kind === "object" && each.entries.has("status")) run?.rendering.aliases.set(name, undefined);
  }
}

function rest(value: Value, taken: ReadonlySet<unknown>, index: number, node: ts.BindingElement, frame: Frame): Value {
  if (value.kind === "list") return listOf(value.items.slice(index), frame.guards, value.identity.open);
  if (ts.isArrayBindingPattern(node.parent)) return UNKNOWN;
  const { entries, open } = entriesOf(value, node, frame);
  const kept = entries.filter(([key]) => !taken.has(key));
  return objectOf(kept, frame.guards, open);
}

export function withDefault(value: Value, initializer: ts.Expression | undefined, frame: Frame): Value {
  if (!initializer) return value;
  if (value.kind === "either") return either(value.options.map((each) => withDefault(each, initializer, frame)));
  if (value.kind === "ref") return withFallback(value, evaluate(initializer, frame), initializer.parent, frame);
  return value.kind === "plain" && value.value === undefined ? inheriting(evaluate(initializer, frame), value) : value;
}

export function assign(target: ts.Node, value: Value, source: ts.Node, frame: Frame): void {
  const node = bare(target);
  if (ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)) {
    const keyNode = ts.isPropertyAccessExpression(node) ? node.name : node.argumentExpression;
    const key = ts.isPropertyAccessExpression(node) ? plain(node.name.text) : evaluate(keyNode, frame);
    setMember(evaluate(node.expression, frame), key, { value, node: source, key: keyNode }, frame);
    return;
  }
  // The names of a destructuring assignment are not followed.
  for (const name of descendants(node).filter(ts.isIdentifier)) {
    const variable = frame.scope.find(name.text);
    const before = variableValue(frame.scope, name.text) ?? UNKNOWN;
    if (variable) variable.value = written(before, name === node ? value : UNKNOWN, variable.born, frame, "value");
    noteAlias(name.text, value, frame);
  }
}
