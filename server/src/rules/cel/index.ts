import { expressionInCrd } from "./expression-in-crd";
import { invalidCall } from "./invalid-call";
import { misplacedOmit } from "./misplaced-omit";
import { nonStringPart } from "./non-string-part";
import { operandType } from "./operand-type";
import { resultType } from "./result-type";
import { sharedEachType } from "./shared-each-type";
import { syntax } from "./syntax";
import { unknownFunction } from "./unknown-function";

export const celRules = [
  expressionInCrd,
  invalidCall,
  misplacedOmit,
  nonStringPart,
  operandType,
  resultType,
  sharedEachType,
  syntax,
  unknownFunction,
];
