import { unsafeFix } from "../../text/finding";
import { setValue } from "../../yaml/edits";
import { entryAt, nodeAt } from "../../yaml/tree";
import type { Rule } from "../rule";

export const statusState: Rule = {
  id: "runtime/status-state",
  severity: "warning",
  summary: "kro writes `status.state` itself, so the RGD's value never shows.",
  check: {
    *rgd(rgd) {
      const status = nodeAt(rgd.source.schema, "status");
      const entry = entryAt(status, "state");
      // One with no expression is refused, and reported as that.
      if (!entry || !rgd.source.statusFields.some(({ path }) => path[0] === "state")) return;
      const free = ["phase", "resourceState"].find((name) => !entryAt(status, name));
      yield {
        range: entry.key,
        message: `kro overwrites \`status.state\` with its own, such as \`ACTIVE\`, so this value never reaches an instance. Give it another name.`,
        fixes: unsafeFix(`Rename to \`${free}\``, free ? setValue(entry.key, free) : undefined),
      };
    },
  },
};
