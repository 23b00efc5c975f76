import type { Rule } from "../rule";
import { marksOf } from "../shared/refusals";
import { definedAt, refusalsFor, subjectOf } from "./shared/values";

export const brokenRule: Rule = {
  id: "instance/broken-rule",
  severity: "error",
  summary: "A value in an instance fails a `validation` rule of its RGD.",
  check: {
    instance: (instance) =>
      refusalsFor(instance, "rule").map((refusal) => ({
        range: marksOf(instance.node, refusal).range,
        message: `${subjectOf(instance, refusal.path)} ${refusal.message}.`,
        related: definedAt(instance),
      })),
  },
};
