import ts from "typescript";
import { withFallback } from "../lowering/control-flow/logical";
import { noteAlias } from "../lowering/library/runs";
import { frozen } from "../lowering/placeholders/frozen";
import { entriesOf, indexed } from "../lowering/placeholders/members";
import { either, inheriting } from "../values/derived";
import type { Frame } from "../values/frame";
import type { Value } from "../values/types";
import { isPlain, listOf, OPAQUE, objectOf, plain, stringOf, UNKNOWN } from "../values/values";
import { evaluate, propertyKey } from "./expressions";

const LONGEST_TRAIL = 8;

/** Declares the names of a variable, a parameter or a pattern. */
export function bind(name: ts.BindingName, value: Value, frame: Frame): void {
  if (ts.isIdentifier(name)) {
    const traced = value.kind === "ref" && value.trail.length < LONGEST_TRAIL;
    const held = traced ? { ...value, trail: [...value.trail, name] } : value;
    frame.scope.variables.set(name.text, { value: held, createdUnder: frame.conditions });
    noteAlias(name.text, value, frame);
    return;
  }
  if (ts.isArrayBindingPattern(name) && value.kind === "ref" && !value.resource && value.shape.kind === "list") {
    const effect =
      "A pattern takes the one placeholder item of the list, so the RGD holds the whole list or nothing. Read an item by its index.";
    bind(name, frozen(OPAQUE, [value], name, frame, effect, { fixes: undefined }), frame);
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

function rest(value: Value, taken: ReadonlySet<unknown>, index: number, node: ts.BindingElement, frame: Frame): Value {
  if (value.kind === "list") return listOf(value.items.slice(index), frame.conditions, value.identity.open);
  if (ts.isArrayBindingPattern(node.parent)) return inheriting(UNKNOWN, value);
  const { entries, open } = entriesOf(value, node, frame);
  const kept = entries.filter(([key]) => !taken.has(key));
  return objectOf(kept, frame.conditions, open);
}

export function withDefault(value: Value, initializer: ts.Expression | undefined, frame: Frame): Value {
  if (!initializer) return value;
  if (value.kind === "either") return either(value.options.map((each) => withDefault(each, initializer, frame)));
  if (value.kind === "ref") return withFallback(value, evaluate(initializer, frame), initializer.parent, frame);
  return isPlain(value, undefined) ? inheriting(evaluate(initializer, frame), value) : value;
}
