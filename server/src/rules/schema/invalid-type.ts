import { BUILT_IN_TYPES, type Problem, type SimpleSchema, usedDeclarations } from "../../kro/read/simpleschema/build";
import { MOST_WRAPPERS, type SyntaxFault } from "../../kro/read/simpleschema/syntax";
import { replace } from "../../text/edit";
import { safeFix } from "../../text/finding";
import { advice, code, nearest } from "../../text/words";
import { type Entry, headOf, isText } from "../../yaml/tree";
import type { Report, Rule } from "../rule";
import { respell } from "../shared/spelling";
import { partOf, rewrite, syntaxFaults } from "./shared/strings";

const SYNONYMS = new Map(
  Object.entries({
    int: "integer",
    int32: "integer",
    int64: "integer",
    bool: "boolean",
    number: "float",
    double: "float",
    str: "string",
  }),
);

const FAULTS: Partial<Record<SyntaxFault["fault"], string>> = {
  "empty-type": "A type is missing here, such as `string`, `[]string` or `map[string]string`.",
  "map-key": "A map's keys are always strings: write `map[string]TYPE`.",
  "too-deep": `A type may be nested at most ${MOST_WRAPPERS} lists or maps deep.`,
};

export const invalidType: Rule = {
  id: "schema/invalid-type",
  severity: "error",
  summary: "A spec field's type is unknown, malformed or recursive.",
  check: {
    *rgd({ simpleSchema, release }) {
      for (const { scalar, fault } of syntaxFaults(simpleSchema)) {
        const message = FAULTS[fault.fault];
        if (message) yield { range: partOf(scalar, fault), message };
      }
      for (const problem of simpleSchema.problems) yield* describe(problem, simpleSchema);
      for (const { entry, syntax } of release.float ? [] : usedDeclarations(simpleSchema).keys()) {
        if (!isText(entry.value) || syntax?.type?.name.text !== "float") continue;
        yield {
          range: partOf(entry.value, syntax.type.name),
          message: `kro ${release.version} writes \`float\` into the CRD as it is, and the API server refuses it.`,
          acceptedBy: (other) => other.float,
        };
      }
    },
  },
};

function* describe(problem: Problem, { types }: SimpleSchema): Generator<Report> {
  if (problem.problem === "not-a-type") yield notAType(problem.entry);
  else if (problem.problem === "cycle") {
    const chain = [...problem.through, problem.name.text].map(code).join(" → ");
    yield {
      range: partOf(problem.scalar, problem.name),
      message: `A type cannot contain itself: ${chain}. Use \`object\` for the inner one.`,
    };
  } else if (problem.problem === "unknown-type") {
    const { scalar, name } = problem;
    const known = [...BUILT_IN_TYPES.keys(), ...types.keys()];
    const synonym = SYNONYMS.get(name.text) ?? listWrittenBackwards(name.text, known);
    const suggestion = synonym ?? nearest(name.text, known);
    const edit = (text: string) => rewrite(scalar, name, text);
    const hint = /\s\w+=/.test(name.text)
      ? " Markers come after a `|`."
      : name.text === "array" && " A list is written `[]TYPE`.";
    yield {
      range: partOf(scalar, name),
      message: `There is no type ${code(name.text)}.${hint || advice(suggestion, known, "types")}`,
      // `number` may as well have been meant as `integer`.
      fixes:
        synonym && !name.text.startsWith("number")
          ? safeFix(`Change to ${code(synonym)}`, edit(synonym))
          : respell(name.text, suggestion, edit),
    };
  }
}

/** TypeScript's `string[]` is `[]string` here. */
function listWrittenBackwards(name: string, known: readonly string[]): string | undefined {
  const [, element = "", brackets = ""] = /^(\w+)((?:\[\])+)$/.exec(name) ?? [];
  const type = SYNONYMS.get(element) ?? element;
  return known.includes(type) ? brackets + type : undefined;
}

function notAType({ value, name }: Entry): Report {
  const [only] = value.kind === "list" && value.flow && value.items.length === 1 ? value.items : [];
  const list = isText(only) && BUILT_IN_TYPES.has(only.value) ? `"[]${only.value}"` : undefined;
  return {
    range: headOf(value),
    message: `${code(name)} needs a type, such as \`string\`, \`"[]string"\` or \`integer | default=1\`, or a map of fields.`,
    fixes: list ? safeFix(`Change to ${code(list)}`, [replace(value, list)]) : [],
  };
}
