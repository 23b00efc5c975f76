import { Pending } from "../../cel/evaluation/pending";
import { pathText } from "../../yaml/tree";
import type { RenderedObject, Rendering } from ".";
import { descendants, holdsPending, mapLeaves } from "./data";
import { jsonText } from "./json-text";
import { revealed } from "./secrets";
import { yamlText } from "./yaml-text";

/** `revealed` or `concealed`. */
export type Secrecy = (value: unknown) => unknown;

/** Users' text cannot leave the comment, or reach a terminal as a command. */
const comment = (line: string): string => `# ${line.replace(/[\p{Cc}\u2028\u2029]/gu, " ")}`.trimEnd();

export const comments = (lines: readonly string[]): string => lines.map((line) => `${comment(line)}\n`).join("");

const idOf = ({ nestedId, resource }: RenderedObject): string => nestedId ?? resource.path;

const isPatch = ({ resource }: RenderedObject): boolean => resource.role === "patch";

const printed = (value: unknown): unknown =>
  mapLeaves(value, (leaf) => (leaf instanceof Pending ? String(leaf) : leaf));

/** These tell a placeholder from a text that only looks like one. */
const placeholdersIn = (value: unknown) =>
  [...descendants(value)].flatMap(({ value, path }) =>
    value instanceof Pending ? { path, expressions: value.holes } : [],
  );

function placeholderLines(value: unknown): string[] {
  const paths = placeholdersIn(value).map(({ path }) => pathText(path));
  return paths.length > 0 ? [`Placeholders: ${paths.join(", ")}`] : [];
}

export const NOT_FOR_APPLYING = "Do not apply this preview: it stands in for values that are not known yet.";

export const isProvisional = ({ objects, status, undecided }: Rendering): boolean =>
  undecided !== undefined &&
  (undecided.length > 0 || holdsPending(revealed(status)) || objects.some(({ object }) => holdsPending(object)));

/** A stream of the objects, which kubectl can read. Everything else stands in comments above them. */
export function asYaml(rendering: Rendering, secrecy: Secrecy): string {
  const { objects, skipped, waiting, failed, refused, undecided = [], status, notes } = rendering;
  const states = Object.entries({
    Failed: failed,
    Refused: refused,
    Waiting: waiting,
    Undecided: undecided,
    Skipped: skipped,
  });
  const head = [
    ...(isProvisional(rendering) ? [NOT_FOR_APPLYING] : []),
    ...states.flatMap(([state, resources]) => resources.map(({ id, reason }) => `${state} ${id}: ${reason}`)),
    ...notes.map((note) => `Note: ${note}`),
    ...(Object.keys(status).length > 0
      ? yamlText({ status: printed(secrecy(status)) })
          .trimEnd()
          .split("\n")
      : []),
    ...placeholderLines({ status: secrecy(status) }),
    ...(objects.length === 0 ? ["There are no objects to apply."] : []),
  ];
  const documents = objects.map((object) => {
    const [id, shown] = [idOf(object), secrecy(object.marked)];
    const patch = isPatch(object) ? ["Patch: kro sets only these fields, on an object that must exist."] : [];
    const doubts = undecided.filter((each) => each.id === id).map(({ reason }) => `Undecided: ${reason}`);
    return `---\n${comments([`id: ${id}`, ...patch, ...doubts, ...placeholderLines(shown)])}${yamlText(printed(shown))}`;
  });
  return comments(head) + documents.join("");
}

/** `errors` are what kept the instance from being rendered at all. */
export function asJson(rendering: Rendering | undefined, errors: readonly string[], secrecy: Secrecy): string {
  const {
    objects = [],
    skipped = [],
    waiting = [],
    failed = [],
    refused = [],
    undecided,
    status = {},
    notes = [],
  } = rendering ?? {};
  const shown = objects.map(({ marked }) => secrecy(marked));
  const output = {
    version: 1,
    objects: printed(shown),
    ...((undecided || objects.some(({ nestedId }) => nestedId)) && { ids: objects.map(idOf) }),
    ...(objects.some(isPatch) && { patches: objects.flatMap((object, at) => (isPatch(object) ? at : [])) }),
    skipped,
    waiting,
    failed,
    refused,
    ...(undecided && { undecided, placeholders: placeholdersIn({ objects: shown, status: secrecy(status) }) }),
    status: printed(secrecy(status)),
    notes,
    errors,
  };
  return jsonText(output);
}
