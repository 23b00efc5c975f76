import { isDeepStrictEqual } from "node:util";
import { type Schema, UNKNOWN_SCHEMA } from "../../kube/schema/schema";
import { entriesOf, isNull, isText, type Node } from "../../yaml/tree";
import { nodeType } from "./literals";

/** kro too marks a `dyn` field in this way. */
const ANY: Schema = { "x-kubernetes-int-or-string": true };

/** The schema that kro infers for a `def`, as in its `typeinfer.go`. */
export function defSchema(node: Node | undefined): Schema {
  if (!node || node.kind === "unreadable" || (node.kind === "map" && node.damaged)) return UNKNOWN_SCHEMA;
  if (node.kind === "map") {
    const properties = Object.fromEntries(entriesOf(node).map(({ name, value }) => [name, defSchema(value)]));
    return { type: "object", properties, required: Object.keys(properties).sort() };
  }
  if (node.kind === "list") {
    const [first = ANY, ...others] = node.items.map(defSchema);
    const isLikeFirst = (other: Schema) => isDeepStrictEqual(other, first);
    return { type: "array", items: others.every(isLikeFirst) ? first : ANY };
  }
  return isNull(node) || (isText(node) && node.value.includes("${")) ? ANY : { type: nodeType(node) };
}
