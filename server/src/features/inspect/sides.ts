import { isDeepStrictEqual } from "node:util";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { yamlText } from "../../kro/render/yaml-text";
import type { Step } from "../../kube/ownership/drift";
import { type Drift, type Inspection, managerText } from "../../rules/live/shared/inspection";

/** Two texts to show as a diff. They hold only what differs, under the keys that lead to it. */
export interface Sides {
  readonly rendered: string;
  readonly live: string;
}

const linesOf = (value: unknown, depth: number): string[] =>
  yamlText(value)
    .replace(/\n$/, "")
    .split("\n")
    .map((line) => "  ".repeat(depth) + line);

const comment = (text: string, depth = 0): string => `${"  ".repeat(depth)}# ${text.replace(/\s+/g, " ")}`;

function opening(step: Step, depth: number): string[] {
  if (typeof step !== "string") return linesOf(["keys" in step ? step.keys : step.member], depth);
  return linesOf({ [step]: {} }, depth).map((line) => line.replace(/ \{\}$/, ""));
}

function driftLines(drifts: readonly Drift[], side: "declared" | "live"): string[] {
  let open: readonly Step[] = [];
  return drifts.flatMap((drift) => {
    const [parents, last] = [drift.steps.slice(0, -1), drift.steps.at(-1)];
    const fork = parents.findIndex((step, depth) => !isDeepStrictEqual(step, open[depth]));
    const openings = fork < 0 ? [] : parents.flatMap((step, depth) => (depth < fork ? [] : opening(step, depth)));
    open = parents;
    const value = drift[side];
    if (value === undefined) return openings;
    const managers = drift.managers.map((manager) => managerText(manager, String)).join(", ") || "kro";
    const verb = drift.kind === "shared" ? "also owned" : "set";
    return [
      ...openings,
      ...(side === "live" ? [comment(`${verb} by ${managers}`, parents.length)] : []),
      ...linesOf(typeof last === "string" ? { [last]: value } : [value], parents.length),
    ];
  });
}

const ABSENCES = {
  missing: "does not exist",
  unserved: "is of a kind that is not served",
  unapplied: "was not applied by kro",
  taken: "belongs to another ApplySet",
};

export function sidesOf({ compared, absent, strays, gaps }: Inspection): Sides {
  const textOf = (side: "declared" | "live") => {
    const isLive = side === "live";
    const objects = compared
      .filter(({ drift }) => drift.length > 0)
      .flatMap(({ name, drift }) => ["---", comment(name), ...driftLines(drift, side)]);
    const lines = [
      ...gaps.map(({ message }) => comment(message)),
      ...absent.map(({ name, state }) => comment(isLive ? `${name} ${ABSENCES[state]}` : name)),
      ...strays.filter(({ prunable }) => isLive && prunable).map(({ name }) => comment(`${name} is to be pruned`)),
      ...objects,
    ];
    return lines.map((line) => `${line}\n`).join("");
  };
  return { rendered: textOf("declared"), live: textOf("live") };
}

export function unifiedDiff({ rendered, live }: Sides): string {
  if (rendered === "" && live === "") return "";
  // The sides hold only what differs, so every line is needed as context.
  const options = { context: Number.MAX_SAFE_INTEGER, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch("rendered", "live", rendered, live, undefined, undefined, options);
}
