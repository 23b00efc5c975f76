import type { Type } from "./types";

/** A type as CEL spells it: `list(string)`, `map(string, dyn)`, `optional(int)`. */
export function typeText(type: Type): string {
  const name = "name" in type ? type.name : type.kind;
  const parts = typeArguments(type);
  return parts.length > 0 ? `${name}(${parts.map(typeText).join(", ")})` : name;
}

const NONE: readonly Type[] = [];

/** What stands between a type's parentheses. */
export function typeArguments(type: Type): readonly Type[] {
  switch (type.kind) {
    case "list":
      return [type.element];
    case "map":
      return [type.key, type.value];
    case "optional":
      return [type.value];
    case "opaque":
      return type.parameters ?? NONE;
    case "type":
      return type.of ? [type.of] : NONE;
    default:
      return NONE;
  }
}
