import { possibleNamesakes } from "../../kro/model/namesakes";
import type { TypedRgd } from "../../kro/model/typed-rgd";
import type { RenderFault } from "../../kro/render/faults";
import type { Rule } from "../rule";
import { onGraph, onInstance, onTrials, resourceText } from "../shared/render-faults";

const describe = (fault: RenderFault): string => `kro cannot render ${resourceText(fault)}. ${fault.reason}`;

const failures = (rgd: TypedRgd) => onTrials(rgd, ({ kind }) => kind === "failed", describe);

export const failedResource: Rule = {
  id: "runtime/failed-resource",
  severity: "warning",
  summary: "For some instance an expression fails, or a collection's members clash.",
  check: {
    instance: (instance) =>
      onInstance(instance, "failed", ([first]) => ({
        message: `For this ${first.input ? "value" : "instance"}, ${describe(first)}`,
      })),
    graph: (graph) => onGraph(graph, "failed", describe),
    rgdResource: failures,
    // Two resources that render one object fail only when they are tried together.
    rgd: (rgd) => possibleNamesakes(rgd).flatMap((resources) => failures(rgd.narrowedTo(resources))),
  },
};
