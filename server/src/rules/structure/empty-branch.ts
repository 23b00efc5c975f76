import { sourceFault } from "../source-fault";

export const emptyBranch = sourceFault({
  id: "structure/empty-branch",
  summary: "A branch never runs while TypeKro renders, so its resource is rendered without a body.",
  fault: "empty-branch",
  advice: "Use `.withIncludeWhen(…)`, or an `if` of its own.",
});
