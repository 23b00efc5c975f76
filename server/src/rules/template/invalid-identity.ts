import { literalFaults } from "../../kro/model/literals";
import { isSet } from "../../kro/model/shape-faults";
import { isApiVersion, isKind } from "../../kro/read/node";
import { code, nearest, series } from "../../text/words";
import { asText, entriesOf, entryAt, headOf, isText, nodeAt } from "../../yaml/tree";
import type { Rule } from "../rule";

const FORMS = [
  { key: "apiVersion", isValid: isApiVersion, form: "`GROUP/VERSION`, or `v1` for the core group" },
  { key: "kind", isValid: isKind, form: "a name such as `Deployment`" },
];

export const invalidIdentity: Rule = {
  id: "template/invalid-identity",
  severity: "error",
  summary: "A template's `apiVersion`, `kind` or `metadata` is missing, malformed or computed.",
  check: {
    *resource(graph) {
      // What the kind's schema has already shown to be wrong is reported as that.
      const shown = new Set(
        literalFaults(graph).map((fault) => (fault.fault === "wrong-type" ? fault.node : fault.entry.value)),
      );
      const { computesKinds } = graph.source.grammar;
      for (const { body, role, external, iterators } of graph.source.resources) {
        if (!body || role === "def") continue;
        const isMisspelt = (key: string) =>
          entriesOf(body).some(({ name, value }) => shown.has(value) && nearest(name, [key]));
        const missing = ["apiVersion", "kind", "metadata"].filter((key) => !body.entries.has(key) && !isMisspelt(key));
        if (missing.length > 0 && !external && !body.damaged) {
          yield { range: headOf(body), message: `A ${role} needs ${series(missing.map(code))}.` };
        }
        for (const { key, isValid, form } of FORMS) {
          const node = nodeAt(body, key);
          if (!node || node.kind === "unreadable" || (isText(node) ? isValid(node.value) : external)) continue;
          const computed = isText(node) && node.value.includes("${");
          if (computed && computesKinds) continue;
          const why = computed
            ? "cannot hold an expression: kro needs the schema before any instance exists"
            : `must be ${form}`;
          yield { range: headOf(node), message: `${code(key)} ${why}.` };
        }
        const metadata = external ? undefined : nodeAt(body, "metadata");
        if (metadata && metadata.kind !== "map" && metadata.kind !== "unreadable" && !shown.has(metadata)) {
          yield {
            range: headOf(metadata),
            message: "`metadata` must be written out as a map, though its values may be expressions.",
          };
        }
        // In an RGD this shows only once there is an instance. A collection's name is asked for with its iterators.
        const isSoughtThere = iterators.length > 0 && !asText(nodeAt(metadata, "namespace"))?.value.includes("${");
        if (graph.whole.spec || isSoughtThere || metadata?.kind !== "map" || metadata.damaged) continue;
        const isNamed = isSet(metadata, "name") && asText(nodeAt(metadata, "name"))?.value !== "";
        if (isNamed || entriesOf(metadata).some(({ value }) => shown.has(value))) continue;
        yield { range: entryAt(body, "metadata")?.key ?? metadata, message: `A ${role} needs \`metadata.name\`.` };
      }
    },
  },
};
