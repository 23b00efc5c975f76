import { invalidIdentity } from "./invalid-identity";
import { unknownField } from "./unknown-field";
import { wrongScope } from "./wrong-scope";
import { wrongType } from "./wrong-type";

export const templateRules = [invalidIdentity, unknownField, wrongScope, wrongType];
