import { fail } from "../../cel/evaluation/failure";
import { type Implementations, when } from "../../cel/evaluation/implementation";
import { Boxed, type CelMap, isList, isMap, isString, type Value } from "../../cel/evaluation/values";
import { CONDITION_FIELDS } from "./declarations";

/** The value of the variable `runtime`. */
export class Runtime extends Boxed {
  readonly typeName = "kro.run.Runtime";
  readonly identity = "";
}

/** What an entry of `status.conditions` evaluates to. A field that was not given is empty. */
export class Condition extends Boxed {
  readonly typeName = "kro.run.Condition";

  constructor(private readonly fields?: CelMap) {
    super();
  }

  get identity(): string {
    return JSON.stringify(CONDITION_FIELDS.map((name) => this.field(name)));
  }

  override field(name: string): string {
    if (!CONDITION_FIELDS.includes(name)) fail(`A condition has no \`${name}\`.`, "missing");
    const value = this.fields?.get(name);
    return typeof value === "string" ? value : "";
  }
}

const isRuntime = (value: Value) => value instanceof Runtime;

function newCondition(fields: CelMap): Condition {
  for (const [key, value] of fields.entries()) if (!isString(value)) fail(`A condition's \`${key}\` must be a string.`);
  const condition = new Condition(fields);
  if (condition.field("type") === "") fail("A condition's `type` cannot be empty.");
  const known = ["True", "False", "Unknown"].includes(condition.field("status"));
  return known ? condition : fail("A condition's `status` must be True, False or Unknown.");
}

function conditionsOf(object: CelMap): Condition[] {
  const status = object.get("status");
  if (status === undefined) return [];
  const list = isMap(status) ? status.get("conditions") : null;
  if (list === undefined) return [];
  const malformed = () => fail("The object's `status.conditions` is not a list of objects.");
  if (!isList(list)) return malformed();
  return list.map((item) => (item instanceof Condition ? item : isMap(item) ? new Condition(item) : malformed()));
}

export const conditions: Implementations = {
  newCondition: [when([isRuntime, isMap], (_, fields) => newCondition(fields))],
  condition: [
    when(
      [isRuntime, isMap, isString],
      (_, object, type) =>
        conditionsOf(object).find((condition) => condition.field("type") === type) ?? new Condition(),
    ),
  ],
};
