import { changedField } from "./changed-field";
import { contestedField } from "./contested-field";
import { forbidden } from "./forbidden";
import { foreignObject } from "./foreign-object";
import { inheritedLabel } from "./inherited-label";
import { missingField } from "./missing-field";
import { missingObject } from "./missing-object";
import { notCompared } from "./not-compared";
import { outOfDate } from "./out-of-date";
import { selectedLabel } from "./selected-label";
import { undeclaredField } from "./undeclared-field";
import { unreachable } from "./unreachable";

export const liveRules = [
  changedField,
  missingField,
  undeclaredField,
  contestedField,
  outOfDate,
  missingObject,
  foreignObject,
  inheritedLabel,
  selectedLabel,
  forbidden,
  unreachable,
  notCompared,
];
