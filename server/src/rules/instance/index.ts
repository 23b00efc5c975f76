import { brokenRule } from "./broken-rule";
import { invalidValue } from "./invalid-value";
import { missingField } from "./missing-field";
import { unknownField } from "./unknown-field";

export const instanceRules = [brokenRule, invalidValue, missingField, unknownField];
