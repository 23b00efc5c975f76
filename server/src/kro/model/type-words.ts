import { typeText } from "../../cel/type-text";
import type { Type } from "../../cel/types";
import { code } from "../../text/words";

const SIMPLE: Partial<Record<Type["kind"], string>> = {
  int: "integer",
  bool: "boolean",
  double: "float",
  unknown: "dyn",
};

/** A type as SimpleSchema writes it, which is how authors know it: `[]integer`, not `list(int)`. */
export function typeName(type: Type): string {
  switch (type.kind) {
    case "list":
      return `[]${typeName(type.element)}`;
    case "map":
      return `map[${typeName(type.key)}]${typeName(type.value)}`;
    case "optional":
      return `optional ${typeName(type.value)}`;
    case "struct":
      return "object";
    default:
      return SIMPLE[type.kind] ?? typeText(type);
  }
}

export const describeType = (type: Type): string => code(typeName(type));
