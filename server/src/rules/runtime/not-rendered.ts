import type { Rule } from "../rule";
import { onInstance, resourceText } from "../shared/render-faults";

export const notRendered: Rule = {
  id: "runtime/not-rendered",
  severity: "info",
  summary: "An instance is past a limit of rendering, so not all of its objects were checked.",
  check: {
    instance: (instance) =>
      onInstance(instance, "unchecked", ([first]) => ({
        message: `This instance was checked only as far as ${resourceText(first)}. ${first.reason}`,
      })).slice(0, 1),
  },
};
