import type { Library } from "../../cel/environment";
import { declareFunction, K, on, opaque, T, takes, V } from "../../cel/libraries/declare";
import { BYTES, DYN, INT, listOf, mapOf, STRING, type Type } from "../../cel/types";

export const CONDITION_FIELDS = ["type", "status", "reason", "message"];

export const RUNTIME: Type = opaque("kro.run.Runtime");

export const CONDITION: Type = {
  kind: "struct",
  name: "kro.run.Condition",
  open: false,
  field: (name) => (CONDITION_FIELDS.includes(name) ? STRING : undefined),
  fieldNames: () => CONDITION_FIELDS,
};

const LIST = listOf(T);
const MAP = mapOf(K, V);
const only = (...declaration: Parameters<typeof declareFunction>): Library => ({
  declarations: [declareFunction(...declaration)],
});

export const seededString = only(
  "random.seededString",
  "Lower-case letters and digits that look random, but are the same for the same seed.",
  takes({ length: INT, seed: STRING }, STRING),
);

export const seededInt = only(
  "random.seededInt",
  "An int from `min` up to, but not including, `max`, which is the same for the same seed.",
  takes({ min: INT, max: INT, seed: STRING }, INT),
);

export const merge = only(
  "merge",
  "The entries of both maps. The other's value wins for a shared key.",
  on(MAP, { other: MAP }, MAP),
);

export const deepMerge = only(
  "deepMerge",
  "The entries of both objects, with nested objects merged too. Otherwise the other's value wins.",
  on(DYN, { other: DYN }, DYN),
);

export const omit = only("omit", "Leaves this field or list element out of the object.", takes({}, DYN));

// kro's sources have had it with one argument and with two, so neither is called wrong.
export const simpleSchema = only(
  "simpleschema.toOpenAPI",
  "The OpenAPI schema of fields that are declared in SimpleSchema.",
  takes({ fields: DYN, types: DYN }, mapOf(STRING, DYN)),
  takes({ schema: DYN }, mapOf(STRING, DYN)),
);

export const json: Library = {
  declarations: [
    declareFunction("json.marshal", "The value as JSON text.", takes({ value: DYN }, STRING)),
    declareFunction(
      "json.unmarshal",
      "The value of JSON text. Every number in it becomes a double.",
      takes({ text: STRING }, DYN),
    ),
  ],
};

export const hash: Library = {
  declarations: Object.entries({ fnv64a: "64-bit FNV-1a", sha256: "SHA-256", md5: "MD5" }).map(([name, title]) =>
    declareFunction(
      `hash.${name}`,
      `The ${title} hash, as bytes. \`"%x".format([...])\` turns them into text.`,
      takes({ text: STRING }, BYTES),
    ),
  ),
};

export const listEdits: Library = {
  declarations: [
    declareFunction(
      "lists.setAtIndex",
      "The list with one element replaced.",
      takes({ list: LIST, index: INT, value: T }, LIST),
    ),
    declareFunction(
      "lists.insertAtIndex",
      "The list with a value put before the index.",
      takes({ list: LIST, index: INT, value: T }, LIST),
    ),
    declareFunction("lists.removeAtIndex", "The list without one element.", takes({ list: LIST, index: INT }, LIST)),
  ],
};

const NEW_CONDITION =
  "A condition for the instance's status. Its keys are not quoted; `reason` and `message` may be added.";

export const runtime: Library = {
  declarations: [
    {
      kind: "macro",
      name: "runtime.newCondition",
      doc: NEW_CONDITION,
      form: "record",
      parameters: ["{type: ..., status: ...}"],
      variables: 0,
      keys: { required: ["type", "status"], optional: ["reason", "message"] },
    },
    declareFunction("newCondition", NEW_CONDITION, on(RUNTIME, { fields: mapOf(STRING, STRING) }, CONDITION)),
    declareFunction(
      "condition",
      "The object's condition of this type, or one whose fields are all empty.",
      on(RUNTIME, { object: DYN, type: STRING }, CONDITION),
    ),
  ],
};
