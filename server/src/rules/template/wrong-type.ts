import { type LiteralFault, literalFaults } from "../../kro/model/literals";
import { admits, jsonType, typeWords } from "../../kube/validation/validate";
import { replace } from "../../text/edit";
import { type Fix, safeFix } from "../../text/finding";
import { code, series } from "../../text/words";
import { quote, sourceOf, trimValue } from "../../yaml/edits";
import { resolvePlain } from "../../yaml/plain";
import { headOf, isText, pathText } from "../../yaml/tree";
import type { Rule } from "../rule";

export const wrongType: Rule = {
  id: "template/wrong-type",
  severity: "error",
  summary: "A value in a template is not of the type that its field takes.",
  check: {
    *resource(graph) {
      for (const fault of literalFaults(graph)) {
        if (fault.fault !== "wrong-type") continue;
        const { why, fixes = [] } = diagnose(fault, graph.source.emitted);
        const wanted = series(fault.expected.map(typeWords), "or");
        yield {
          range: headOf(fault.node),
          message: `${code(pathText(fault.path))} takes ${wanted}, but ${why}.`,
          fixes,
        };
      }
    },
  },
};

function diagnose(
  { node, actual, expected, resource }: Extract<LiteralFault, { fault: "wrong-type" }>,
  isEmitted: boolean,
): {
  why: string;
  fixes?: Fix[];
} {
  const why = `this is ${typeWords(actual)}`;
  if (node.kind !== "scalar" || (isEmitted && !isText(node))) return { why };
  if (!isText(node)) {
    const fixes = safeFix("Quote the value", expected.includes("string") ? quote(node) : undefined);
    return { why: `kubectl reads ${code(sourceOf(node))} as ${typeWords(actual)}`, fixes };
  }
  const field = resource.bodyFields.find(({ scalar }) => scalar === node);
  if (field?.padded) {
    const title = node.style === "block" ? "Strip the block's last line break" : "Remove the white space";
    return { why: "the white space around this expression makes it a string", fixes: safeFix(title, trimValue(node)) };
  }
  if (field?.expressions.length) return { why: "text beside an expression makes a string" };
  const unquoted = node.style !== "block" && /^(-?[1-9]\d*|0|-?\d+\.\d+|true|false)$/.test(node.value);
  const fits = unquoted && admits(expected, jsonType(resolvePlain(node.value)));
  return { why, fixes: safeFix("Remove the quotes", fits ? [replace(node, node.value)] : undefined) };
}
