import { sourceFault } from "../source-fault";

export const unsupportedType = sourceFault({
  id: "schema/unsupported-type",
  summary: "A composition's spec has an arktype definition that TypeKro cannot write as SimpleSchema.",
  fault: "unsupported-type",
});
