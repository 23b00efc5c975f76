import { parse } from "../../cel/parser";
import { misfit } from "../../kro/model/fit";
import { refusedLiterals } from "../../kro/model/literals";
import type { TypedRgd } from "../../kro/model/typed-rgd";
import { Field } from "../../kro/read/node";
import { propertyOf } from "../../kube/schema/schema";
import { replace } from "../../text/edit";
import { unsafeFix } from "../../text/finding";
import { contains } from "../../text/range";
import { code } from "../../text/words";
import { editValue } from "../../yaml/edits";
import { sourceRange } from "../../yaml/offsets";
import { isText, visit } from "../../yaml/tree";
import type { Report, Rule } from "../rule";

export const goTemplate: Rule = {
  id: "runtime/go-template",
  severity: "warning",
  summary: "A template reads the instance with `{{ }}`, which nothing expands.",
  check: {
    rgd: (rgd) =>
      (rgd.source.file.text.includes("{{") ? rgd.source.resources : []).flatMap((resource) => {
        const reports: Report[] = [];
        if (!resource.body) return reports;
        visit(resource.body, (node, path) => {
          if (!isText(node) || !node.value.includes("{{") || PASSES_A_TEMPLATE.test(node.value)) return;
          if (refusedLiterals(rgd).has(node)) return;
          reports.push(...leftovers(rgd, new Field(node, "template", [...path], resource)));
        });
        return reports;
      }),
  },
};

/** As `kubectl get -o go-template` does, to a program that expands it. */
const PASSES_A_TEMPLATE = /go-template|--template|--format/;
const ACTION = /\{\{-? *\.?(schema\.)?((?:spec|metadata)\.(\w+)(?:\.\w+)*) *(\|[^{}\n]*)?-?\}\}/g;

function* leftovers(rgd: TypedRgd, field: Field): Generator<Report> {
  const { scalar, expressions } = field;
  for (const { 0: action, 1: root, 2: path = "", 3: name = "", 4: pipeline, index } of scalar.value.matchAll(ACTION)) {
    const part = { start: index, end: index + action.length };
    // Many kinds expand `{{ }}` themselves, so only what names this RGD's own spec is ours to judge.
    const ours = root || (path.startsWith("spec.") && propertyOf(rgd.simpleSchema.spec, name));
    if (!ours || expressions.some(({ outer }) => contains(outer, part))) continue;
    const cel = pipeline ? undefined : fitting(rgd, field, `schema.${path}`, action === scalar.value);
    yield {
      range: sourceRange(scalar, part),
      message: `kro does not expand \`{{ }}\`, so this is sent as text. Write ${code(`\${${cel ?? `schema.${path}`}}`)}.`,
      fixes: unsafeFix("Use a kro expression", cel ? editValue(scalar, [replace(part, `\${${cel}}`)]) : undefined),
    };
  }
}

const fitting = (rgd: TypedRgd, field: Field, path: string, whole: boolean): string | undefined =>
  [path, `string(${path})`].find((text) => {
    const { errors, type } = rgd.checkIn(field, parse(text).root);
    return errors.length === 0 && (whole ? !misfit(type, rgd.expectationOf(field).type, true) : rgd.isText(type));
  });
