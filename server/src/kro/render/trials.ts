import { walk } from "../../cel/ast";
import { Pending } from "../../cel/evaluation/pending";
import { propertyName } from "../../cel/property-names";
import { apiVersionOf } from "../../kube/gvk";
import type { Schema } from "../../kube/schema/schema";
import { propertyOf } from "../../kube/schema/schema";
import { memoized } from "../../text/memo";
import { code, series } from "../../text/words";
import type { Path } from "../../yaml/tree";
import { pathText } from "../../yaml/tree";
import { inputsOfResource, overlap } from "../model/input-reads";
import { definerOf } from "../model/instance-kind";
import { withDependencies } from "../model/topology";
import type { TypedRgd } from "../model/typed-rgd";
import type { GraphNode } from "../read/node";
import type { Data } from "./data";
import { asData, isData, valueAt } from "./data";
import type { RenderFault } from "./faults";
import { keyOf, renderFaults } from "./faults";
import { refusals } from "./instance";
import { withUnknowns } from "./refusals";
import { SharedWork } from "./shared-work";

const MOST_TRIALS = 64;
/** Each trial renders all that its resource reads, so a long chain would cost the square of its length. */
const MOST_DEPENDENCIES = 64;
/** Beyond those of the smallest instance, how many resources are rendered for the sake of one. */
const MOST_RENDERINGS = 256;
const DEEPEST_FIELD = 5;

/** One choice that an instance may make. */
export interface Choice {
  readonly path: Path;
  readonly value: unknown;
}

export interface Trial {
  /** A value that we would have to invent is pending, so that nothing can be blamed on it. */
  readonly instance: () => Data;
  /** What it chooses that bears on the fault. */
  readonly choices: readonly Choice[];
  readonly fault: RenderFault;
}

const anyValue = (path: Path): Pending => new Pending([pathText(["schema", ...path])], undefined, true);

const membersOf = (schema: Schema): readonly unknown[] =>
  schema.enum ?? (schema.type === "boolean" ? [true, false] : []);

/** Only what is required. What it has to choose goes into `choices`. */
function smallest(schema: Schema, path: Path, choices: Choice[] = []): unknown {
  const [value] = membersOf(schema);
  if (value !== undefined) choices.push({ path, value });
  if (value !== undefined || !schema.properties || path.length > DEEPEST_FIELD) return value ?? anyValue(path);
  const needed = Object.entries(schema.properties).filter(
    ([key, field]) => schema.required?.includes(key) && field.default === undefined,
  );
  return Object.fromEntries(needed.map(([key, field]) => [key, smallest(field, [...path, key], choices)]));
}

/** Each enum member, each boolean and each optional field in turn, the shallowest first. */
function* variations(spec: Schema): Generator<Choice> {
  const queue = [{ schema: spec, path: ["spec"] as Path, optional: false }];
  for (const { schema, path, optional } of queue) {
    const members = membersOf(schema);
    for (const value of members) if (value !== schema.default) yield { path, value };
    if (schema.items) yield { path, value: [smallest(schema.items, [...path, 0])] };
    else if (optional && members.length === 0 && schema.default === undefined)
      yield { path, value: smallest(schema, path) };
    if (path.length >= DEEPEST_FIELD || queue.length > 16 * MOST_TRIALS) continue;
    if (schema.items) queue.push({ schema: schema.items, path: [...path, 0], optional: false });
    for (const [key, field] of Object.entries(schema.properties ?? {})) {
      queue.push({ schema: field, path: [...path, key], optional: !schema.required?.includes(key) });
    }
  }
}

/** What is absent on the way to the choice is filled in as little as can be. */
function choosing(holder: unknown, schema: Schema | undefined, choice: Choice, depth: number): unknown {
  const step = choice.path[depth];
  if (step === undefined || !schema) return choice.value;
  if (typeof step === "number") return [choosing(undefined, schema.items, choice, depth + 1)];
  const data = asData(isData(holder) ? holder : smallest(schema, choice.path.slice(0, depth)));
  return { ...data, [step]: choosing(data[step], propertyOf(schema, step), choice, depth + 1) };
}

/** The faults that schema-valid instances are certain to hit in a view's resources, each with the first that does. */
export const trialsOf = memoized((rgd: TypedRgd): Trial[] => {
  const { gvk, namespaced, rendered, resources, file } = rgd.source;
  const needed = withDependencies(rgd, resources);
  // TypeKro marks no field as required, so its schema does not say which instances there can be.
  if (!gvk || rendered || file.problems.length > 0 || needed.size === 0) return [];
  if (needed.size - resources.length > MOST_DEPENDENCIES || rgd.simpleSchema.problems.length > 0) return [];
  // A template without expressions is judged as it is written, unless it is an instance of another RGD.
  if (resources.every((each) => each.fields.length === 0 && !definerOf(rgd.definitionOf(each)))) return [];
  const { spec } = rgd.simpleSchema;
  const required: Choice[] = [];
  const least = smallest(spec, ["spec"], required);
  const metadata = {
    name: anyValue(["metadata", "name"]),
    ...(namespaced && { namespace: anyValue(["metadata", "namespace"]) }),
  };
  const found = new Map<string, Trial>();
  const reads = (resource: GraphNode, { path }: Choice) =>
    inputsOfResource(rgd, resource).some((input) => overlap(input, path));

  function attempt(given: unknown, choice: Choice | undefined, only: ReadonlySet<GraphNode>): void {
    const instance = {
      apiVersion: gvk && apiVersionOf(gvk),
      kind: gvk?.kind,
      metadata,
      spec: isData(given) ? given : {},
    };
    const shared = resources.length === 1 ? sharedWork(rgd, choice) : undefined;
    const faults = renderFaults(rgd, instance, only, shared).filter(
      (fault) => !fault.inTemplate && !found.has(keyOf(fault)),
    );
    if (faults.length === 0 || refusals(rgd, asData(withUnknowns(instance))).length > 0) return;
    // The view's spec lacks the fields that it does not read, and an instance must set the required ones.
    const completed = () => ({
      ...instance,
      spec: { ...asData(smallest(rgd.whole.simpleSchema.spec, ["spec"])), ...instance.spec },
    });
    for (const fault of faults) {
      const others = required.filter(
        (each) => reads(fault.resource, each) && !(choice && overlap(each.path, choice.path)),
      );
      if (!found.has(keyOf(fault)))
        found.set(keyOf(fault), { instance: completed, fault, choices: choice ? [choice, ...others] : others });
    }
  }

  attempt(least, undefined, new Set(resources));
  let [trials, renderings] = [0, 0];
  for (const choice of variations(spec)) {
    if (valueAt({ spec: least }, choice.path) === choice.value) continue;
    // A value that is not known tells nothing new, unless something asks whether it is there.
    if (choice.value instanceof Pending && !askedAbout(rgd).has(String(choice.path.at(-1)))) continue;
    const affected = resources.filter((resource) => reads(resource, choice));
    if (affected.length === 0) continue;
    renderings += needed.size;
    if (++trials > MOST_TRIALS || (trials > 1 && renderings > MOST_RENDERINGS)) break;
    attempt(choosing(least, spec, choice, 1), choice, new Set(affected));
  }
  return [...found.values()];
});

function sharedWork(rgd: TypedRgd, choice: Choice | undefined): SharedWork {
  if (!choice) return new SharedWork(rgd);
  const { path, value } = choice;
  // At one path there is at most one choice of a list, and one of an object.
  const key = JSON.stringify([path, typeof value, typeof value === "object" ? Array.isArray(value) : String(value)]);
  return new SharedWork(rgd, { field: String(path[1]), key });
}

/** The names of the fields that `has()` is called on. */
const askedAbout = memoized((rgd: TypedRgd): Set<string> => {
  const names = new Set<string>();
  for (const { parsed, text } of [...withDependencies(rgd, rgd.source.resources)].flatMap((each) => each.expressions)) {
    if (!text.includes("has")) continue;
    walk(parsed.root, (node, parent) => {
      if (node.kind === "select" && parent?.kind === "call" && parent.name.text === "has")
        names.add(propertyName(node.field.text));
    });
  }
  return names;
});

/** ``with `tier: large` ``, for a message. */
export function trialText({ choices }: Trial): string {
  const described = choices.map(({ path, value }) => {
    const name = pathText(path.slice(1));
    if (Array.isArray(value)) return `one item in ${code(name)}`;
    return typeof value === "object" ? `${code(name)} set` : code(`${name}: ${value}`);
  });
  return described.length > 0 ? `with ${series(described)}` : "that sets only what is required";
}
