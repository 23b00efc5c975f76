import { sourceFault } from "../source-fault";

export const javascriptInCel = sourceFault({
  id: "structure/javascript-in-cel",
  summary: "TypeKro copies JavaScript into CEL, where it means nothing.",
  fault: "javascript-in-cel",
  advice: "Use only spec fields, literals and comparisons here, or write it with `Cel.expr`.",
});
