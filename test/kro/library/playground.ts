import { readFileSync } from "node:fs";
import { parse as parseYaml } from "yaml";
import { check } from "../../../server/src/cel/checker";
import { fromJson } from "../../../server/src/cel/evaluation/from-json";
import { parse } from "../../../server/src/cel/parser";
import { BOOL, DOUBLE, INT, listOf, mapOf, STRING, TIMESTAMP } from "../../../server/src/cel/types";
import { environmentOf, RUNTIME } from "../../../server/src/kro/library";
import { evaluateInKro } from "../../../server/src/kro/library/evaluate";
import { toJson } from "../../../server/src/kro/library/to-json";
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

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");
const INSTANCE = parseYaml(fixture("instance.yaml"));

/** Each row has an `expression`, kro 0.9.3's `verdict`, and for the instance its `value` or why it `fails`. */
export const rows = (name) =>
  fixture(name)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** The result as JSON, or the failure. */
export function run(program, instance = INSTANCE) {
  const outcome = evaluateInKro(program, () => fromJson(instance, SCHEMA));
  return outcome.ok ? toJson(outcome.value) : outcome;
}
