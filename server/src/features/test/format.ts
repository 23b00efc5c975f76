import * as v from "valibot";
import type { Path } from "../../yaml/tree";

export const CASE_FILE_PATTERN = "*.kro-test.yaml";

export const isCaseFile = (path: string): boolean => /\.kro-test\.ya?ml$/.test(path);

export const FORMAT_VERSION = 1;

const described = <Schema extends v.GenericSchema>(schema: Schema, description: string) =>
  v.pipe(schema, v.description(description));

const A_MAP = "must be a map";
const A_LIST = "must be a list";

const text = v.pipe(v.string("must be a string"), v.nonEmpty("must not be empty"));
const map = v.record(v.string(), v.unknown(), A_MAP);
const objectOrFile = v.union([text, map], "must be an object, or the path of a file");
const ids = (description: string) => v.optional(described(v.array(text, "must be a list of ids"), description));

const part = v.looseObject({ kind: text }, A_MAP);
const some = <Item extends v.GenericSchema>(item: Item, description: string) =>
  v.optional(described(v.pipe(v.array(item, A_LIST), v.minLength(1, "must not be empty")), description));

/** What a person asserts. `--update` never writes these. */
const Assertions = {
  contains: some(part, "Parts of objects. Each must match an object that kro applies."),
  absent: some(part, "Parts of objects. None may match an object that kro applies."),
  assert: some(
    text,
    "CEL expressions that must be true. They can read each resource by its id, `objects`, `status` and `schema`.",
  ),
  invalid: v.optional(described(text, "The API server refuses the instance, for a reason that holds this text.")),
};

/** What `--update` keeps current. */
const Sections = {
  objects: v.optional(described(v.array(map, A_LIST), "Every object that kro applies, in any order.")),
  skipped: ids("The resources that are left out, by `includeWhen` or because they read one that is."),
  waiting: ids("The resources that wait for a field, or for another resource."),
  failed: ids("The resources that fail. Without this key, none may."),
  refused: ids("The resources with an object that the API server would refuse. Without this key, none may have one."),
  status: v.optional(described(map, "The instance's status, without `state` and `conditions`.")),
};

const Expect = v.pipe(
  v.strictObject({ ...Sections, ...Assertions }, A_MAP),
  v.check(
    (expect) => expect.invalid === undefined || Object.keys(expect).length === 1,
    "must hold nothing beside `invalid`, because a refused instance renders nothing",
  ),
);

export type Section = keyof typeof Sections;

export const SECTIONS = Object.keys(Sections) as Section[];

export const ASSERTIONS = Object.keys(Assertions);

const Case = v.strictObject(
  {
    name: described(text, "What the case shows."),
    instance: v.optional(
      described(objectOrFile, "An instance, or the path of a file that holds one. A Graph has none."),
    ),
    graph: v.optional(described(text, "The name of the Graph, if its file has several.")),
    observed: v.optional(
      described(v.array(objectOrFile, A_LIST), "Objects as the cluster has them, or paths of files that hold some."),
    ),
    expect: v.optional(
      described(
        v.nullable(Expect),
        "Only the keys that are given are compared. `kro-analyzer test --update` fills it.",
      ),
    ),
  },
  A_MAP,
);

export const CaseFileShape = v.strictObject(
  {
    $schema: v.optional(v.string()),
    version: described(v.literal(FORMAT_VERSION, `must be ${FORMAT_VERSION}`), "The version of this format."),
    rgd: described(text, "The path of the RGD's or the Graph's file, from this one."),
    cases: v.pipe(v.array(Case, A_LIST), v.minLength(1, "must hold at least one case")),
  },
  A_MAP,
);

export function validKeys(path: Path): string[] {
  return Object.keys((path.length === 0 ? CaseFileShape : path.at(-1) === "expect" ? Expect : Case).entries);
}
