import { type ShapeFault, shapeFaults } from "../../kro/model/shape-faults";
import type { SourceGraph } from "../../kro/read/graph";
import { Rgd } from "../../kro/read/rgd";
import type { Release } from "../../kro/releases";
import { isDnsSubdomain, isLabelKey, isLabelValue } from "../../kube/validation/names";
import { replace } from "../../text/edit";
import { type Fix, safeFix, unsafeFix } from "../../text/finding";
import { code, nearest } from "../../text/words";
import { quote, setValue, sourceOf } from "../../yaml/edits";
import { entriesOf, headOf, isText, type Node, nodeAt, pathText, textAt } from "../../yaml/tree";
import type { Report, Rule } from "../rule";
import { respell } from "../shared/spelling";

export const invalidValue: Rule = {
  id: "graph/invalid-value",
  severity: "error",
  summary: "A key of the RGD has a value that the API server refuses.",
  check: {
    *graph(graph) {
      for (const fault of shapeFaults(graph)) {
        if (fault.fault !== "invalid-value") continue;
        const isRefusedBy = (release: Release) =>
          shapeFaults(graph.under(release)).some((other) => "node" in other && other.node === fault.node);
        const inSelector = fault.path.includes("selector");
        yield {
          ...describe(fault, graph.source),
          acceptedBy: (release) => inSelector && release.computedSelectors && !isRefusedBy(release),
        };
      }
      const name = textAt(graph.source.node, "metadata", "name");
      if (name && !isDnsSubdomain(name.value)) {
        yield {
          range: name,
          message: `${graph.source.grammar.words.document}'s name takes only lower-case letters, digits, \`-\` and \`.\`.`,
        };
      }
      yield* invalidMetadata(graph.source.node);
    },
    *rgd({ source }) {
      yield* invalidNames(source);
      yield* invalidMetadata(source.schema);
    },
  },
};

type Fault = Extract<ShapeFault, { fault: "invalid-value" }>;

function describe(fault: Fault, graph: SourceGraph): Report {
  const { node, path } = fault;
  const where = pathText(path);
  const range = headOf(node);
  if (isText(node) && where === "spec.schema.kind") {
    const kind = node.value.replace(/(?:^|[^a-zA-Z0-9]+)([a-zA-Z0-9]?)/g, (_, first) => first.toUpperCase());
    const fixes = /^[A-Z].{0,62}$/.test(kind) ? respell(node.value, kind, (text) => setValue(node, text)) : [];
    return { range, message: "A kind is written in UpperCamelCase, with at most 63 letters and digits.", fixes };
  }
  if (isText(node) && where === "spec.schema.apiVersion") {
    const [, group, version] = /^([^/]+)\/(v\d+(?:(?:alpha|beta)\d+)?)$/.exec(node.value) ?? [];
    const sameGroup = version && graph instanceof Rgd && group === graph.gvk?.group;
    return {
      range,
      message: "This takes a version alone, such as `v1alpha1`. The group goes in `group`.",
      fixes: safeFix(`Change to \`${version}\``, sameGroup ? setValue(node, version) : undefined),
    };
  }
  return { range, message: `${code(where)} ${fault.message}.`, fixes: fixesFor(fault) };
}

function fixesFor({ node, schema }: Fault): Fix[] {
  if (node.kind !== "scalar" || node.value === null) return [];
  if (!isText(node)) return schema.type === "string" ? unsafeFix("Quote the value", quote(node)) : [];
  if (schema.items?.type === "string" && node.style !== "block") {
    const item = node.style === "plain" ? JSON.stringify(node.value) : sourceOf(node);
    return safeFix("Make it a list", [replace(node, `[${item}]`)]);
  }
  return respell(node.value, nearest(node.value, schema.enum?.map(String) ?? []), (text) => setValue(node, text));
}

function* invalidNames({ schema }: Rgd): Generator<Report> {
  const kind = textAt(schema, "kind");
  if (kind && kind.value.length > 59 && kind.value.length <= 63) {
    yield {
      range: kind,
      message: "A kind has at most 59 characters, because its CRD also names a kind that adds `List`.",
    };
  }
  const group = textAt(schema, "group");
  const approved = nodeAt(schema, "metadata", "annotations", "api-approved.kubernetes.io");
  if (group && !(group.value.includes(".") && isDnsSubdomain(group.value))) {
    yield {
      range: headOf(group),
      message: "A CRD's group is a lower-case domain with a dot, such as `platform.example.com`.",
    };
  } else if (group && /(^|\.)(k8s|kubernetes)\.io$/.test(group.value) && !approved) {
    yield {
      range: group,
      message: "This group is Kubernetes' own: its CRD needs the annotation `api-approved.kubernetes.io`.",
    };
  }
}

function* invalidMetadata(owner: Node | undefined): Generator<Report> {
  const entriesIn = (map: string) => entriesOf(nodeAt(owner, "metadata", map));
  for (const { name, key } of entriesIn("annotations")) {
    // An annotation's key is a label's key in any case of letters.
    if (!isLabelKey(name.toLowerCase())) yield { range: key, message: `${code(name)} is not a valid annotation key.` };
  }
  for (const { name, key, value } of entriesIn("labels")) {
    if (!isLabelKey(name)) yield { range: key, message: `${code(name)} is not a valid label key.` };
    if (isText(value) && !isLabelValue(value.value)) {
      yield { range: value, message: "A label's value has at most 63 letters, digits, `-`, `_` and `.`." };
    }
  }
}
