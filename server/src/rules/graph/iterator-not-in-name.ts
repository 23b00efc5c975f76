import { namesSeenByKro } from "../../kro/model/references";
import { nameProblem } from "../../kro/read/names";
import { insert } from "../../text/edit";
import { unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import { editValue } from "../../yaml/edits";
import { asMapping, nodeAt, textAt } from "../../yaml/tree";
import type { Rule } from "../rule";

export const iteratorNotInName: Rule = {
  id: "graph/iterator-not-in-name",
  severity: "error",
  summary: "A collection's members would share one name, because an iterator is not part of it.",
  check: {
    *resource(graph) {
      for (const resource of graph.source.resources) {
        const metadata = asMapping(nodeAt(resource.body, "metadata"));
        const isApplied = resource.role === "template" || resource.role === "patch";
        if (resource.iterators.length === 0 || !isApplied || !metadata || metadata.damaged) continue;
        const keys = graph.definitionOf(resource)?.namespaced === false ? ["name"] : ["name", "namespace"];
        const identity = resource.bodyFields
          .filter((field) => keys.some((key) => nodeAt(metadata, key) === field.scalar) || resource.givesKind(field))
          .flatMap((field) => field.expressions);
        // A misspelt iterator there is reported as that.
        const unsure =
          keys.some((key) => nodeAt(metadata, key)?.kind === "unreadable") ||
          identity.some(
            (each) => !each.wellFormed || graph.checked(each).errors.some((error) => error.code === "unknown-name"),
          );
        const used = new Set(identity.flatMap((each) => namesSeenByKro(graph, each)).map(({ name }) => name));
        const name = textAt(metadata, "name");
        for (const { name: iterator, entry, field } of resource.iterators) {
          if (
            unsure ||
            used.has(iterator) ||
            nameProblem(iterator, resource.grammar) ||
            graph.source.scopeOf(resource).lookup(iterator)
          )
            continue;
          const list = field?.whole && graph.resultOf(field.whole);
          const element = list?.kind === "list" ? list.element.kind : undefined;
          const part = element === "string" ? iterator : element === "int" && `string(${iterator})`;
          const edits =
            name && part ? editValue(name, [insert(name.value.trimEnd().length, `-\${${part}}`)]) : undefined;
          yield {
            range: entry.key,
            message: `${code(iterator)} must be part of \`metadata.name\`${keys.length > 1 ? " or `metadata.namespace`" : ""}, or the members of this collection would be one object.`,
            related: name ? [{ range: name, message: "The name does not use it." }] : [],
            fixes: unsafeFix(`Add ${code(iterator)} to the name`, edits),
          };
        }
      }
    },
  },
};
