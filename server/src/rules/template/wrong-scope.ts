import { safeFix } from "../../text/finding";
import { removeEntry } from "../../yaml/edits";
import { asMapping, headOf, isNull, isText, nodeAt } from "../../yaml/tree";
import type { Rule } from "../rule";

export const wrongScope: Rule = {
  id: "template/wrong-scope",
  severity: "error",
  summary: "A cluster-scoped kind has a namespace, or a namespaced one has none to inherit.",
  check: {
    *resource(graph) {
      for (const resource of graph.source.resources) {
        const definition = graph.definitionOf(resource);
        const metadata = asMapping(nodeAt(resource.body, "metadata"));
        if (!definition || !metadata) continue;
        const { kind } = definition.gvk;
        const namespace = metadata.entries.get("namespace");
        const blank =
          !namespace || isNull(namespace.value) || (isText(namespace.value) && !namespace.value.value.trim());
        // An external reference is a Go struct, from which an empty namespace vanishes. A Graph passes over one too.
        if (definition.namespaced === false && namespace && !(blank && (resource.external || !graph.spec))) {
          yield {
            range: namespace.key,
            message: `${kind} is cluster-scoped, so it cannot have a namespace.`,
            fixes: safeFix("Remove the namespace", removeEntry(metadata, namespace)),
          };
        } else if (
          definition.namespaced &&
          !graph.source.namespaced &&
          blank &&
          !resource.bySelector &&
          !metadata.damaged
        ) {
          yield {
            range: namespace?.key ?? headOf(metadata),
            message: `${kind} needs \`metadata.namespace\`: with \`scope: Cluster\`, the instance has none to pass on.`,
          };
        }
      }
    },
  },
};
