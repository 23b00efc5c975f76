import { sourceFault } from "../source-fault";

export const foreignResource = sourceFault({
  id: "reference/foreign-resource",
  summary: "A composition reads a resource that its own function did not make.",
  fault: "foreign-resource",
  advice: "Make it inside the function, or observe it there with `externalRef`.",
});
