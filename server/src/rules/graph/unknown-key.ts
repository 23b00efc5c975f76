import { shapeFaults } from "../../kro/model/shape-faults";
import { code } from "../../text/words";
import { pathText } from "../../yaml/tree";
import type { Rule } from "../rule";
import { keyAdvice } from "../shared/spelling";

const HINTS = new Map([
  ["dependsOn", " kro works out the order from expressions: read a field of the other resource."],
  ["externalRef", " A node that reads an object has a `ref`."],
]);

export const unknownKey: Rule = {
  id: "graph/unknown-key",
  severity: "error",
  summary: "The RGD has a key that kro's API lacks.",
  check: {
    *graph(graph) {
      for (const fault of shapeFaults(graph)) {
        if (fault.fault !== "unknown-key") continue;
        const { entry, mapping, path, schema } = fault;
        const { hint, fixes } = keyAdvice(mapping, entry, Object.keys(schema.properties ?? {}));
        const later = graph.release.absentKeys.includes(entry.name);
        const where = path.length > 0 ? code(pathText(path)) : graph.source.grammar.words.document;
        yield {
          range: entry.key,
          message: `${where} has no key ${code(entry.name)}${later ? ` in kro ${graph.release.version}.` : `.${HINTS.get(entry.name) ?? hint}`}`,
          fixes,
          acceptedBy: (release) =>
            later && !shapeFaults(graph.under(release)).some((other) => "entry" in other && other.entry === entry),
        };
      }
    },
  },
};
