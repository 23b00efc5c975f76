import { breakingChange } from "./breaking-change";
import { immutableField } from "./immutable-field";

export const compatRules = [breakingChange, immutableField];
