import { code } from "../../text/words";
import { headOf, nodeAt } from "../../yaml/tree";
import type { Rule } from "../rule";
import { type Baseline, baselinesOf } from "./shared/baselines";

const identity = ({ gvk, namespaced }: Pick<Baseline, "gvk" | "namespaced">) =>
  new Map([
    ["group", gvk.group],
    ["apiVersion", gvk.version],
    ["kind", gvk.kind],
    ["scope", namespaced ? "Namespaced" : "Cluster"],
  ]);

export const immutableField: Rule = {
  id: "compat/immutable-field",
  severity: "error",
  summary: "An existing RGD changes its kind, group, version or scope.",
  curedElsewhere: true,
  check: {
    *rgd(rgd, inputs) {
      const { gvk, namespaced, schema } = rgd.source;
      if (!gvk || !schema || schema.damaged) return;
      const now = identity({ gvk, namespaced });
      for (const baseline of baselinesOf(rgd, inputs).filter(({ sameRgd }) => sameRgd)) {
        for (const [key, value] of identity(baseline)) {
          if (now.get(key) === value) continue;
          yield {
            range: headOf(nodeAt(schema, key) ?? schema),
            message:
              `${code(key)} is ${code(value)} in ${baseline.name}, and cannot change: no annotation allows it. ` +
              "Write a second RGD, with a name and a kind of its own.",
          };
        }
      }
    },
  },
};
