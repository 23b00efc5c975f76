import { sourceFault } from "../source-fault";

export const optionalFlag = sourceFault({
  id: "structure/optional-flag",
  summary: "An optional boolean is tested for truth, and TypeKro tests only that it is set.",
  fault: "optional-flag",
  advice: "Compare it with `true`.",
});
