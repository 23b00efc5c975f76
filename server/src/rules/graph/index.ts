import { conflictingKeys } from "./conflicting-keys";
import { cycle } from "./cycle";
import { duplicateId } from "./duplicate-id";
import { invalidId } from "./invalid-id";
import { invalidIterator } from "./invalid-iterator";
import { invalidValue } from "./invalid-value";
import { iteratorNotInName } from "./iterator-not-in-name";
import { missingKey } from "./missing-key";
import { notOneExpression } from "./not-one-expression";
import { unknownKey } from "./unknown-key";
import { unsupported } from "./unsupported";
import { wrongRgdKind } from "./wrong-kind";

export const graphRules = [
  conflictingKeys,
  cycle,
  duplicateId,
  invalidId,
  invalidIterator,
  invalidValue,
  iteratorNotInName,
  missingKey,
  notOneExpression,
  unknownKey,
  unsupported,
  wrongRgdKind,
];
