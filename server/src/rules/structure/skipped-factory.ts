import { sourceFault } from "../source-fault";

export const skippedFactory = sourceFault({
  id: "structure/skipped-factory",
  summary: "A factory call in a composition's function never runs, and TypeKro adds an empty resource for it.",
  fault: "skipped-factory",
  advice: "Move the call into a helper outside the composition's function, where TypeKro does not look.",
});
