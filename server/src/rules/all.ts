import { capabilityRules } from "./capability";
import { celRules } from "./cel";
import { compatRules } from "./compat";
import { compositionRules } from "./compositions";
import { internalError } from "./engine/run";
import { graphRules } from "./graph";
import { hoistedRules } from "./hoisted";
import { instanceRules } from "./instance";
import { liveRules } from "./live";
import { ownershipRules } from "./ownership";
import { referenceRules } from "./reference";
import type { Rule } from "./rule";
import { runtimeRules } from "./runtime";
import { schemaRules } from "./schema";
import { structureRules } from "./structure";
import { templateRules } from "./template";
import { yamlRules } from "./yaml";

export const RULES: readonly Rule[] = [
  ...yamlRules,
  ...graphRules,
  ...schemaRules,
  ...templateRules,
  ...referenceRules,
  ...celRules,
  ...hoistedRules,
  ...structureRules,
  ...ownershipRules,
  ...capabilityRules,
  ...runtimeRules,
  ...instanceRules,
  ...compatRules,
  ...liveRules,
  ...compositionRules,
  internalError,
];
