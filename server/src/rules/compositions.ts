import { specType } from "./cel/spec-type";
import { namespaceInStatus } from "./hoisted/namespace-in-status";
import { namespaceUse } from "./hoisted/namespace-use";
import { unescapedVariable } from "./reference/unescaped-variable";
import { unknownName } from "./reference/unknown-name";
import { unknownSpecField } from "./reference/unknown-spec-field";
import { droppedField } from "./status/dropped-field";
import { computedKey } from "./structure/computed-key";
import { emptyBranch } from "./structure/empty-branch";
import { faultInHelper } from "./structure/fault-in-helper";
import { frozenChoice } from "./structure/frozen-choice";
import { frozenValue } from "./structure/frozen-value";
import { javascriptInCel } from "./structure/javascript-in-cel";
import { lostCheck } from "./structure/lost-check";
import { notFollowed } from "./structure/not-followed";
import { optionalFlag } from "./structure/optional-flag";
import { spreadMap } from "./structure/spread-map";
import { unloweredCondition } from "./structure/unlowered-condition";
import { unloweredLoop } from "./structure/unlowered-loop";

/** The rules about a composition's source. */
export const compositionRules = [
  unloweredCondition,
  unloweredLoop,
  emptyBranch,
  javascriptInCel,
  optionalFlag,
  frozenChoice,
  frozenValue,
  computedKey,
  spreadMap,
  lostCheck,
  namespaceUse,
  namespaceInStatus,
  droppedField,
  unknownName,
  unknownSpecField,
  unescapedVariable,
  specType,
  faultInHelper,
  notFollowed,
];
