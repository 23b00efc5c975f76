import { writtenAt } from "../../kro/model/refusals";
import { code } from "../../text/words";
import { asMapping, entryAt } from "../../yaml/tree";
import type { Rule } from "../rule";
import { keyAdvice } from "../shared/spelling";
import { definedAt, refusalsFor, subjectOf } from "./shared/values";

export const unknownField: Rule = {
  id: "instance/unknown-field",
  severity: "error",
  summary: "An instance has a field that its RGD does not declare.",
  check: {
    *instance(instance) {
      for (const { path, allowed } of refusalsFor(instance, "unknown-field")) {
        const holder = path.slice(0, -1);
        const mapping = asMapping(writtenAt(instance.node, holder).node);
        const entry = entryAt(mapping, String(path.at(-1)));
        if (!mapping || !entry || !allowed) continue;
        const { hint, fixes } = keyAdvice(mapping, entry, allowed);
        const message = `${subjectOf(instance, holder)} has no field ${code(entry.name)}.${hint}`;
        yield { range: entry.key, message, fixes, related: definedAt(instance) };
      }
    },
  },
};
