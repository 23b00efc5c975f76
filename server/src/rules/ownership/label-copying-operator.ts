import { LABEL_COPIERS, PART_OF } from "../../kube/labels";
import { code, series } from "../../text/words";
import type { Rule } from "../rule";

export const labelCopyingOperator: Rule = {
  id: "ownership/label-copying-operator",
  severity: "warning",
  summary: "An operator copies kro's labels onto objects of a kind in the graph, which kro then prunes.",
  check: {
    *graph({ resources }, { labelCopiers }) {
      const owned = resources.filter(({ role }) => role === "owned");
      for (const resource of owned) {
        const gvk = resource.kind?.gvk;
        const copier = [...labelCopiers, ...LABEL_COPIERS].find(
          ({ group, kind }) => group === gvk?.group && kind === gvk.kind,
        );
        const siblings = owned.filter(({ kind }) => kind && copier?.creates.includes(kind.gvk.kind));
        if (!copier || !resource.kind || siblings.length === 0) continue;
        const kinds = series([...new Set(siblings.map(({ kind }) => kind?.gvk.kind ?? ""))]);
        yield {
          ...resource.kind.kind.place,
          message:
            `The ${copier.kind} operator copies this resource's labels, \`${PART_OF}\` among them, onto the ${kinds} objects that it creates. ` +
            `This graph has that kind too, so kro prunes the operator's. ${copier.remedy ?? `Move ${code(resource.id)} into an RGD of its own.`}`,
          related: siblings.map(({ id, place, kind }) => ({
            ...place,
            message: `${code(id)} puts ${kind?.gvk.kind} in the graph.`,
          })),
        };
      }
    },
  },
};
