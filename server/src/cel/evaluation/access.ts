import { fail } from "./failure";
import { Boxed, isBool, isDouble, isList, isMap, isString, typeName, type Value, wholeNumber } from "./values";

/** A field, entry or element, or nothing if it is absent. To cel-go a scalar is something that lacks every field. */
export function lookUp(container: Value, key: Value): Value | undefined {
  const index = wholeNumber(key);
  const usable = index !== undefined || (!isList(container) && (isString(key) || isBool(key) || isDouble(key)));
  if (!usable) fail(`A value of type ${typeName(container)} cannot be indexed by one of type ${typeName(key)}.`);
  if (isList(container)) return container[Number(index)];
  if (isMap(container)) return container.get(key);
  return container instanceof Boxed && isString(key) ? container.field?.(key) : undefined;
}
