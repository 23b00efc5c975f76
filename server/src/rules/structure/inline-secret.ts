import { sourceFault } from "../source-fault";

export const inlineSecret = sourceFault({
  id: "structure/inline-secret",
  summary: "A composition gives a Secret a value that is fixed while it renders, and TypeKro throws.",
  fault: "inline-secret",
  advice:
    "Give the lower-case `secret` a spec field or a resource's field in `stringData`, or use a Secret that exists.",
  under: () => "error",
});
