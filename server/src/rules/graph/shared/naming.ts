import { renameUses } from "../../../kro/model/rename";
import type { TypedGraph } from "../../../kro/model/typed-graph";
import { lowerCamelCase, nameProblem } from "../../../kro/read/names";
import type { Field } from "../../../kro/read/node";
import type { Release } from "../../../kro/releases";
import { safeFix, unsafeFix } from "../../../text/finding";
import { code } from "../../../text/words";
import { setValue } from "../../../yaml/edits";
import { headOf, type Scalar } from "../../../yaml/tree";
import type { Report } from "../../rule";

export const aKey = (key: string): string => `${/^[aeiou]/.test(key) ? "an" : "a"} ${code(key)}`;

/** Reports an id or an iterator that kro refuses, with a fix that renames it in `fields` too. */
export function badName(
  graph: TypedGraph,
  declared: Scalar,
  fields: readonly Field[],
  noun: string,
): Report | undefined {
  const name = String(declared.value);
  const { grammar } = graph.source;
  const isReserved = ({ reservedIds }: Release) => reservedIds.includes(name);
  const always = nameProblem(name, grammar);
  const problem = isReserved(graph.release) ? "reserved" : always;
  if (!problem) return undefined;
  const camel = lowerCamelCase(name);
  const better = nameProblem(camel, grammar) || camel === name ? lowerCamelCase(`my-${name}`) : camel;
  const taken = graph.source.resources.some(
    ({ id, iterators }) => id === better || iterators.some((each) => each.name === better),
  );
  // Of two names that would become one, the author must choose.
  const contested = graph.source.resources
    .flatMap(({ id, iterators }) => [id, ...iterators.map((each) => each.name)])
    .some((other) => other !== name && lowerCamelCase(other) === better);
  // Uses of these names may mean kro's own variable, and not this declaration.
  const ambiguous = ["schema", "each", "runtime", "true", "false", "null", "in"].includes(name);
  const edits =
    taken || ambiguous ? undefined : [...setValue(declared, better), ...renameUses(graph, fields, name, better)];
  return {
    range: headOf(declared),
    message:
      problem === "reserved"
        ? `${code(name)} is a reserved word, so it cannot be ${noun}.`
        : `${code(name)} cannot be ${noun}: expressions use it as a name, so it must ${grammar.names.form}.`,
    acceptedBy: (release) => !always && !isReserved(release),
    fixes: (better === camel && !contested ? safeFix : unsafeFix)(`Rename to ${code(better)}`, edits),
  };
}
