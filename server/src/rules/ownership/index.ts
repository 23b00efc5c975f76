import { copiedLabels } from "./copied-labels";
import { handSetLabel } from "./hand-set-label";
import { labelCopyingOperator } from "./label-copying-operator";
import { reservedPrefix } from "./reserved-prefix";
import { sameObject } from "./same-object";
import { selectedLabel } from "./selected-label";

export const ownershipRules = [
  copiedLabels,
  handSetLabel,
  labelCopyingOperator,
  reservedPrefix,
  sameObject,
  selectedLabel,
];
