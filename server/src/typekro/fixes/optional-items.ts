import ts from "typescript";
import { replace, type TextEdit } from "../../text/edit";
import { type Located, manifestValues } from "../values/paths";
import { rangeOf } from "../values/places";
import { isInside, wrapped } from "../values/syntax";
import type { Condition, Ref, Resource } from "../values/types";
import { isRef, soleOf } from "../values/values";
import { celCall } from "./cel-expr";
import { shapeType } from "./type-text";

export type ItemRead = Located & { readonly ref: Ref };

/** The fields that hold nothing but a read of the item, in a loop over an optional list. */
export function optionalItemReads(resource: Resource, { value: list, category }: Condition): ItemRead[] {
  if (category !== "loop" || !isRef(list) || !list.optional || list.resource) return [];
  const item = [...list.path, "$item"];
  return manifestValues(resource).flatMap((located) => {
    const ref = soleOf(located.value);
    return isRef(ref) && !ref.faults && item.every((key, index) => ref.path[index] === key) ? { ...located, ref } : [];
  });
}

/** Names the iterator in CEL text, which TypeKro leaves alone. Nothing if one of the reads cannot be rewritten. */
export function itemsInCel(reads: readonly ItemRead[], { iterator, test }: Condition): TextEdit[] | undefined {
  const file = test.getSourceFile();
  const edits = [...new Map(reads.map(({ node, ref }) => [node, ref]))].map(([node, { path, shape, optional }]) => {
    const { parent } = wrapped(node);
    const read = [iterator, ...path.slice(path.lastIndexOf("$item") + 1)].join(".");
    const call = celCall([optional ? `has(${read}) ? ${read} : omit()` : read], shapeType(shape), file);
    const key = ts.isShorthandPropertyAssignment(parent) ? `${node.getText()}: ` : "";
    const isOwn = isInside(node, ts.findAncestor(test, ts.isStatement) ?? test);
    return isOwn ? { imports: call.edits, edit: replace(rangeOf(node), key + call.text) } : undefined;
  });
  return edits.includes(undefined)
    ? undefined
    : [...(edits[0]?.imports ?? []), ...edits.flatMap((each) => each?.edit ?? [])];
}
