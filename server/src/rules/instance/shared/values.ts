import { type WrittenValue, writtenValues } from "../../../kro/model/written-values";
import { memo } from "../../../text/memo";
import { code } from "../../../text/words";
import { isText, type Node, type Path, pathText } from "../../../yaml/tree";
import type { Subjects } from "../../rule";

export type Instance = Subjects["instance"];

// What envsubst, Flux, kustomize, a template engine or a Chainsaw test fills in before the API server sees it.
const PLACEHOLDER = /\$\{|\{\{|\$\(\w+\)|\$[A-Z_][A-Z\d_]+|^\(.*\$.*\)$|^<.+>$|<[\w-]+>/;

export const isPlaceholder = (node: Node): boolean => isText(node) && PLACEHOLDER.test(node.value);

/** Every value of an instance that is known, with its schema. */
export const knownValues = memo(({ node, definition }: Instance): WrittenValue[] =>
  writtenValues(node, definition.schema).filter((value) => !isPlaceholder(value.node)),
);

export const subjectOf = ({ definition }: Instance, path: Path): string =>
  path.length > 0 ? code(pathText(path)) : definition.gvk.kind;

export function definedAt({ definition: { origin, gvk } }: Instance) {
  const place = "path" in origin && origin.range ? [{ path: origin.path, range: origin.range }] : [];
  return place.map((each) => ({ ...each, message: `${gvk.kind} is defined here.` }));
}
