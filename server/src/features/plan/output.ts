import { Pending } from "../../cel/evaluation/pending";
import { shownPath } from "../../host/paths";
import type { Change } from "../../kro/plan/changes";
import { ACTIONS } from "../../kro/plan/changes";
import { mapLeaves, metadataOf, objectName } from "../../kro/render/data";
import { count, series } from "../../text/words";
import { pathText } from "../../yaml/tree";
import type { Plan, PlannedInstance } from "./plan";

const HOLDS_DATA =
  /^(PersistentVolumeClaim|PersistentVolume|Namespace|CustomResourceDefinition|Secret|VolumeSnapshot)$/;
const CLOUD_GROUP = /\.(services\.k8s\.aws|cnrm\.cloud\.google\.com|azure\.com|upbound\.io|crossplane\.io|cnpg\.io)\//;

const losesData = ({ action, object }: Change): boolean =>
  action === "delete" && (HOLDS_DATA.test(String(object.kind)) || CLOUD_GROUP.test(String(object.apiVersion)));

/** Whether the plan holds one of these actions. A delete that is only held back counts, since it is still to come. */
export const holdsAny = ({ instances, refusedRgds }: Plan, actions: readonly string[]): boolean =>
  (actions.includes("refused") && refusedRgds.length > 0) ||
  instances.some(({ changes }) => changes.some(({ action }) => actions.includes(action)));

const plain = (value: unknown): unknown =>
  mapLeaves(value, (leaf) => (typeof leaf === "bigint" || leaf instanceof Pending ? String(leaf) : leaf));

export function planAsJson({ instances, unchanged, refusedRgds, unplanned }: Plan): string {
  const described = (change: Change) => ({
    id: change.id,
    action: change.action,
    kind: change.object.kind,
    namespace: plain(metadataOf(change.object).namespace),
    name: plain(metadataOf(change.object).name),
    reason: change.reason,
    losesData: losesData(change) || undefined,
    fields:
      change.fields.length > 0
        ? change.fields.map(({ path, before, after }) => ({
            path: pathText(path),
            before: plain(before),
            after: plain(after),
          }))
        : undefined,
  });
  const output = {
    version: 1,
    instances: instances.map(({ path, changes, problems, ...identity }) => ({
      path: shownPath(path),
      ...identity,
      changes: changes.filter(({ heldBack }) => !heldBack).map(described),
      heldBack: changes.filter(({ heldBack }) => heldBack).map(described),
      problems,
    })),
    unchanged,
    refusedRgds: refusedRgds.map(({ path, errors }) => ({ path: shownPath(path), errors })),
    unplanned,
  };
  return `${JSON.stringify(output, undefined, 2)}\n`;
}

const MARKS = { create: "+", update: "~", delete: "-", refused: "!", unknown: "?" };
const MOST_FIELDS = 20;
const LONGEST_VALUE = 120;
const MOST_GROUPS = 50;

function valueText(value: unknown): string {
  const text = value === undefined ? "(not set)" : JSON.stringify(plain(value));
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

function changeLines(change: Change): string[] {
  const { id, action, object, fields, reason, heldBack } = change;
  const notes = [
    id && `(${id})`,
    losesData(change) && "— ITS DATA IS LOST",
    heldBack && "— once the faults here are mended",
  ];
  const shown = fields.slice(0, MOST_FIELDS);
  return [
    [MARKS[action], action, objectName(object), ...notes].filter(Boolean).join(" "),
    ...(reason ? [`    ${reason}`] : []),
    ...shown.map(
      ({ path, before, after, uncertain }) =>
        `    ${pathText(path)}: ${valueText(before)} → ${valueText(after)}${uncertain ? " (known after apply)" : ""}`,
    ),
    ...(fields.length > shown.length ? [`    and ${count(fields.length - shown.length, "more field")}`] : []),
  ];
}

const linesOf = ({ changes, problems }: PlannedInstance): string[] =>
  [...changes.flatMap(changeLines), ...problems.map((problem) => `! ${problem}`)].map((line) =>
    line.replace(/[\r\n]/g, " "),
  );

const titleOf = ({ kind, name, namespace }: PlannedInstance): string =>
  objectName({ kind, metadata: { name, namespace } }).replace(/\s+/g, " ");

/** Instances whose changes differ only in their objects' names and old values stand together, the gravest first. */
function groupsOf(instances: readonly PlannedInstance[]): [PlannedInstance, ...PlannedInstance[]][] {
  const groups = new Map<string, [PlannedInstance, ...PlannedInstance[]]>();
  for (const instance of instances) {
    const { kind, name, changes, problems } = instance;
    const general = (value: unknown) => valueText(value).replaceAll(name, "*");
    const shapes = changes.map(({ id, action, heldBack, reason, fields }) => [
      id,
      action,
      heldBack,
      reason,
      fields.map(({ path, after }) => [path, general(after)]),
    ]);
    const key = JSON.stringify([kind, shapes, problems]);
    const group = groups.get(key);
    if (group) group.push(instance);
    else groups.set(key, [instance]);
  }
  const gravity = ([{ changes }]: readonly [PlannedInstance, ...PlannedInstance[]]) =>
    changes.some(losesData) ? 2 : Number(changes.some(({ action }) => action === "delete" || action === "refused"));
  return [...groups.values()].sort((a, b) => gravity(b) - gravity(a));
}

/** Titled runs of lines. A line starts with the mark of its action, as in a diff. */
function sectionsOf({ instances, refusedRgds, unplanned }: Plan, from?: string): { title: string; lines: string[] }[] {
  const groups = groupsOf(instances);
  const unshown = groups.slice(MOST_GROUPS).flat().length;
  return [
    ...refusedRgds.map(({ path, errors }) => ({
      title: `kro would refuse ${shownPath(path, from)}, and keep what it has`,
      lines: errors.map((error) => `! ${error}`),
    })),
    ...groups.slice(0, MOST_GROUPS).map(([first, ...rest]) => {
      const named = [...rest.slice(0, 3).map(titleOf), ...(rest.length > 3 ? [`${rest.length - 3} more`] : [])];
      return {
        title: `${titleOf(first)} in ${shownPath(first.path, from)}${rest.length > 0 ? `, and likewise ${series(named)}` : ""}`,
        lines: linesOf(first),
      };
    }),
    ...(unshown > 0
      ? [{ title: `And ${count(unshown, "more instance")}`, lines: ["  `--format json` lists them all."] }]
      : []),
    ...(unplanned.length > 0 ? [{ title: "Not planned", lines: unplanned.map((line) => `? ${line}`) }] : []),
  ];
}

function summaryOf({ instances, unchanged }: Plan): string {
  const changes = instances.flatMap((instance) => instance.changes);
  const words = {
    create: "to create",
    update: "to update",
    delete: "to delete",
    refused: "refused",
    unknown: "known after apply",
  };
  const tally = ACTIONS.flatMap((action) => {
    const amount = changes.filter((change) => change.action === action).length;
    return amount > 0 ? `${amount} ${words[action]}` : [];
  });
  const lost = changes.filter(losesData).length;
  if (instances.length === 0)
    return unchanged > 0 ? `No changes in ${count(unchanged, "instance")}.` : "No changes: no instance was found.";
  return `${series(tally) || "No object changes"}, in ${instances.length} of ${count(instances.length + unchanged, "instance")}.${lost > 0 ? ` ${count(lost, "object")} with data would be deleted.` : ""}`;
}

/** Paths are shown from `from`, or else from the working directory. */
export const planAsText = (plan: Plan, from?: string): string =>
  `${sectionsOf(plan, from)
    .map(({ title, lines }) => `${title}\n${lines.map((line) => `${line}\n`).join("")}\n`)
    .join("")}${summaryOf(plan)}\n`;

/** All of the users' text stands in one code block, whose fence is longer than any run of backticks in it. */
export function planAsMarkdown(plan: Plan): string {
  const body = sectionsOf(plan)
    .map(({ title, lines }) => [`# ${title}`, ...lines].join("\n"))
    .join("\n\n");
  const fence = "`".repeat((body.match(/`+/g) ?? []).reduce((longest, { length }) => Math.max(longest, length + 1), 3));
  return `**kro plan:** ${summaryOf(plan)}\n${body && `\n${fence}diff\n${body}\n${fence}\n`}`;
}
