import { brokenRule } from "./broken-rule";
import { invalidValue } from "./invalid-value";
import { missingField } from "./missing-field";
import { unknownField } from "./unknown-field";
import { unknownKind } from "./unknown-kind";
import { wrongInstanceKind } from "./wrong-kind";

export const instanceRules = [brokenRule, invalidValue, missingField, unknownField, unknownKind, wrongInstanceKind];
