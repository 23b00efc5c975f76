import { check } from "../../../server/src/cel/checker";
import { parse } from "../../../server/src/cel/parser";
import { BOOL, DOUBLE, INT, listOf, mapOf, STRING, TIMESTAMP } from "../../../server/src/cel/types";
import { environmentOf, RUNTIME } from "../../../server/src/rgd/library";
import { struct } from "../../cel/support";

/** What kro 0.9.3 loads. */
export const LIBRARIES = `standard optionals strings lists encoders urls regex seededString twoVariable bindings
  kubernetesLists quantity merge json listEdits seededInt omit hash ip cidr semver runtime`.split(/\s+/);

/** The type of `schema` in the RGD that the fixtures were recorded in. */
export const SCHEMA = struct("schema", {
  apiVersion: STRING,
  kind: STRING,
  metadata: struct("metadata", {
    name: STRING,
    namespace: STRING,
    uid: STRING,
    generation: INT,
    creationTimestamp: TIMESTAMP,
    labels: mapOf(STRING, STRING),
    annotations: mapOf(STRING, STRING),
  }),
  spec: struct("spec", {
    text: STRING,
    absent: STRING,
    count: INT,
    share: DOUBLE,
    flag: BOOL,
    words: listOf(STRING),
    numbers: listOf(INT),
    tags: mapOf(STRING, STRING),
    limits: mapOf(STRING, INT),
    ports: listOf(struct("Port", { name: STRING, number: INT })),
    free: struct("free", {}, true),
    db: struct("db", { host: STRING, port: INT }),
  }),
});

const VARIABLES = new Map([
  ["schema", SCHEMA],
  ["runtime", RUNTIME],
]);

export function compile(text, libraries = LIBRARIES) {
  const { root, errors } = parse(text);
  const environment = environmentOf(libraries);
  const checked = check(root, environment, (name) => VARIABLES.get(name));
  return { root, environment, checked, errors: [...errors, ...checked.errors] };
}
