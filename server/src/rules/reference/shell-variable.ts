import { causeOf } from "../../kro/model/expression-faults";
import { escapeInterpolation } from "../../kro/read/interpolation";
import type { Expression } from "../../kro/read/node";
import { replace } from "../../text/edit";
import { safeFix, unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import { editValue } from "../../yaml/edits";
import type { Rule } from "../rule";

export const shellVariable: Rule = {
  id: "reference/shell-variable",
  severity: "error",
  summary: "kro reads a shell's `${VAR}` as an expression.",
  check: {
    *resource(graph) {
      for (const { expressions, scalar } of graph.source.fields) {
        const variables = expressions.filter((each) => causeOf(graph, each)?.kind === "shell-variable");
        const escaped = (chosen: readonly Expression[]) =>
          editValue(
            scalar,
            chosen.map(({ outer, written }) => replace(outer, escapeInterpolation(written))),
          );
        const all =
          variables.length > 1
            ? unsafeFix(`Escape all ${variables.length} variables in this value`, escaped(variables))
            : [];
        for (const variable of variables) {
          // A lower-case name may be a resource that is yet to be written.
          const fix = /^[#!]?[A-Z_][A-Z\d_]*\b/.test(variable.text) ? safeFix : unsafeFix;
          yield {
            range: variable.range,
            message:
              `kro reads ${code(variable.written)} as an expression, and refuses it. ` +
              `To leave it for the shell, write ${code(escapeInterpolation(variable.written))}.`,
            fixes: [...fix("Escape this variable", escaped([variable])), ...all],
          };
        }
      }
    },
  },
};
