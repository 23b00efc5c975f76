import { createEnvironment, type Environment } from "../../cel/environment";
import { bindings, encoders, jsonEncode, lists, twoVariable } from "../../cel/libraries/extensions";
import { cidr, ip, kubernetesLists, quantity, regex, semver, urls } from "../../cel/libraries/kubernetes";
import { optionals } from "../../cel/libraries/optionals";
import { standard } from "../../cel/libraries/standard";
import { strings } from "../../cel/libraries/strings";
import {
  deepMerge,
  hash,
  json,
  listEdits,
  merge,
  omit,
  runtime,
  seededInt,
  seededString,
  simpleSchema,
} from "./declarations";

export { CONDITION, RUNTIME } from "./declarations";

/** In the order in which kro loads them, which is the order in which overloads are tried. */
const LIBRARIES = {
  standard,
  twoVariable,
  lists,
  strings,
  bindings,
  optionals,
  encoders,
  jsonEncode,
  kubernetesLists,
  urls,
  regex,
  quantity,
  ip,
  cidr,
  semver,
  seededString,
  seededInt,
  merge,
  deepMerge,
  json,
  hash,
  listEdits,
  simpleSchema,
  omit,
  runtime,
};

export type LibraryName = keyof typeof LIBRARIES;

const environments = new Map<string, Environment>();

export function environmentOf(names: readonly LibraryName[]): Environment {
  const key = names.join();
  const wanted = new Set<string>(names);
  const environment =
    environments.get(key) ??
    createEnvironment(Object.entries(LIBRARIES).flatMap(([name, library]) => (wanted.has(name) ? library : [])));
  environments.set(key, environment);
  return environment;
}
