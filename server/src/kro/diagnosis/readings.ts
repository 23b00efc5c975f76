import { type Expr, walk } from "../../cel/ast";
import { propertyName } from "../../cel/property-names";
import { isSecret } from "../../kube/schema/envelope";
import { code } from "../../text/words";
import { type Path, pathText } from "../../yaml/tree";
import type { TypedGraph } from "../model/typed-graph";
import type { Expression, Field } from "../read/node";
import { asData, type Data, isData, valueAt } from "../render/data";
import { HIDDEN } from "../render/secrets";
import type { Conceal } from "./model";

/** What an expression finds at one of the paths that it spells out. */
export interface Reading {
  readonly expression: Expression;
  readonly root: string;
  readonly object: Data;
  readonly absent: boolean;
  /** `` `web.status.replicas` is `2` ``. */
  readonly text: string;
}

function pathOf(node: Expr): Path | undefined {
  if (node.kind === "ident") return [node.name];
  if (node.kind !== "select" && node.kind !== "index") return undefined;
  const key = node.kind === "index" && node.index.kind === "literal" ? node.index.value : undefined;
  const step = node.kind === "select" ? propertyName(node.field.text) : typeof key === "bigint" ? Number(key) : key;
  const above = pathOf(node.operand);
  return above && (typeof step === "string" || typeof step === "number") ? [...above, step] : undefined;
}

function pathsIn({ parsed }: Expression): Path[] {
  const paths: Path[] = [];
  walk(parsed.root, (node, parent) => {
    const path = pathOf(node);
    if (path && path.length > 1 && !(parent && pathOf(parent))) paths.push(path);
  });
  return paths;
}

/** A list of conditions is long, and only their types and statuses are ever compared. */
function valueText(value: unknown, conceal: Conceal): string {
  const conditions = Array.isArray(value) && value.length > 0 && value.every((each) => asData(each).status);
  if (conditions && value.every(({ type }) => type))
    return code(conceal(value.map(({ type, status }) => `${type}=${status}`).join(", ")));
  return code(conceal(JSON.stringify(value, (_, each) => (typeof each === "bigint" ? Number(each) : each))));
}

/** `objectOf` gives the object that a name stands for, if it was read. */
export function readingsOf(
  expressions: readonly Expression[],
  objectOf: (name: string) => Data | undefined,
  conceal: Conceal,
): Reading[] {
  const readings = expressions.flatMap((expression) =>
    pathsIn(expression).flatMap(([first, ...path]): Reading[] => {
      const root = String(first);
      const object = objectOf(root);
      if (!object) return [];
      const name = (steps: Path) => code(`${root}${pathText(steps).replace(/^(?=[^[])/, ".")}`);
      const gap = path.findIndex((_, at) => valueAt(object, path.slice(0, at + 1)) === undefined);
      const value = valueAt(object, path);
      const secret = isSecret(object) && (path[0] !== "metadata" || isData(value));
      const text =
        gap >= 0
          ? `${name(path.slice(0, gap + 1))} is absent`
          : `${name(path)} is ${secret ? HIDDEN : valueText(value, conceal)}`;
      return [{ expression, root, object, absent: gap >= 0, text }];
    }),
  );
  return [...new Map(readings.map((reading) => [reading.text, reading])).values()];
}

/** Whether a field names a Secret, so that an error about it may quote a value that was never read. */
export function namesSecret(graph: TypedGraph, { expressions, resource }: Field): boolean {
  const { source } = graph;
  const names = expressions.flatMap((expression) => graph.checked(expression).free);
  const named = names.flatMap(({ name }) => source.scopeOf(resource).lookup(name) ?? []);
  // A `def` or a nested graph may pass on any value.
  const suspects = named.some(({ role }) => role === "def" || role === "graph") ? source.resources : named;
  return suspects.some(({ gvk }) => gvk?.kind === "Secret");
}
