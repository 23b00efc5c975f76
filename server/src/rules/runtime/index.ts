import { deadFallback } from "./dead-fallback";
import { goTemplate } from "./go-template";
import { hiddenDependency } from "./hidden-dependency";
import { invalidCollection } from "./invalid-collection";
import { invalidPattern } from "./invalid-pattern";
import { invalidValue } from "./invalid-value";
import { missingField } from "./missing-field";
import { neverIncluded } from "./never-included";
import { optionalField } from "./optional-field";
import { repeatedItem } from "./repeated-item";
import { selectorReadyWhen } from "./selector-ready-when";
import { sharedName } from "./shared-name";
import { statusState } from "./status-state";
import { unclosedExpression } from "./unclosed-expression";
import { unknownKey } from "./unknown-key";
import { unorderedList } from "./unordered-list";
import { unwritableResult } from "./unwritable-result";
import { wrongShape } from "./wrong-shape";

export const runtimeRules = [
  deadFallback,
  goTemplate,
  hiddenDependency,
  invalidCollection,
  invalidPattern,
  invalidValue,
  missingField,
  neverIncluded,
  optionalField,
  repeatedItem,
  selectorReadyWhen,
  sharedName,
  statusState,
  unclosedExpression,
  unknownKey,
  unorderedList,
  unwritableResult,
  wrongShape,
];
