import type { Diagnosis } from "../../../kro/diagnosis/model";
import { placeOfResource } from "../../../kro/diagnosis/places";
import type { TypedGraph } from "../../../kro/model/typed-graph";
import type { GraphNode } from "../../../kro/read/node";
import type { LabelGuard, UnknownReason } from "../../../kube/discovery/served";
import type { Difference, Step } from "../../../kube/ownership/drift";
import type { Manager } from "../../../kube/ownership/managed-fields";
import type { Range } from "../../../text/range";
import { code, series } from "../../../text/words";
import { type Path, pathText } from "../../../yaml/tree";

/** An instance's live objects, beside what its RGD renders. Nothing in it holds a Secret's value. */
export interface Inspection {
  readonly graph: TypedGraph;
  readonly diagnosis: Diagnosis;
  /** Whether the cluster's RGD has the same resources, if it could be read. */
  readonly sameAsCluster: boolean | undefined;
  /** The text of its file, with the same offsets, as it may be quoted. */
  readonly quotable: string;
  /** Why kro is not pruning now, if it is not. */
  readonly held: "suspended" | "unresolved" | undefined;
  readonly compared: readonly Compared[];
  readonly absent: readonly Absent[];
  readonly strays: readonly Stray[];
  readonly selectors: readonly Selector[];
  readonly stripped: readonly Stripped[];
  readonly gaps: readonly Gap[];
}

export interface Named {
  /** Absent for an object that names no resource of this RGD. */
  readonly resource: GraphNode | undefined;
  /** `Deployment shop/web`. */
  readonly name: string;
}

export interface Compared extends Named {
  readonly drift: readonly Drift[];
}

export interface Drift extends Omit<Difference, "path"> {
  readonly range: Range;
  /** Its values are a Secret's, and have been replaced. */
  readonly secret: boolean;
}

/** Where a resource's object should be there is none, or one that is not this instance's. */
export interface Absent extends Named {
  readonly state: "missing" | "unserved" | "unapplied" | "taken";
  readonly managers: readonly Manager[];
}

/** It carries the instance's ApplySet label, and the RGD does not render it. */
export interface Stray extends Named {
  readonly kind: string;
  readonly appliedByKro: boolean;
  readonly managers: readonly Manager[];
  readonly prunable: boolean;
  readonly labelGuard: LabelGuard | undefined;
}

export interface Selector extends Named {
  readonly path: Path;
  readonly labels: readonly string[];
  /** The label guard that would strip this selector if the object were made again. */
  readonly labelGuard: LabelGuard | undefined;
}

/** kro applied it, and its ownership labels were removed on the way in. */
export interface Stripped extends Named {
  /** The RGD no longer renders it. */
  readonly orphaned: boolean;
  readonly labelGuard: LabelGuard | undefined;
}

/** Something that the result lacks. */
export interface Gap {
  readonly resource: GraphNode | undefined;
  readonly reason: UnknownReason | "unrendered";
  readonly message: string;
}

/** A resource's id, or else `resources`. */
export const placeOf = ({ graph }: Inspection, resource: GraphNode | undefined): Range =>
  placeOfResource(graph, resource);

/** `RGD` or `Graph`. */
export const nounOf = ({ graph }: Inspection): string => graph.source.grammar.words.kind;

export const valueText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

/** `spec.ports[port=80,protocol=TCP].name`. */
export function stepsText(steps: readonly Step[]): string {
  const texts = steps.map((step, index) => {
    if (typeof step === "string") return pathText([step]).replace(/^(?!\[)/, index > 0 ? "." : "");
    if ("member" in step) return `[${valueText(step.member)}]`;
    return `[${Object.entries(step.keys).map(([name, value]) => `${name}=${valueText(value)}`)}]`;
  });
  return texts.join("");
}

/** Whole, however long, because it is what the configuration names. */
export const fieldText = ({ steps }: Drift): string => `\`${stepsText(steps)}\``;

export const managerText = ({ name, subresource }: Manager, quote = code): string =>
  subresource ? `${quote(name)} (through ${subresource})` : quote(name);

export const managersText = (managers: readonly Manager[]): string =>
  series([...new Set(managers.map((manager) => managerText(manager)))]);

const MOST_NAMED = 4;

/** `a, b, c, d and 3 more`. */
export const someOf = (names: readonly string[]): string =>
  series(names.length > MOST_NAMED + 1 ? [...names.slice(0, MOST_NAMED), `${names.length - MOST_NAMED} more`] : names);

/** `is 5, but the RGD renders 2`. */
export function contrast(inspection: Inspection, { declared, live, secret }: Drift): string {
  const renders = `the ${nounOf(inspection)} renders`;
  if (secret) return `is not what ${renders} (the values are secret)`;
  const [now, wanted] = [live, declared].map((value) => code(JSON.stringify(value)));
  return now === wanted ? `is not what ${renders}` : `is ${now}, but ${renders} ${wanted}`;
}

/** Each drift of one kind, with its object. */
export const driftsOf = ({ compared }: Inspection, kind: Drift["kind"]) =>
  compared.flatMap(({ resource, name, drift }) =>
    drift.filter((each) => each.kind === kind).map((each) => ({ resource, name, ...each })),
  );

export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown[]): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

export function whenPruned({ held }: Inspection): string {
  if (held === "suspended") return "once the instance is no longer suspended";
  return held ? "once every resource resolves" : "when it next reconciles";
}
