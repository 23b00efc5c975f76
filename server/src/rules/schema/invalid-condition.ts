import { type Call, type Expr, stringConstant, ungroup } from "../../cel/ast";
import { BUILT_IN_CONDITIONS } from "../../kro/model/instance-kind";
import { resultMisfit } from "../../kro/model/result";
import { isCondition } from "../../kro/model/scope";
import { describeType } from "../../kro/model/type-words";
import type { TypedRgd } from "../../kro/model/typed-rgd";
import type { Expression } from "../../kro/read/node";
import type { Release } from "../../kro/releases";
import { replace } from "../../text/edit";
import type { Range } from "../../text/range";
import { code, nearest, series } from "../../text/words";
import { headOf, isText, type Node, nodeAt } from "../../yaml/tree";
import type { Report, Rule } from "../rule";
import { respell } from "../shared/spelling";

const STATUSES = ["True", "False", "Unknown"];

const beforeConditions = (release: Release): boolean => !release.customConditions;

export const invalidCondition: Rule = {
  id: "schema/invalid-condition",
  severity: "error",
  summary: "`status.conditions` is not a list of well-formed conditions.",
  check: {
    *rgd(rgd) {
      const conditions = nodeAt(rgd.source.schema, "status", "conditions");
      if (!conditions || conditions.kind === "unreadable" || !rgd.release.customConditions) return;
      if (conditions.kind !== "list") {
        yield {
          range: headOf(conditions),
          message:
            `In kro ${rgd.release.version}, \`status.conditions\` must be a list of \`\${runtime.newCondition(…)}\`. ` +
            "To pass another resource's conditions through, give this field another name.",
          acceptedBy: beforeConditions,
        };
        return;
      }
      const entries = new Set<Node>(rgd.source.statusFields.map(({ scalar }) => scalar));
      for (const item of conditions.items.filter((each) => each.kind !== "unreadable" && !entries.has(each))) {
        const message =
          'A condition is one expression, such as `${runtime.newCondition({type: "Healthy", status: "True"})}`.';
        yield { range: headOf(item), message, acceptedBy: (release) => !isText(item) && beforeConditions(release) };
      }
      const declared = new Map<string, { expression: Expression; range: Range }>();
      for (const field of rgd.source.statusFields) {
        const isEntry = field.path.length === 2 && isCondition(field, rgd.release);
        if (isEntry && field.whole && rgd.isSound(field.whole)) yield* judge(rgd, field.whole, declared);
      }
    },
  },
};

function* judge(
  rgd: TypedRgd,
  expression: Expression,
  declared: Map<string, { expression: Expression; range: Range }>,
): Generator<Report> {
  const { type, calls } = rgd.checked(expression);
  if (resultMisfit(rgd, expression.field, type)) {
    const message = `A condition must give \`runtime.newCondition(…)\` or a list of them, not ${describeType(type)}.`;
    yield { range: expression.rangeOf(expression.parsed.root), message, acceptedBy: beforeConditions };
  }
  for (const call of calls.keys()) {
    const [owner, wanted] = call.name.text === "condition" ? call.args : [];
    if (owner?.kind === "ident" && owner.name === "schema") {
      yield* oneOf(
        expression,
        wanted,
        BUILT_IN_CONDITIONS,
        "From `schema`, `runtime.condition` reads only kro's own conditions:",
      );
    }
    if (call.name.text !== "newCondition") continue;
    yield* oneOf(expression, argument(call, "status"), STATUSES, "A condition's status is");
    const node = argument(call, "type");
    const name = stringConstant(node);
    if (!node || name === undefined) continue;
    const range = expression.rangeOf(node);
    const earlier = declared.get(name) ?? { expression, range };
    declared.set(name, earlier);
    if (!name) yield { range, message: "A condition's type cannot be empty." };
    else if (earlier.expression !== expression) {
      const related = [{ range: earlier.range, message: "It is first declared here." }];
      yield { range, message: `Another entry already declares the condition ${code(name)}.`, related };
    }
  }
}

function argument({ args: [record] }: Call, key: string): Expr | undefined {
  const map = record && ungroup(record);
  return map?.kind === "map"
    ? map.entries.find((entry) => entry.key.kind === "ident" && entry.key.name === key)?.value
    : undefined;
}

function* oneOf(expression: Expression, node: Expr | undefined, valid: string[], lead: string): Generator<Report> {
  const value = stringConstant(node);
  if (!node || value === undefined || valid.includes(value)) return;
  yield {
    range: expression.rangeOf(node),
    message: `${lead} ${series(valid.map(code), "or")}.`,
    fixes: respell(value, nearest(value, valid), (text) => expression.edit(replace(node, `"${text}"`))),
  };
}
