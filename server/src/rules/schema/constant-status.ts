import { namesSeenByKro } from "../../kro/model/references";
import { BUILT_IN_TYPES } from "../../kro/read/simpleschema/build";
import { code } from "../../text/words";
import { asMapping, headOf, type Node, nodeAt, type Path, pathText, type Scalar, visit } from "../../yaml/tree";
import type { Report, Rule } from "../rule";

export const constantStatus: Rule = {
  id: "schema/constant-status",
  severity: "error",
  summary: "A status field has no expression, or one that reads nothing.",
  check: {
    rgd(rgd) {
      const reports: Report[] = [];
      const status = asMapping(nodeAt(rgd.source.schema, "status"));
      const fields = new Map(rgd.source.statusFields.map((field) => [field.scalar as Node, field]));
      const source = rgd.release.statusReadsSchema ? "a resource or `schema`" : "a resource";
      const judge = (node: Scalar, path: Path) => {
        const expressions = fields.get(node)?.expressions ?? [];
        const reads = expressions.some((each) => !rgd.isSound(each) || namesSeenByKro(rgd, each).length > 0);
        if (reads) return;
        const hint = BUILT_IN_TYPES.has(String(node.value).split(/[ |]/)[0] ?? "")
          ? " kro infers its type from that."
          : "";
        reports.push({
          range: headOf(node),
          message: `The status field ${code(pathText(path))} must be an expression that reads ${source}.${hint}`,
          acceptedBy: (release) => path[0] === "conditions" && release.customConditions && expressions.length > 0,
        });
      };
      if (!status) return reports;
      visit(status, (node, path) => {
        if (path[0] === "conditions" && rgd.release.customConditions) return false;
        if (node.kind === "scalar") judge(node, path);
        return true;
      });
      return reports;
    },
  },
};
