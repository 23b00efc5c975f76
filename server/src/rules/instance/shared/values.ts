import { writtenValue } from "../../../kro/model/refusals";
import { type Refusal, refusalsOf } from "../../../kube/validation/object";
import { UNKNOWN_VALUE } from "../../../kube/validation/unknown";
import { memo } from "../../../text/memo";
import { code } from "../../../text/words";
import { isText, type Node, type Path, pathText } from "../../../yaml/tree";
import type { Subjects } from "../../rule";

export type Instance = Subjects["instance"];

// What envsubst, Flux, kustomize, a template engine or a Chainsaw test fills in before the API server sees it.
const PLACEHOLDER = /\$\{|\{\{|\$\(\w+\)|\$[A-Z_][A-Z\d_]+|^\(.*\$.*\)$|^<.+>$|<[\w-]+>/;

export const isPlaceholder = (node: Node): boolean => isText(node) && PLACEHOLDER.test(node.value);

const refusals = memo(({ node, definition: { gvk, schema } }: Instance): Refusal[] => {
  const object = writtenValue(node, schema, (part) => (isPlaceholder(part) ? UNKNOWN_VALUE : undefined));
  const isFinal = ({ path }: Refusal) => !path.some((step) => PLACEHOLDER.test(String(step)));
  return refusalsOf(object, gvk, schema, "created").filter(isFinal);
});

export const refusalsFor = (instance: Instance, ...causes: Refusal["cause"][]): Refusal[] =>
  refusals(instance).filter(({ cause }) => causes.includes(cause));

export const subjectOf = ({ definition }: Instance, path: Path): string =>
  path.length > 0 ? code(pathText(path)) : definition.gvk.kind;

export function definedAt({ definition: { origin, gvk } }: Instance) {
  const place = "path" in origin && origin.range ? [{ path: origin.path, range: origin.range }] : [];
  return place.map((each) => ({ ...each, message: `${gvk.kind} is defined here.` }));
}
