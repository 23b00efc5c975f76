import { sourceFault } from "../source-fault";

export const computedKey = sourceFault({
  id: "structure/computed-key",
  summary: "A key is made from a spec value.",
  fault: "computed-key",
  advice: "Build the whole map with `Cel.expr`.",
});
