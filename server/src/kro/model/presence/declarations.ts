import { type Expr, ungroup } from "../../../cel/ast";
import { propertyName } from "../../../cel/property-names";
import type { Type } from "../../../cel/types";
import { SchemaStruct } from "../../../kube/schema/cel-types";
import type { Expression } from "../../read/node";
import type { Declaration } from "../../read/simpleschema/build";
import type { TypedGraph } from "../typed-graph";
import { chainOf, isStep, keyOf } from "./paths";

/** The spec field of this name in a struct. A field is known by its declaration, whatever variable leads to it. */
export function declaredIn(graph: TypedGraph, owner: Type | undefined, name: string): Declaration | undefined {
  const struct = owner?.kind === "optional" ? owner.value : owner;
  const schema = struct instanceof SchemaStruct ? struct.property(name) : undefined;
  return schema && graph.declarationOf(schema);
}

export function declarationOf(graph: TypedGraph, expression: Expression, read: Expr): Declaration | undefined {
  const node = ungroup(read);
  if (node.kind !== "select") return undefined;
  return declaredIn(graph, graph.checked(expression).types.get(node.operand), node.field.text);
}

/** What a read gives for an instance that sets nothing on the way to it. */
export function defaultOf(graph: TypedGraph, expression: Expression, read: Expr): unknown {
  const node = ungroup(read);
  if (!isStep(node)) return undefined;
  const [holder, key] = [defaultOf(graph, expression, node.operand), keyOf(node)];
  const held = holder && key !== undefined && Object.hasOwn(holder, key) ? Reflect.get(holder, key) : undefined;
  return held ?? declarationOf(graph, expression, node)?.schema.default;
}

/** Whether a `validation` rule on the field, or one further out that names it, may demand more than its markers do. */
export function isValidated(graph: TypedGraph, expression: Expression, read: Expr): boolean {
  const declarations = chainOf(read).steps.flatMap((step) => declarationOf(graph, expression, step) ?? []);
  const own = declarations.at(-1);
  return declarations.some((each) =>
    each.schema["x-kubernetes-validations"]?.some(({ rule }) =>
      each === own ? !rule.includes("oldSelf") : rule.includes(propertyName(own?.entry.name ?? "")),
    ),
  );
}
