import { sourceFault } from "../source-fault";

export const unknownSpecField = sourceFault({
  id: "reference/unknown-spec-field",
  summary: "CEL text in a composition reads a field that the spec does not declare.",
  fault: "unknown-spec-field",
});
