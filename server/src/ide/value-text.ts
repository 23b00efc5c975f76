import { OMIT } from "../kro/library/to-json";
import { jsonText } from "../kro/render/json-text";
import { HIDDEN } from "../kro/render/secrets";
import { emptyAt, type Range, touches } from "../text/range";
import { count } from "../text/words";
import { type Hover, hover } from "./hover";
import { bullets, inlineCode, paragraphs, prose, shortened } from "./markdown";
import type { IdeFile } from "./subject";
import type { Evaluated, Given, Values } from "./values";

const LONGEST_HINT = 40;
const LONGEST_BLOCK = 2000;

const WORDS = { secret: HIDDEN, pending: "(known later)", absent: "(absent)", failed: "(fails)" };

/** JSON escapes line breaks and controls, so a value stays on its line. */
function oneLine(given: Given): string {
  if (given.state !== "known") return WORDS[given.state];
  if (given.value === OMIT) return "(omitted)";
  return jsonText(given.value).replace(/,\n */g, ", ").replace(/\n */g, "");
}

/** The count comes first, where shortening cannot take it. */
function hintText({ given, members }: Evaluated): string {
  const lines = given.map(oneLine);
  if (members === undefined) return `= ${lines[0] ?? HIDDEN}`;
  return members === 0 ? "(no members)" : `${members}× ${lines.join(" | ")}`;
}

export interface Hint {
  readonly offset: number;
  readonly text: string;
  readonly markdown: string;
}

const STATES = { skipped: "skipped", waiting: "waiting", failed: "fails", undecided: "undecided" };

/** A value after each expression in the range, and a state after the id of each resource that is not simply rendered. */
export function valueHints(values: Values, range: Range): Hint[] {
  const { graph } = values;
  const states = graph.source.resources.flatMap((resource) => {
    const [{ idNode }, found] = [resource, values.stateOf(resource)];
    if (!idNode || !found || !touches(range, idNode)) return [];
    return { offset: idNode.end, text: STATES[found.state], markdown: prose(found.reason) };
  });
  const expressions = graph.expressions.flatMap((expression) => {
    const evaluated = touches(range, expression.range) && values.of(expression);
    if (!evaluated) return [];
    const text = shortened(hintText(evaluated), LONGEST_HINT).replace(/\p{Cs}/gu, "");
    return { offset: expression.range.end, text, markdown: describe(evaluated) };
  });
  // An alias repeats an expression, whose value is shown once, for the first place that has one.
  const distinct = new Map([...states, ...expressions].reverse().map((hint) => [hint.offset, hint]));
  return [...distinct.values()].sort((a, b) => a.offset - b.offset);
}

function describe({ given, members }: Evaluated): string {
  const reasonOf = (each: Given) => ("reason" in each ? ` ${prose(each.reason)}` : "");
  const line = (each: Given) => inlineCode(oneLine(each)) + reasonOf(each);
  if (members !== undefined) {
    const rest = members - given.length;
    const heading = `The collection has ${count(members, "member")}.`;
    return paragraphs(heading, bullets(given.map(line)), rest > 0 && `And ${rest} more.`);
  }
  const [only = { state: "secret" }] = given;
  if (only.state !== "known" || only.value === OMIT) return line(only);
  // No line of JSON starts with a backtick, so none can end the block.
  return `\`\`\`json\n${shortened(jsonText(only.value).trimEnd(), LONGEST_BLOCK)}\n\`\`\``;
}

/** The usual hover, led by what the expression under the cursor gives, or by the state of the resource with that id. */
export function hoverWithValues(file: IdeFile, offset: number, values: Values | undefined): Hover | undefined {
  const usual = hover(file, offset);
  if (!values) return usual;
  const isHere = ({ start, end }: Range) => start <= offset && offset < end;
  const expression = values.graph.expressions.find((each) => isHere(each.range) && values.of(each));
  const evaluated = expression && values.of(expression);
  if (evaluated) {
    const markdown = paragraphs(
      `${inlineCode(expression.written)} gives:`,
      describe(evaluated),
      usual && "---",
      usual?.markdown,
    );
    return { range: usual?.range ?? expression.range, markdown };
  }
  const resource = values.graph.source.resources.find(({ idNode }) => idNode && touches(idNode, emptyAt(offset)));
  const found = resource && values.stateOf(resource);
  if (!usual || !found) return usual;
  return {
    ...usual,
    markdown: paragraphs(`**${STATES[found.state]}**: ${prose(found.reason)}`, "---", usual.markdown),
  };
}
