import { sourceFault } from "../source-fault";

export const droppedField = sourceFault({
  id: "status/dropped-field",
  summary: "A status field names no resource, so TypeKro leaves it out of the RGD.",
  fault: "dropped-field",
  advice: "Read it from a resource in the `return`, as with `Cel.expr('settings.data.url')` on a ConfigMap.",
  severity: "warning",
  under: ({ allowLiteralStatus }) =>
    allowLiteralStatus ? undefined : allowLiteralStatus === false ? "error" : "warning",
});
