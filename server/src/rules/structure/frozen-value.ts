import { sourceFault } from "../source-fault";

export const frozenValue = sourceFault({
  id: "structure/frozen-value",
  summary: "JavaScript computes with a spec value, and sees only TypeKro's placeholder.",
  fault: "frozen-value",
  advice: "Pass the value as it is, put it in a template literal, or compute with `Cel.expr`.",
});
