import { walk } from "../cel/ast";
import { listOf, UNKNOWN } from "../cel/types";
import { statusSchema } from "../kro/model/instance-kind";
import type { TypedGraph } from "../kro/model/typed-graph";
import { TypedRgd } from "../kro/model/typed-rgd";
import { celType, SchemaStruct } from "../kube/schema/cel-types";
import type { Range } from "../text/range";
import type { Text } from "../yaml/tree";
import { type CelScope, inSource, inValue, readCel } from "./embedded";
import { nodeOfSelect, propertyOfSelect, selectedType } from "./names";
import { type Declared, declaredBy, fieldOfProperty, type Occurrence, occurrence, statusField } from "./occurrences";

function assertionScope(graph: TypedGraph): CelScope {
  function variable(name: string) {
    const resource = graph.source.resource(name);
    if (resource) {
      const object = graph.objectType(resource, name);
      return resource.collection ? listOf(object) : object;
    }
    if (!(graph instanceof TypedRgd)) return UNKNOWN;
    if (name === "status") return celType(statusSchema(graph), name) ?? UNKNOWN;
    return name === "schema" ? graph.instanceType : UNKNOWN;
  }
  return { graph, environment: graph.environment, names: () => [], variable };
}

/**
 * The names in a test case's CEL assertion about the graph at `path`. `untyped` holds the parts that read a key of
 * something whose type is not known, such as one of `objects`.
 */
export function namesInAssertion(scalar: Text, graph: TypedGraph, path: string) {
  const cel = { ...readCel(assertionScope(graph), scalar.value), scalar, start: 0 };
  const [occurrences, untyped]: [Occurrence[], Range[]] = [[], []];
  const add = (declared: Declared | undefined, part: Range) =>
    declared && occurrences.push(occurrence(declared, scalar, inValue(cel, part), cel));
  for (const ident of cel.checked.free) {
    const idNode = graph.source.resource(ident.name)?.idNode;
    add(idNode && declaredBy("resource", idNode, path), ident);
  }
  walk(cel.root, (node) => {
    if (node.kind === "index") untyped.push(inSource(cel, node.index));
    if (node.kind !== "select") return;
    const inner = nodeOfSelect(cel, node)?.idNode;
    if (inner) return void add(declaredBy("resource", inner, path), node.field);
    const property = propertyOfSelect(cel, node);
    if (!property) {
      if (!(selectedType(cel, node.operand) instanceof SchemaStruct)) untyped.push(inSource(cel, node.field));
      return;
    }
    const [root, ...above] = property.owner.name.replaceAll("[]", "").split(".");
    const key = graph.declarationOf(property.schema)?.entry.key;
    if (root === "status" && graph instanceof TypedRgd)
      add(statusField(graph, path, [...above, property.name]), node.field);
    else add(key ? declaredBy("field", key, path) : fieldOfProperty(property), node.field);
  });
  return { occurrences, untyped };
}
