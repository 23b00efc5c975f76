import type { RenderFault } from "../../kro/render/faults";
import { sampleOf } from "../../kro/render/starter";
import { schemaAt } from "../../kube/schema/schema";
import type { Fix } from "../../text/finding";
import { unsafeFix } from "../../text/finding";
import { code, series } from "../../text/words";
import { addEntry } from "../../yaml/edits";
import type { Node } from "../../yaml/tree";
import { nearestNode, nodeAt } from "../../yaml/tree";
import type { Rule, Subjects } from "../rule";
import { onInstance, onTrials, resourceText } from "../shared/render-faults";

export const unsetInput: Rule = {
  id: "runtime/unset-input",
  severity: "warning",
  summary: "An instance leaves out a field that its RGD reads, so it never becomes ready.",
  check: {
    instance: (instance) =>
      onInstance(instance, "unset", (faults, node) => ({
        message: `This instance will never be ready: ${describe(faults)}`,
        fixes: addition(instance, faults, node),
      })),
    // What an RGD reads of its own instances is `runtime/optional-field`'s to report, so these are in nested RGDs.
    rgdResource: (rgd) =>
      onTrials(
        rgd,
        ({ kind }) => kind === "unset",
        (fault) => describe([fault]),
      ),
  },
};

const MOST_NAMED = 6;

function describe(faults: readonly RenderFault[]): string {
  const listed = (names: readonly string[]) => {
    const all = [...new Set(names)];
    return series(
      all.length > MOST_NAMED ? [...all.slice(0, MOST_NAMED - 1), `${all.length - MOST_NAMED + 1} more`] : all,
    );
  };
  const inputs = new Set(faults.map(({ reason }) => reason));
  return `kro needs ${listed([...inputs])} for ${listed(faults.map(resourceText))}, and ${inputs.size > 1 ? "they are" : "it is"} not set.`;
}

function addition(
  { definition, node: root }: Subjects["instance"],
  faults: readonly RenderFault[],
  holder: Node,
): Fix[] {
  const entries = new Map<string, string>();
  for (const { input = [], nested } of faults) {
    const [key, schema] = [input.at(-1), schemaAt(definition.schema, input)];
    const isHere =
      nested.length === 0 &&
      nearestNode(root, input.slice(0, -1)) === holder &&
      nearestNode(root, input.slice(0, -2)) !== holder;
    if (!isHere || typeof key !== "string" || !schema || schema.pattern || nodeAt(holder, key)) return [];
    entries.set(key, JSON.stringify(sampleOf(schema, key)));
  }
  if (holder.kind !== "map") return [];
  const edits = [...entries].flatMap(([key, value]) => addEntry(holder, key, value));
  // In an empty flow map, each new entry would lack its comma.
  const joins = entries.size === 1 || holder.entries.size > 0;
  return unsafeFix(
    `Add ${series([...entries.keys()].map(code))}, with ${entries.size > 1 ? "sample values" : "a sample value"}`,
    joins ? edits : undefined,
  );
}
