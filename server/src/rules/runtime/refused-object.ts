import type { RenderFault } from "../../kro/render/faults";
import type { Rule } from "../rule";
import { onGraph, onInstance, onTrials, resourceText } from "../shared/render-faults";

const describe = (fault: RenderFault): string => `the API server will refuse ${resourceText(fault)}: ${fault.reason}`;

export const refusedObject: Rule = {
  id: "runtime/refused-object",
  severity: "warning",
  summary: "An instance or a Graph renders an object that the API server will refuse.",
  check: {
    instance: (instance) =>
      onInstance(instance, "refused", ([first]) => ({
        message: `For this ${first.input ? "value" : "instance"}, ${describe(first)}`,
      })),
    graph: (graph) => onGraph(graph, "refused", describe),
    rgdResource: (rgd) => onTrials(rgd, ({ kind }) => kind === "refused", describe),
  },
};
