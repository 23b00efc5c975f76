import { sourceFault } from "../source-fault";

export const namespaceInStatus = sourceFault({
  id: "hoisted/namespace-in-status",
  summary: "The status reads a Namespace that TypeKro moves out of the graph.",
  fault: "namespace-in-status",
  advice: "Read it through an `externalRef` with another id.",
});
