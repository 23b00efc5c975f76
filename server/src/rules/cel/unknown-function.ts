import { soundExpressions, typeErrors } from "../../kro/model/expression-faults";
import { NEWEST } from "../../kro/releases";
import { replace } from "../../text/edit";
import { advice, code, nearest } from "../../text/words";
import type { Rule } from "../rule";
import { verified } from "../shared/cel-fixes";
import { respell } from "../shared/spelling";

/** What other languages call CEL's functions. */
const FOREIGN = new Map(
  Object.entries({
    upperAscii: ["toUpper", "toUpperCase", "upper"],
    lowerAscii: ["toLower", "toLowerCase", "lower"],
    contains: ["includes"],
    size: ["len", "length", "count"],
    string: ["str", "toString"],
    exists: ["some", "any"],
    all: ["every"],
    orValue: ["default", "orElse"],
    replace: ["replaceAll"],
    "json.marshal": ["toJson", "toJSON"],
  }).flatMap(([cel, names]) => names.map((name) => [name, cel])),
);

export const unknownFunction: Rule = {
  id: "cel/unknown-function",
  severity: "error",
  summary: "An expression calls a function that kro does not have.",
  check: {
    *resource(graph) {
      const { environment, release } = graph;
      for (const { expression, error, acceptedBy } of typeErrors(graph, "unknown-function")) {
        const { node, name, receiver } = error;
        const written = node.name.text;
        const namespace = name.slice(0, Math.max(0, name.lastIndexOf(".")));
        const candidates = () => (receiver ? environment.methodsOf(receiver) : environment.inNamespace(namespace));
        const later = graph.under(NEWEST).environment.has(name);
        const suggestion = later
          ? undefined
          : (FOREIGN.get(written) ??
            nearest(
              written,
              candidates().map((each) => each.name.slice(each.name.lastIndexOf(".") + 1)),
            ));
        yield {
          range: expression.rangeOf(namespace ? { start: node.start, end: node.name.end } : node.name),
          message: `kro${later ? ` ${release.version}` : ""} has no function ${code(name)}.${advice(suggestion, [], "")}`,
          fixes: respell(written, suggestion, (text) => verified(graph, expression, [replace(node.name, text)])),
          acceptedBy,
        };
      }
      for (const expression of release.hiddenFunctions.length > 0 ? soundExpressions(graph) : []) {
        for (const [call, name] of graph.checked(expression).calls) {
          if (!release.hiddenFunctions.includes(name)) continue;
          yield {
            range: expression.rangeOf(call.name),
            message: `kro ${release.version} cannot use ${code(name)}.`,
            acceptedBy: (other) => !other.hiddenFunctions.includes(name),
          };
        }
      }
    },
  },
};
