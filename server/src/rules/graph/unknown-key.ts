import { counterpartOf, shapeFaults } from "../../kro/model/shape-faults";
import { code } from "../../text/words";
import { setValue } from "../../yaml/edits";
import { pathText } from "../../yaml/tree";
import type { Rule } from "../rule";
import { keyAdvice, respell } from "../shared/spelling";

const HINTS = new Map([
  ["dependsOn", " kro works out the order from expressions: read a field of the other resource."],
  ["watch", " To read many objects, give the reference a `metadata.selector`."],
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
        const counterpart = counterpartOf(entry, schema);
        const { hint, fixes } =
          counterpart && !mapping.entries.has(counterpart)
            ? {
                hint: ` Here it is called ${code(counterpart)}.`,
                fixes: respell(entry.name, counterpart, (text) => setValue(entry.key, text)),
              }
            : keyAdvice(mapping, entry, Object.keys(schema.properties ?? {}));
        const later = graph.release.absentKeys.includes(entry.name);
        const where = path.length > 0 ? code(pathText(path)) : graph.source.grammar.words.document;
        yield {
          range: entry.key,
          message: `${where} has no key ${code(entry.name)}${later ? ` in kro ${graph.release.version}.` : `.${HINTS.get(entry.name) ?? hint}`}`,
          fixes: HINTS.has(entry.name) ? [] : fixes,
          acceptedBy: (release) =>
            later && !shapeFaults(graph.under(release)).some((other) => "entry" in other && other.entry === entry),
        };
      }
    },
  },
};
