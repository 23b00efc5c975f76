import { sourceFault } from "../source-fault";

export const unescapedVariable = sourceFault({
  id: "reference/unescaped-variable",
  summary: "A string in a composition holds a `${…}` that is meant for a shell, and kro reads it.",
  fault: "unescaped-variable",
  advice: "Escape it as a CEL string.",
});
