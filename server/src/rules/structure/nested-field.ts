import { sourceFault } from "../source-fault";

export const nestedField = sourceFault({
  id: "structure/nested-field",
  summary: "A nested composition tests or loops over a field, and TypeKro cannot put the caller's value in its place.",
  fault: "nested-field",
  advice: "Pass a spec field of the same name, or make it an option of a function that returns the composition.",
});
