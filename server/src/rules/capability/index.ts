import { clusterUnknown } from "./cluster-unknown";
import { noSchema } from "./no-schema";
import { notInstalled } from "./not-installed";
import { unservedKind } from "./unserved-kind";

export const capabilityRules = [clusterUnknown, noSchema, notInstalled, unservedKind];
