import type { RenderFault } from "../../kro/render/faults";
import type { Rule } from "../rule";
import { onInstance, onTrials, resourceText } from "../shared/render-faults";

const describe = (fault: RenderFault): string => `kro cannot render ${resourceText(fault)}. ${fault.reason}`;

export const failedResource: Rule = {
  id: "runtime/failed-resource",
  severity: "warning",
  summary: "For some instance an expression fails, or a collection's members clash.",
  check: {
    instance: (instance) =>
      onInstance(instance, "failed", ([first]) => ({
        message: `For this ${first.input ? "value" : "instance"}, ${describe(first)}`,
      })),
    rgd: (rgd) => onTrials(rgd, ({ kind }) => kind === "failed", describe),
  },
};
