import { inclusionOf } from "../../kro/model/inclusion";
import { namesIn } from "../../kro/model/references";
import { MARKER } from "../../kro/model/typekro-leftovers";
import type { GraphNode } from "../../kro/read/node";
import type { Rgd } from "../../kro/read/rgd";
import { insert } from "../../text/edit";
import { unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import { editValue } from "../../yaml/edits";
import { headOf, type Text, textAt } from "../../yaml/tree";
import type { Rule } from "../rule";
import { isApplied } from "./shared/templates";

const isFixed = (text: Text | undefined): text is Text =>
  !!text?.value && !/\$\{|\{\{/.test(text.value) && !MARKER.test(text.value);

const isNamedByInstance = ({ bodyFields }: GraphNode): boolean =>
  bodyFields.some(
    ({ path, expressions }) =>
      path.join(".") === "metadata.name" && expressions.some(({ parsed }) => namesIn(parsed.root).includes("schema")),
  );

const saysSingleton = ({ node, title }: Rgd): boolean =>
  /singleton/i.test(`${textAt(node, "metadata", "name")?.value} ${title.name}`);

export const sharedName: Rule = {
  id: "runtime/shared-name",
  severity: "warning",
  summary: "Every instance in the cluster renders the same object, so only the first can own it.",
  check: {
    *rgd(rgd) {
      const shared = [];
      const templates = rgd.source.resources.filter((resource) => isApplied(rgd, resource));
      for (const resource of templates) {
        const name = textAt(resource.body, "metadata", "name");
        const clusterScoped = rgd.definitionOf(resource)?.namespaced === false;
        const fixed = isFixed(name) && (clusterScoped || isFixed(textAt(resource.body, "metadata", "namespace")));
        // With a condition, all instances but one can leave it out.
        if (fixed && inclusionOf(rgd).conditions(resource).length === 0) shared.push({ resource, name });
      }
      // Where no name depends on the instance, the RGD is meant to have only one.
      const perInstance = shared.length > 0 && !saysSingleton(rgd.source) && templates.some(isNamedByInstance);
      for (const { resource, name } of perInstance ? shared : []) {
        const canRename = resource.gvk?.kind !== "CustomResourceDefinition";
        const prefix = `${rgd.source.namespaced ? `\${schema.metadata.namespace}-` : ""}\${schema.metadata.name}-`;
        yield {
          range: headOf(name),
          message:
            `Every instance renders the same ${resource.gvk?.kind} ${code(name.value)}, so a second instance fails: the first owns it. ` +
            `Name it after the instance, or create it elsewhere and read it with \`externalRef\`.`,
          fixes: unsafeFix("Name it after the instance", canRename ? editValue(name, [insert(0, prefix)]) : undefined),
        };
      }
    },
  },
};
