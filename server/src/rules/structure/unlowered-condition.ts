import { sourceFault } from "../source-fault";

export const unloweredCondition = sourceFault({
  id: "structure/unlowered-condition",
  summary:
    "A test of a spec value decides whether a resource is made, and TypeKro does not turn it into `includeWhen`.",
  fault: "unlowered-condition",
  advice: "Use `.withIncludeWhen(…)`, which works anywhere.",
});
