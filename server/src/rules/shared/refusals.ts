import { writtenAt } from "../../kro/model/refusals";
import type { Refusal } from "../../kube/validation/object";
import { nearest } from "../../text/words";
import { setValue } from "../../yaml/edits";
import { headOf, isText, type Node, pathText } from "../../yaml/tree";
import type { Report } from "../rule";
import { respell } from "./spelling";

/** Where a refusal of the object written at `root` is marked, the other places that take part, and any respelling. */
export function marksOf(
  root: Node,
  { path, cause, inKey, others = [], allowed = [] }: Refusal,
): Omit<Report, "message"> {
  const { node, key, exact } = writtenAt(root, path);
  const related = others.flatMap((other) => {
    const place = writtenAt(root, other);
    const message = cause === "repeated" ? "The first is here." : `This is \`${pathText(other)}\`.`;
    return place.exact ? { range: headOf(place.node), message } : [];
  });
  const isLiteral = exact && !inKey && isText(node) && !node.value.includes("${");
  return {
    range: (inKey && key) || headOf(node),
    related: related.length > 0 ? related : undefined,
    fixes: isLiteral ? respell(node.value, nearest(node.value, allowed), (text) => setValue(node, text)) : [],
  };
}
