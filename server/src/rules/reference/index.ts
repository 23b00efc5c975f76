import { outOfScope } from "./out-of-scope";
import { shellVariable } from "./shell-variable";
import { unknownField } from "./unknown-field";
import { unknownResource } from "./unknown-resource";

export const referenceRules = [outOfScope, shellVariable, unknownField, unknownResource];
