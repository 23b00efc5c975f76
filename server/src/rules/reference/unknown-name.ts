import { sourceFault } from "../source-fault";

export const unknownName = sourceFault({
  id: "reference/unknown-name",
  summary: "CEL text in a composition names something that is no resource.",
  fault: "unknown-name",
});
