import { canonical, contradiction } from "../../kro/model/guards";
import { inclusionOf } from "../../kro/model/inclusion";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { GraphNode } from "../../kro/read/node";
import { applyEdits, insert, replace } from "../../text/edit";
import { unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import { editValue } from "../../yaml/edits";
import { headOf, nodeAt, type Text, textAt } from "../../yaml/tree";
import type { Rule } from "../rule";

export const sameObject: Rule = {
  id: "ownership/same-object",
  severity: "warning",
  summary: "Two resources that are included together render one object.",
  check: {
    *graph(graph) {
      const earlier = new Map<string, GraphNode[]>();
      for (const resource of graph.source.resources) {
        const name = nameOf(resource);
        const identity = name && identityOf(graph, resource, name);
        if (!identity) continue;
        const rivals = earlier.get(identity) ?? [];
        const first = rivals.find((rival) => includedTogether(graph, rival, resource));
        earlier.set(identity, rivals);
        if (!first) {
          rivals.push(resource);
          continue;
        }
        const suffix = insert(name.value.trimEnd().length, `-${resource.id.toLowerCase()}`);
        yield {
          range: headOf(name),
          message:
            `${code(resource.path)} and ${code(first.path)} render the same ${resource.gvk?.kind}, and kro cannot apply both. ` +
            `Merge them, rename one, or give them opposite \`includeWhen\` conditions.`,
          related: [{ range: headOf(nameOf(first) ?? name), message: `The name of ${code(first.id)}.` }],
          fixes: unsafeFix("Add the id to the name", name === nameOf(first) ? undefined : editValue(name, [suffix])),
        };
      }
    },
  },
};

const nameOf = ({ body }: GraphNode): Text | undefined => textAt(body, "metadata", "name");

function identityOf(graph: TypedGraph, resource: GraphNode, name: Text): string | undefined {
  const { gvk, role, body, iterators, fields } = resource;
  if (!gvk || role !== "template" || graph.source.scopeOf(resource).isRepeated(resource.id)) return undefined;
  const spelt = (text: Text | undefined) => {
    const expressions = fields.find(({ scalar }) => scalar === text)?.expressions ?? [];
    const edits = expressions.map(({ outer, parsed, text, wellFormed }) =>
      replace(outer, `\${${wellFormed ? canonical(parsed.root) : text}}`),
    );
    return applyEdits(text?.value ?? "", edits);
  };
  const namespace = textAt(body, "metadata", "namespace");
  const inherits = !namespace || /^\$\{\s*schema\.metadata\.namespace\s*\}$/.test(namespace.value);
  const dimensions = iterators.map((each) => [each.name, spelt(each.field?.scalar)]);
  // In another scope, an expression may mean other nodes.
  const scope = fields.length > 0 && /\$\{/.test(name.value + namespace?.value) ? resource.parent?.path : undefined;
  const isUnknown = nodeAt(body, "metadata", "namespace")?.kind === "unreadable";
  return isUnknown
    ? undefined
    : JSON.stringify([scope, gvk.group, gvk.kind, inherits ? "" : spelt(namespace), spelt(name), dimensions]);
}

function includedTogether(graph: TypedGraph, a: GraphNode, b: GraphNode): boolean {
  const inclusion = inclusionOf(graph);
  const requirements = [...inclusion.requirements(a), ...inclusion.requirements(b)];
  // A constant `false` turns a resource off.
  const turnedOff = requirements.some(({ field }) => field.whole?.text.trim() === "false");
  return (inclusion.implies(a, b) || inclusion.implies(b, a)) && !turnedOff && !contradiction(requirements);
}
