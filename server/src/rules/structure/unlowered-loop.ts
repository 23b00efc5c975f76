import { sourceFault } from "../source-fault";

export const unloweredLoop = sourceFault({
  id: "structure/unlowered-loop",
  summary: "A loop over a spec value makes resources, and TypeKro does not turn it into `forEach`.",
  fault: "unlowered-loop",
  advice:
    "Loop over a list of the spec in the composition's function, with the factory call and a literal `id` in the loop.",
});
