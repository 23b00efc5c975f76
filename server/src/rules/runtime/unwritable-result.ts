import type { Type } from "../../cel/types";
import { isCondition } from "../../kro/model/scope";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { Expression } from "../../kro/read/node";
import { surround } from "../../text/edit";
import { code } from "../../text/words";
import type { Rule } from "../rule";
import { firstWorking } from "../shared/cel-fixes";
import { acceptedResults } from "./shared/templates";

export const unwritableResult: Rule = {
  id: "runtime/unwritable-result",
  severity: "warning",
  summary: "An expression gives bytes, a quantity, a URL or another value that JSON has no form for.",
  check: {
    *resource(graph) {
      for (const expression of acceptedResults(graph)) {
        const { field, parsed } = expression;
        const type = graph.resultOf(expression);
        const written = field.position === "template" || (!field.resource && !isCondition(field, graph.release));
        const message = written ? problemOf(graph, expression, type) : undefined;
        if (!message) continue;
        const converters =
          type.kind === "bytes" ? ["string", "base64.encode"] : type.kind === "opaque" ? ["string"] : [];
        const fixes = converters.flatMap((name) =>
          firstWorking(graph, expression, [
            { title: `Convert with \`${name}(…)\``, safety: "unsafe", edits: surround(parsed.root, `${name}(`, ")") },
          ]),
        );
        yield { range: expression.range, message, fixes };
      }
    },
  },
};

const BYTES_CURE = "Use `string(…)` for the text, or `base64.encode(…)`.";

function problemOf(graph: TypedGraph, expression: Expression, type: Type): string | undefined {
  if (type.kind === "optional") return problemOf(graph, expression, type.value);
  const { field } = expression;
  if (type.kind === "bytes") {
    if (!field.resource) return `kro cannot write bytes into a status, so every reconcile fails. ${BYTES_CURE}`;
    const untyped = graph.expectationOf(field).type.kind === "dyn";
    return untyped ? `This gives bytes, so the field gets their base64 and not their text. ${BYTES_CURE}` : undefined;
  }
  const opaque = opaqueIn(type);
  return (
    opaque &&
    `kro cannot write a ${code(opaque)} into an object, so the object is never applied. Give a string or a number.`
  );
}

function opaqueIn(type: Type): string | undefined {
  if (type.kind === "list") return opaqueIn(type.element);
  if (type.kind === "map" || type.kind === "optional") return opaqueIn(type.value);
  return type.kind === "opaque" ? type.name : undefined;
}
