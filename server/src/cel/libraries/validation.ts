import type { Library } from "../environment";
import { parseDuration, parseTimestamp } from "../time";
import {
  BOOL,
  BYTES,
  DOUBLE,
  DURATION,
  DYN,
  INT,
  listOf,
  mapOf,
  NULL,
  optionalOf,
  STRING,
  TIMESTAMP,
  UINT,
} from "../types";
import { sets, twoVariable } from "./extensions";
import {
  CIDR,
  cidr,
  formats,
  IP,
  ip,
  kubernetesLists,
  quantity,
  regex,
  semver,
  semverNormalizing,
  urls,
} from "./kubernetes";
import { optionals } from "./optionals";
import { standard } from "./standard";
import { stringsVersion2 } from "./strings";
import { constantArgument, patternFault } from "./validators";

/** The ways of naming things that every cel-go environment has, unless its host screens names first. */
export const plainNames: Library = {
  features: ["leadingDot"],
  typeNames: {
    bool: BOOL,
    bytes: BYTES,
    double: DOUBLE,
    int: INT,
    uint: UINT,
    string: STRING,
    null_type: NULL,
    type: { kind: "type" },
    list: listOf(DYN),
    map: mapOf(DYN, DYN),
    optional_type: optionalOf(DYN),
    "google.protobuf.Duration": DURATION,
    "google.protobuf.Timestamp": TIMESTAMP,
  },
};

const apiServerOptions: Library = {
  features: ["mixedNumbers", "uniformLiterals"],
  typeNames: { "net.IP": IP, "net.CIDR": CIDR },
  validators: {
    matches: constantArgument(-1, patternFault),
    duration: constantArgument(0, (text) =>
      parseDuration(text) === undefined ? "This is not a duration, such as `1h30m`." : undefined,
    ),
    timestamp: constantArgument(0, (text) =>
      parseTimestamp(text) ? undefined : "This is not a timestamp, such as `2030-01-31T12:00:00Z`.",
    ),
  },
};

/**
 * What a 1.34 API server compiles a new `x-kubernetes-validations` rule with. It stays one release behind, so that it
 * can be rolled back, and so lacks the list extensions that 1.34 added.
 */
export const VALIDATION_LIBRARIES: readonly Library[] = [
  standard,
  plainNames,
  apiServerOptions,
  optionals,
  stringsVersion2,
  sets,
  twoVariable,
  kubernetesLists,
  regex,
  urls,
  quantity,
  ip,
  cidr,
  semver,
  semverNormalizing,
  formats,
];
