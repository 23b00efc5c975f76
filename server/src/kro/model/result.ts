import type { Type } from "../../cel/types";
import { CONDITION } from "../library";
import type { Field } from "../read/node";
import { type Misfit, misfit } from "./fit";
import { isCondition } from "./scope";
import type { TypedGraph } from "./typed-graph";

const isBoolean = (type: Type): boolean => type.kind === "bool" || type.kind === "unknown";

/** Why kro refuses a value of this type in this field, if it does. */
export function resultMisfit(graph: TypedGraph, field: Field, type: Type): Misfit | undefined {
  if (type.kind === "unknown" || (type.kind === "dyn" && graph.source.grammar.takesDyn)) return undefined;
  switch (field.position) {
    case "includeWhen":
    case "readyWhen":
      return isBoolean(type.kind === "optional" ? type.value : type) ? undefined : {};
    case "forEach":
      return type.kind === "list" ? undefined : {};
    case "status": {
      if (!isCondition(field, graph.release) || field.path.length !== 2) return undefined;
      const item = type.kind === "list" ? type.element : type;
      return item === CONDITION || item.kind === "dyn" || item.kind === "unknown" ? undefined : {};
    }
    case "template": {
      if (!field.whole && !graph.release.joinsTemplates) return undefined;
      const expectation = graph.expectationOf(field);
      return misfit(type, expectation.type, expectation.comparesStructs);
    }
  }
}
