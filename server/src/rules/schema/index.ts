import { constantStatus } from "./constant-status";
import { invalidCondition } from "./invalid-condition";
import { invalidDefault } from "./invalid-default";
import { invalidListType } from "./invalid-list-type";
import { invalidMarker } from "./invalid-marker";
import { invalidType } from "./invalid-type";
import { invalidValidation } from "./invalid-validation";

export const schemaRules = [
  constantStatus,
  invalidCondition,
  invalidDefault,
  invalidListType,
  invalidMarker,
  invalidType,
  invalidValidation,
];
