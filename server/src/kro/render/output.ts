import type { Rendering } from ".";
import { jsonText } from "./json-text";
import { yamlText } from "./yaml-text";

/** `revealed` or `concealed`. */
export type Secrecy = (value: unknown) => unknown;

/** Users' text cannot leave the comment, or reach a terminal as a command. */
const comment = (line: string): string => `# ${line.replace(/[\p{Cc}\u2028\u2029]/gu, " ")}`.trimEnd();

export const comments = (lines: readonly string[]): string => lines.map((line) => `${comment(line)}\n`).join("");

/** A stream of the objects, which kubectl can read. Everything else stands in comments above them. */
export function asYaml(rendering: Rendering, secrecy: Secrecy): string {
  const { objects, skipped, waiting, failed, refused, status, notes } = rendering;
  const states = Object.entries({ Failed: failed, Refused: refused, Waiting: waiting, Skipped: skipped });
  const head = [
    ...states.flatMap(([state, resources]) => resources.map(({ id, reason }) => `${state} ${id}: ${reason}`)),
    ...notes.map((note) => `Note: ${note}`),
    ...(Object.keys(status).length > 0
      ? yamlText({ status: secrecy(status) })
          .trimEnd()
          .split("\n")
      : []),
    ...(objects.length === 0 ? ["There are no objects to apply."] : []),
  ];
  const documents = objects.map(
    ({ resource, marked }) => `---\n${comments([`id: ${resource.id}`])}${yamlText(secrecy(marked))}`,
  );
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
    status = {},
    notes = [],
  } = rendering ?? {};
  const shown = objects.map(({ marked }) => secrecy(marked));
  const output = {
    version: 1,
    objects: shown,
    skipped,
    waiting,
    failed,
    refused,
    status: secrecy(status),
    notes,
    errors,
  };
  return jsonText(output);
}
