import { sourceFault } from "../source-fault";

export const namespaceUse = sourceFault({
  id: "hoisted/namespace-use",
  summary: "A resource uses a Namespace that TypeKro moves out of the graph.",
  fault: "namespace-use",
  advice: "Use the expression that names the Namespace, or read it through an `externalRef` with another id.",
});
