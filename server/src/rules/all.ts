// Written by `npm run generate`, from the files in each family's folder.

import { clusterUnknown as capabilityClusterUnknown } from "./capability/cluster-unknown";
import { missingPermission as capabilityMissingPermission } from "./capability/missing-permission";
import { noSchema as capabilityNoSchema } from "./capability/no-schema";
import { notInstalled as capabilityNotInstalled } from "./capability/not-installed";
import { unservedKind as capabilityUnservedKind } from "./capability/unserved-kind";
import { expressionInCrd as celExpressionInCrd } from "./cel/expression-in-crd";
import { invalidCall as celInvalidCall } from "./cel/invalid-call";
import { misplacedOmit as celMisplacedOmit } from "./cel/misplaced-omit";
import { nonStringPart as celNonStringPart } from "./cel/non-string-part";
import { operandType as celOperandType } from "./cel/operand-type";
import { resultType as celResultType } from "./cel/result-type";
import { sharedEachType as celSharedEachType } from "./cel/shared-each-type";
import { specType as celSpecType } from "./cel/spec-type";
import { syntax as celSyntax } from "./cel/syntax";
import { unknownFunction as celUnknownFunction } from "./cel/unknown-function";
import { breakingChange as compatBreakingChange } from "./compat/breaking-change";
import { immutableField as compatImmutableField } from "./compat/immutable-field";
import { conflictingKeys as graphConflictingKeys } from "./graph/conflicting-keys";
import { cycle as graphCycle } from "./graph/cycle";
import { duplicateId as graphDuplicateId } from "./graph/duplicate-id";
import { invalidId as graphInvalidId } from "./graph/invalid-id";
import { invalidIterator as graphInvalidIterator } from "./graph/invalid-iterator";
import { invalidPatch as graphInvalidPatch } from "./graph/invalid-patch";
import { invalidValue as graphInvalidValue } from "./graph/invalid-value";
import { iteratorNotInName as graphIteratorNotInName } from "./graph/iterator-not-in-name";
import { missingKey as graphMissingKey } from "./graph/missing-key";
import { notOneExpression as graphNotOneExpression } from "./graph/not-one-expression";
import { unknownKey as graphUnknownKey } from "./graph/unknown-key";
import { unsupported as graphUnsupported } from "./graph/unsupported";
import { wrongKind as graphWrongKind } from "./graph/wrong-kind";
import { danglingReference as hoistedDanglingReference } from "./hoisted/dangling-reference";
import { namespaceInStatus as hoistedNamespaceInStatus } from "./hoisted/namespace-in-status";
import { namespaceUse as hoistedNamespaceUse } from "./hoisted/namespace-use";
import { brokenRule as instanceBrokenRule } from "./instance/broken-rule";
import { invalidValue as instanceInvalidValue } from "./instance/invalid-value";
import { missingField as instanceMissingField } from "./instance/missing-field";
import { unknownField as instanceUnknownField } from "./instance/unknown-field";
import { unknownKind as instanceUnknownKind } from "./instance/unknown-kind";
import { wrongKind as instanceWrongKind } from "./instance/wrong-kind";
import { error as internalError } from "./internal/error";
import { immutableFollowsSpec as lifecycleImmutableFollowsSpec } from "./lifecycle/immutable-follows-spec";
import { jobWithTtl as lifecycleJobWithTtl } from "./lifecycle/job-with-ttl";
import { replicasBesideAutoscaler as lifecycleReplicasBesideAutoscaler } from "./lifecycle/replicas-beside-autoscaler";
import { blockedDeletion as liveBlockedDeletion } from "./live/blocked-deletion";
import { changedField as liveChangedField } from "./live/changed-field";
import { contestedField as liveContestedField } from "./live/contested-field";
import { failedExpression as liveFailedExpression } from "./live/failed-expression";
import { forbidden as liveForbidden } from "./live/forbidden";
import { foreignObject as liveForeignObject } from "./live/foreign-object";
import { inactiveRgd as liveInactiveRgd } from "./live/inactive-rgd";
import { inheritedLabel as liveInheritedLabel } from "./live/inherited-label";
import { missingField as liveMissingField } from "./live/missing-field";
import { missingObject as liveMissingObject } from "./live/missing-object";
import { missingPermission as liveMissingPermission } from "./live/missing-permission";
import { notCompared as liveNotCompared } from "./live/not-compared";
import { notReady as liveNotReady } from "./live/not-ready";
import { outOfDate as liveOutOfDate } from "./live/out-of-date";
import { pendingField as livePendingField } from "./live/pending-field";
import { refusedObject as liveRefusedObject } from "./live/refused-object";
import { selectedLabel as liveSelectedLabel } from "./live/selected-label";
import { stalled as liveStalled } from "./live/stalled";
import { strippedLabels as liveStrippedLabels } from "./live/stripped-labels";
import { suspended as liveSuspended } from "./live/suspended";
import { undeclaredField as liveUndeclaredField } from "./live/undeclared-field";
import { unreachable as liveUnreachable } from "./live/unreachable";
import { contestedField as ownershipContestedField } from "./ownership/contested-field";
import { contestedObject as ownershipContestedObject } from "./ownership/contested-object";
import { copiedLabels as ownershipCopiedLabels } from "./ownership/copied-labels";
import { handSetLabel as ownershipHandSetLabel } from "./ownership/hand-set-label";
import { labelCopyingOperator as ownershipLabelCopyingOperator } from "./ownership/label-copying-operator";
import { reservedPrefix as ownershipReservedPrefix } from "./ownership/reserved-prefix";
import { sameObject as ownershipSameObject } from "./ownership/same-object";
import { selectedLabel as ownershipSelectedLabel } from "./ownership/selected-label";
import { foreignResource as referenceForeignResource } from "./reference/foreign-resource";
import { mixedScopes as referenceMixedScopes } from "./reference/mixed-scopes";
import { outOfScope as referenceOutOfScope } from "./reference/out-of-scope";
import { shellVariable as referenceShellVariable } from "./reference/shell-variable";
import { unescapedVariable as referenceUnescapedVariable } from "./reference/unescaped-variable";
import { unknownField as referenceUnknownField } from "./reference/unknown-field";
import { unknownName as referenceUnknownName } from "./reference/unknown-name";
import { unknownResource as referenceUnknownResource } from "./reference/unknown-resource";
import { unknownSpecField as referenceUnknownSpecField } from "./reference/unknown-spec-field";
import { constantCondition as runtimeConstantCondition } from "./runtime/constant-condition";
import { deadFallback as runtimeDeadFallback } from "./runtime/dead-fallback";
import { failedResource as runtimeFailedResource } from "./runtime/failed-resource";
import { goTemplate as runtimeGoTemplate } from "./runtime/go-template";
import { hiddenDependency as runtimeHiddenDependency } from "./runtime/hidden-dependency";
import { idleGuard as runtimeIdleGuard } from "./runtime/idle-guard";
import { invalidCollection as runtimeInvalidCollection } from "./runtime/invalid-collection";
import { invalidPattern as runtimeInvalidPattern } from "./runtime/invalid-pattern";
import { invalidSelector as runtimeInvalidSelector } from "./runtime/invalid-selector";
import { invalidValue as runtimeInvalidValue } from "./runtime/invalid-value";
import { lateGuard as runtimeLateGuard } from "./runtime/late-guard";
import { missingField as runtimeMissingField } from "./runtime/missing-field";
import { missingItem as runtimeMissingItem } from "./runtime/missing-item";
import { neverIncluded as runtimeNeverIncluded } from "./runtime/never-included";
import { neverPresent as runtimeNeverPresent } from "./runtime/never-present";
import { notRendered as runtimeNotRendered } from "./runtime/not-rendered";
import { optionalField as runtimeOptionalField } from "./runtime/optional-field";
import { refusedByRule as runtimeRefusedByRule } from "./runtime/refused-by-rule";
import { refusedCombination as runtimeRefusedCombination } from "./runtime/refused-combination";
import { refusedObject as runtimeRefusedObject } from "./runtime/refused-object";
import { repeatedItem as runtimeRepeatedItem } from "./runtime/repeated-item";
import { selectorReadyWhen as runtimeSelectorReadyWhen } from "./runtime/selector-ready-when";
import { sharedName as runtimeSharedName } from "./runtime/shared-name";
import { statusState as runtimeStatusState } from "./runtime/status-state";
import { unclosedExpression as runtimeUnclosedExpression } from "./runtime/unclosed-expression";
import { ungroupedTernary as runtimeUngroupedTernary } from "./runtime/ungrouped-ternary";
import { unknownKey as runtimeUnknownKey } from "./runtime/unknown-key";
import { unorderedList as runtimeUnorderedList } from "./runtime/unordered-list";
import { unsetInput as runtimeUnsetInput } from "./runtime/unset-input";
import { unwritableResult as runtimeUnwritableResult } from "./runtime/unwritable-result";
import { widerThanChild as runtimeWiderThanChild } from "./runtime/wider-than-child";
import { wrongAcrossScopes as runtimeWrongAcrossScopes } from "./runtime/wrong-across-scopes";
import { wrongShape as runtimeWrongShape } from "./runtime/wrong-shape";
import { constantStatus as schemaConstantStatus } from "./schema/constant-status";
import { invalidCondition as schemaInvalidCondition } from "./schema/invalid-condition";
import { invalidDefault as schemaInvalidDefault } from "./schema/invalid-default";
import { invalidListType as schemaInvalidListType } from "./schema/invalid-list-type";
import { invalidMarker as schemaInvalidMarker } from "./schema/invalid-marker";
import { invalidType as schemaInvalidType } from "./schema/invalid-type";
import { invalidValidation as schemaInvalidValidation } from "./schema/invalid-validation";
import { unsupportedType as schemaUnsupportedType } from "./schema/unsupported-type";
import { missingKey as siblingMissingKey } from "./sibling/missing-key";
import { missingPort as siblingMissingPort } from "./sibling/missing-port";
import { selectsNoPod as siblingSelectsNoPod } from "./sibling/selects-no-pod";
import { droppedField as statusDroppedField } from "./status/dropped-field";
import { collapsedLoop as structureCollapsedLoop } from "./structure/collapsed-loop";
import { computedKey as structureComputedKey } from "./structure/computed-key";
import { emptyBranch as structureEmptyBranch } from "./structure/empty-branch";
import { enumeratedMap as structureEnumeratedMap } from "./structure/enumerated-map";
import { expressionInKey as structureExpressionInKey } from "./structure/expression-in-key";
import { faultInHelper as structureFaultInHelper } from "./structure/fault-in-helper";
import { frozenChoice as structureFrozenChoice } from "./structure/frozen-choice";
import { frozenCondition as structureFrozenCondition } from "./structure/frozen-condition";
import { frozenValue as structureFrozenValue } from "./structure/frozen-value";
import { inlineSecret as structureInlineSecret } from "./structure/inline-secret";
import { javascriptInCel as structureJavascriptInCel } from "./structure/javascript-in-cel";
import { leakedMarker as structureLeakedMarker } from "./structure/leaked-marker";
import { lostCheck as structureLostCheck } from "./structure/lost-check";
import { misplacedTernary as structureMisplacedTernary } from "./structure/misplaced-ternary";
import { nestedField as structureNestedField } from "./structure/nested-field";
import { notANumber as structureNotANumber } from "./structure/not-a-number";
import { notFollowed as structureNotFollowed } from "./structure/not-followed";
import { optionalFlag as structureOptionalFlag } from "./structure/optional-flag";
import { pastedJavascript as structurePastedJavascript } from "./structure/pasted-javascript";
import { presenceTest as structurePresenceTest } from "./structure/presence-test";
import { skippedFactory as structureSkippedFactory } from "./structure/skipped-factory";
import { spreadMap as structureSpreadMap } from "./structure/spread-map";
import { stubResource as structureStubResource } from "./structure/stub-resource";
import { unloweredCondition as structureUnloweredCondition } from "./structure/unlowered-condition";
import { unloweredLoop as structureUnloweredLoop } from "./structure/unlowered-loop";
import { unusedField as structureUnusedField } from "./structure/unused-field";
import { invalidIdentity as templateInvalidIdentity } from "./template/invalid-identity";
import { unknownField as templateUnknownField } from "./template/unknown-field";
import { wrongScope as templateWrongScope } from "./template/wrong-scope";
import { wrongType as templateWrongType } from "./template/wrong-type";
import { booleanKey as yamlBooleanKey } from "./yaml/boolean-key";
import { duplicateKey as yamlDuplicateKey } from "./yaml/duplicate-key";
import { fragment as yamlFragment } from "./yaml/fragment";
import { syntax as yamlSyntax } from "./yaml/syntax";
import { unquotedExpression as yamlUnquotedExpression } from "./yaml/unquoted-expression";
import { unreadable as yamlUnreadable } from "./yaml/unreadable";
import type { Rule } from "./rule";

export const RULES: readonly Rule[] = [
  capabilityClusterUnknown,
  capabilityMissingPermission,
  capabilityNoSchema,
  capabilityNotInstalled,
  capabilityUnservedKind,
  celExpressionInCrd,
  celInvalidCall,
  celMisplacedOmit,
  celNonStringPart,
  celOperandType,
  celResultType,
  celSharedEachType,
  celSpecType,
  celSyntax,
  celUnknownFunction,
  compatBreakingChange,
  compatImmutableField,
  graphConflictingKeys,
  graphCycle,
  graphDuplicateId,
  graphInvalidId,
  graphInvalidIterator,
  graphInvalidPatch,
  graphInvalidValue,
  graphIteratorNotInName,
  graphMissingKey,
  graphNotOneExpression,
  graphUnknownKey,
  graphUnsupported,
  graphWrongKind,
  hoistedDanglingReference,
  hoistedNamespaceInStatus,
  hoistedNamespaceUse,
  instanceBrokenRule,
  instanceInvalidValue,
  instanceMissingField,
  instanceUnknownField,
  instanceUnknownKind,
  instanceWrongKind,
  internalError,
  lifecycleImmutableFollowsSpec,
  lifecycleJobWithTtl,
  lifecycleReplicasBesideAutoscaler,
  liveBlockedDeletion,
  liveChangedField,
  liveContestedField,
  liveFailedExpression,
  liveForbidden,
  liveForeignObject,
  liveInactiveRgd,
  liveInheritedLabel,
  liveMissingField,
  liveMissingObject,
  liveMissingPermission,
  liveNotCompared,
  liveNotReady,
  liveOutOfDate,
  livePendingField,
  liveRefusedObject,
  liveSelectedLabel,
  liveStalled,
  liveStrippedLabels,
  liveSuspended,
  liveUndeclaredField,
  liveUnreachable,
  ownershipContestedField,
  ownershipContestedObject,
  ownershipCopiedLabels,
  ownershipHandSetLabel,
  ownershipLabelCopyingOperator,
  ownershipReservedPrefix,
  ownershipSameObject,
  ownershipSelectedLabel,
  referenceForeignResource,
  referenceMixedScopes,
  referenceOutOfScope,
  referenceShellVariable,
  referenceUnescapedVariable,
  referenceUnknownField,
  referenceUnknownName,
  referenceUnknownResource,
  referenceUnknownSpecField,
  runtimeConstantCondition,
  runtimeDeadFallback,
  runtimeFailedResource,
  runtimeGoTemplate,
  runtimeHiddenDependency,
  runtimeIdleGuard,
  runtimeInvalidCollection,
  runtimeInvalidPattern,
  runtimeInvalidSelector,
  runtimeInvalidValue,
  runtimeLateGuard,
  runtimeMissingField,
  runtimeMissingItem,
  runtimeNeverIncluded,
  runtimeNeverPresent,
  runtimeNotRendered,
  runtimeOptionalField,
  runtimeRefusedByRule,
  runtimeRefusedCombination,
  runtimeRefusedObject,
  runtimeRepeatedItem,
  runtimeSelectorReadyWhen,
  runtimeSharedName,
  runtimeStatusState,
  runtimeUnclosedExpression,
  runtimeUngroupedTernary,
  runtimeUnknownKey,
  runtimeUnorderedList,
  runtimeUnsetInput,
  runtimeUnwritableResult,
  runtimeWiderThanChild,
  runtimeWrongAcrossScopes,
  runtimeWrongShape,
  schemaConstantStatus,
  schemaInvalidCondition,
  schemaInvalidDefault,
  schemaInvalidListType,
  schemaInvalidMarker,
  schemaInvalidType,
  schemaInvalidValidation,
  schemaUnsupportedType,
  siblingMissingKey,
  siblingMissingPort,
  siblingSelectsNoPod,
  statusDroppedField,
  structureCollapsedLoop,
  structureComputedKey,
  structureEmptyBranch,
  structureEnumeratedMap,
  structureExpressionInKey,
  structureFaultInHelper,
  structureFrozenChoice,
  structureFrozenCondition,
  structureFrozenValue,
  structureInlineSecret,
  structureJavascriptInCel,
  structureLeakedMarker,
  structureLostCheck,
  structureMisplacedTernary,
  structureNestedField,
  structureNotANumber,
  structureNotFollowed,
  structureOptionalFlag,
  structurePastedJavascript,
  structurePresenceTest,
  structureSkippedFactory,
  structureSpreadMap,
  structureStubResource,
  structureUnloweredCondition,
  structureUnloweredLoop,
  structureUnusedField,
  templateInvalidIdentity,
  templateUnknownField,
  templateWrongScope,
  templateWrongType,
  yamlBooleanKey,
  yamlDuplicateKey,
  yamlFragment,
  yamlSyntax,
  yamlUnquotedExpression,
  yamlUnreadable,
];
