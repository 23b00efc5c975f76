import { collapsedLoop } from "./collapsed-loop";
import { enumeratedMap } from "./enumerated-map";
import { expressionInKey } from "./expression-in-key";
import { frozenCondition } from "./frozen-condition";
import { leakedMarker } from "./leaked-marker";
import { misplacedTernary } from "./misplaced-ternary";
import { notANumber } from "./not-a-number";
import { pastedJavascript } from "./pasted-javascript";
import { presenceTest } from "./presence-test";
import { stubResource } from "./stub-resource";
import { unusedField } from "./unused-field";

export const structureRules = [
  collapsedLoop,
  enumeratedMap,
  expressionInKey,
  frozenCondition,
  leakedMarker,
  misplacedTernary,
  notANumber,
  pastedJavascript,
  presenceTest,
  stubResource,
  unusedField,
];
