import { literalFaults } from "../../kro/model/literals";
import { contributionOf } from "../../kro/read/patch";
import { code } from "../../text/words";
import { asMapping, entryAt, headOf, nodeAt } from "../../yaml/tree";
import type { Rule } from "../rule";

/** With these a patch could end an object that it does not own. */
const REFUSED = ["ownerReferences", "finalizers", "deletionTimestamp", "uid"];

export const invalidPatch: Rule = {
  id: "graph/invalid-patch",
  severity: "error",
  summary: "A patch sets nothing, sets `status` beside other fields, or sets what keeps its object alive.",
  check: {
    *resource(graph) {
      for (const resource of graph.source.resources) {
        const { role, node, body } = resource;
        if (role !== "patch" || !body) continue;
        const metadata = asMapping(nodeAt(body, "metadata"));
        const refused = REFUSED.flatMap((key) => entryAt(metadata, key) ?? []);
        for (const { key, name } of refused) {
          yield {
            range: key,
            message: `A patch cannot set ${code(`metadata.${name}`)}, because it does not own the object.`,
          };
        }
        const { status, main } = contributionOf(resource);
        const unknown = literalFaults(graph).flatMap((fault) => (fault.fault === "unknown-field" ? fault.entry : []));
        const other = main.find((entry) => !refused.includes(entry) && !unknown.includes(entry));
        if (status && other) {
          yield {
            range: status.key,
            message: `A patch sets either \`status\` or other fields, and this one also sets ${code(other.name)}. Split it into two patches.`,
            related: [{ range: other.key, message: "The other field is here." }],
          };
        } else if (!status && main.length === 0 && metadata && !metadata.damaged && !body.damaged) {
          yield {
            range: entryAt(node, "patch")?.key ?? headOf(body),
            message: "This patch only names its object. Give it a field to set, or read the object with a `ref`.",
          };
        }
      }
    },
  },
};
