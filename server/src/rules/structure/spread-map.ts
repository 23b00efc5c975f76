import { sourceFault } from "../source-fault";

export const spreadMap = sourceFault({
  id: "structure/spread-map",
  summary: "A map from the spec is spread or enumerated, and its keys are lost.",
  fault: "spread-map",
  advice: "Pass the map whole, or join maps with CEL's `merge`.",
});
