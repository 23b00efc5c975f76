import { namesIn } from "../../kro/model/references";
import { namedBy, templatesOf, type Written } from "../../kro/model/written";
import { unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import { removeEntry } from "../../yaml/edits";
import { asMapping, entryAt, headOf } from "../../yaml/tree";
import type { Rule } from "../rule";

export const replicasBesideAutoscaler: Rule = {
  id: "lifecycle/replicas-beside-autoscaler",
  severity: "warning",
  summary: "A template sets `replicas` on an object that an autoscaler of the same graph scales.",
  check: {
    *graph(graph) {
      const reported = new Set<unknown>();
      for (const scaler of templatesOf(graph, "HorizontalPodAutoscaler", "ScaledObject")) {
        const reference = scaler.at("spec", "scaleTargetRef");
        // KEDA scales a Deployment unless it is told otherwise.
        const kind = reference.at("kind").absent ? "Deployment" : reference.at("kind").text;
        if (typeof kind !== "string" || isPinned(scaler)) continue;
        for (const target of namedBy(reference.at("name"), templatesOf(graph, kind))) {
          const spec = asMapping(target.at("spec").node);
          const entry = entryAt(spec, "replicas");
          if (!spec || !entry || reported.has(entry) || givesWay(target.at("spec", "replicas"))) continue;
          reported.add(entry);
          const { id, includeWhen } = scaler.resource;
          const always = includeWhen.length === 0;
          yield {
            range: entry.key,
            message:
              `${code(id)} scales this ${kind}, and kro sets \`replicas\` back each time that it does. ` +
              (always ? "Remove `replicas`." : `Leave \`replicas\` out whenever ${code(id)} is included.`),
            related: [{ range: headOf(reference.node ?? spec), message: `The target of ${code(id)}.` }],
            fixes: unsafeFix("Remove `replicas`", always ? removeEntry(spec, entry) : undefined),
          };
        }
      }
    },
  },
};

const isPinned = (scaler: Written): boolean =>
  scaler.at("spec", "minReplicas").equals(scaler.at("spec", "maxReplicas"));

/** The count may be left out, or is read from the cluster. */
function givesWay({ absent, node, resource, graph }: Written): boolean {
  const expressions = resource.bodyFields.find(({ scalar }) => scalar === node)?.expressions ?? [];
  return (
    absent ||
    expressions.some(
      ({ text, parsed }) =>
        /\b(omit\(|null\b|optional\.none\()/.test(text) ||
        [...namesIn(parsed.root)].some(
          (name) => graph.source.scopeOf(resource).lookup(name)?.gvk?.kind === resource.gvk?.kind,
        ),
    )
  );
}
