import { sourceFault } from "../source-fault";

export const frozenChoice = sourceFault({
  id: "structure/frozen-choice",
  summary: "A test of a spec value chooses a field's value, and the choice is made once for all instances.",
  fault: "frozen-choice",
  advice: "Choose in CEL, with `Cel.cond` or `Cel.expr`.",
});
