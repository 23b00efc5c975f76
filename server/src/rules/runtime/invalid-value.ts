import type { Literal } from "../../cel/ast";
import { MARKER } from "../../kro/model/typekro-leftovers";
import type { GraphNode } from "../../kro/read/node";
import type { Schema } from "../../kube/schema/schema";
import { isDnsName, isDnsSubdomain, isLabelKey, isLabelValue } from "../../kube/validation/names";
import { violations } from "../../kube/validation/validate";
import { replace } from "../../text/edit";
import { code, nearest } from "../../text/words";
import { setValue } from "../../yaml/edits";
import { entriesOf, headOf, isText, nodeAt, type Path, pathText, type Text, textAt } from "../../yaml/tree";
import type { Report, Rule } from "../rule";
import { respell } from "../shared/spelling";
import { resultLiterals, type Template, templatesOf } from "./shared/templates";

export const invalidValue: Rule = {
  id: "runtime/invalid-value",
  severity: "warning",
  summary: "A value in a template is outside what its field allows.",
  check: {
    *graph(graph) {
      const templates = new Map<GraphNode | undefined, Template>(
        templatesOf(graph).map((each) => [each.resource, each]),
      );
      for (const template of templates.values()) {
        yield* invalidName(template);
        yield* invalidLabels(template);
        for (const written of template.values) {
          const { node } = written;
          if (node.kind !== "scalar" || (isText(node) && !isFinal(node))) continue;
          const fault = faultOf(template, node.value, written);
          if (!fault) continue;
          const fixes = respell(String(node.value), fault.suggestion, (text) => setValue(node, text));
          yield { range: headOf(node), message: fault.message, fixes };
        }
      }
      for (const literal of resultLiterals(graph)) {
        const { expression, node } = literal;
        const template = templates.get(expression.field.resource);
        const value = node.kind === "literal" ? plainValue(node) : undefined;
        // An empty string is the usual stand-in for a branch that cannot run.
        const fault = template && value && faultOf(template, value, literal);
        if (!fault) continue;
        const edit = (text: string) => expression.edit(replace(node, JSON.stringify(text)));
        const fixes = respell(String(value), fault.suggestion, edit);
        yield { range: expression.rangeOf(node), message: fault.message, fixes };
      }
    },
  },
};

const plainValue = ({ type, value }: Literal) =>
  type === "string" ? value : type === "int" ? Number(value) : undefined;

/** Text that nothing will replace before it is sent, and that no other rule explains. */
const isFinal = ({ value }: Text): boolean => !/\$\{|\{\{/.test(value) && !MARKER.test(value);

const refusal = ({ resource }: Template) => `The API server will refuse this ${resource.gvk?.kind ?? "object"}`;

function faultOf(template: Template, value: unknown, at: { readonly schema: Schema; readonly path: Path }) {
  const { schema } = at;
  const violation = template.builtIn && value === "" ? undefined : violations(value, schema)[0];
  if (!violation || violation.keyword === "type") return undefined;
  return {
    message: `${refusal(template)}: ${code(pathText(at.path))} ${violation.message}.`,
    suggestion: typeof value === "string" ? nearest(value, schema.enum?.map(String) ?? []) : undefined,
  };
}

/** The groups in which every name is a DNS name. RBAC, for one, takes almost any text. */
const DNS_GROUPS = new Set(["", "apps", "batch", "autoscaling"]);

function invalidName(template: Template): Report[] {
  const { body, gvk, bodyFields } = template.resource;
  const name = textAt(body, "metadata", "name");
  if (!name || !gvk || (template.builtIn ? !DNS_GROUPS.has(gvk.group) : gvk.group.endsWith("k8s.io"))) return [];
  const expressions = bodyFields.find(({ scalar }) => scalar === name)?.expressions ?? [];
  // The shortest harmless result stands in for each expression, so only the text around them is judged.
  const sample = expressions.reduce((text, { written }) => text.replace(written, "a"), name.value);
  if (!isFinal({ ...name, value: sample }) || gvk.kind === "Event") return [];
  const isLabel = gvk.group === "" && (gvk.kind === "Service" || gvk.kind === "Namespace");
  if (isDnsSubdomain(sample) && (!isLabel || isDnsName(sample.replace(/^\d/, "a")))) return [];
  const form = isLabel ? "63 lower-case letters, digits and `-`" : "253 lower-case letters, digits, `-` and `.`";
  const message = `${refusal(template)}: a name has at most ${form}, and starts and ends with a letter or a digit.`;
  return [{ range: headOf(name), message }];
}

function* invalidLabels(template: Template): Generator<Report> {
  const form = "at most 63 letters, digits, `-`, `_` and `.`, and starts and ends with a letter or a digit";
  for (const { name, key, value } of entriesOf(nodeAt(template.resource.body, "metadata", "labels"))) {
    if (isText(key) && isFinal(key) && !isLabelKey(name)) {
      yield { range: key, message: `${refusal(template)}: after any \`domain/\`, a label's key has ${form}.` };
    } else if (isText(value) && isFinal(value) && !isLabelValue(value.value)) {
      yield { range: headOf(value), message: `${refusal(template)}: a label's value has ${form}.` };
    }
  }
}
