import { sourceFault } from "../source-fault";

export const lostCheck = sourceFault({
  id: "structure/lost-check",
  summary: "A check of a spec value throws in JavaScript, which never sees an instance.",
  fault: "lost-check",
  advice: "Put the constraint in the spec's type.",
  severity: "warning",
});
