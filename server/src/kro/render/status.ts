import { entriesOf, type Node } from "../../yaml/tree";
import type { TypedGraph } from "../model/typed-graph";
import { asData, type Data } from "./data";
import type { Evaluation } from "./evaluation";
import { Halt, orHalt } from "./halt";
import { fieldValue } from "./objects";

/** kro works these out from its own progress. */
const KROS_OWN = ["state", "conditions"];

/** The fields of the instance's status that have a value. Throws the `Halt` of one that fails. */
export function statusOf({ source }: TypedGraph, evaluation: Evaluation): Data {
  const fields = source.fields.filter(
    ({ position, path }) => position === "status" && !KROS_OWN.includes(String(path[0])),
  );
  const values = new Map<Node, unknown>();
  for (const field of fields) {
    const { result, lacking } = evaluation.noting(() => orHalt(() => fieldValue(field, evaluation)));
    const value = lacking ?? result;
    if (!(value instanceof Halt)) values.set(field.scalar, value ?? undefined);
    else if (value.state === "failed") throw value;
  }
  return asData(known(source.output, values));
}

function known(node: Node | undefined, values: ReadonlyMap<Node, unknown>): unknown {
  if (node?.kind === "list") {
    const items = node.items.map((item) => known(item, values) ?? null);
    const length = items.findLastIndex((item) => item !== null) + 1;
    return length > 0 ? items.slice(0, length) : undefined;
  }
  if (node?.kind !== "map") return node && values.get(node);
  const entries = entriesOf(node)
    .map(({ name, value }) => [name, known(value, values)])
    .filter(([, value]) => value !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
