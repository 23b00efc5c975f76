import { Document, isMap, isScalar, isSeq } from "yaml";
import { apiVersionOf, type Gvk } from "../../kube/gvk";
import { memberOf, propertyOf, type Schema } from "../../kube/schema/schema";
import { pathText } from "../../yaml/tree";
import type { TypedRgd } from "../model/typed-rgd";
import { IMMUTABLE_RULE } from "../read/simpleschema/markers";
import { DEFAULT_NAMESPACE, exactSpec } from "../render/instance";
import { AS_WRITTEN, escapeControls, LAYOUT, yamlNode } from "../render/yaml-text";
import { faultsOf, validSample } from "./valid-sample";

/** An instance to edit, in which each field has its default or else a sample. `unsolved` are the paths still invalid. */
export function starterInstance(rgd: TypedRgd, gvk: Gvk) {
  const schema = exactSpec(rgd);
  const spec = validSample(schema);
  const metadata = { name: "example", ...(rgd.source.namespaced && { namespace: DEFAULT_NAMESPACE }) };
  const value = { apiVersion: apiVersionOf(gvk), kind: gvk.kind, metadata, spec };
  const document = new Document(yamlNode(value), AS_WRITTEN);
  const root = document.contents;
  addComments(isMap(root) && root.get("spec"), schema);
  const unsolved = faultsOf(spec, schema).map(({ path }) => pathText(["spec", ...path]));
  return { value, yaml: escapeControls(document.toString(LAYOUT)), unsolved };
}

function addComments(node: unknown, schema: Schema): void {
  if (isSeq(node)) addComments(node.items[0], schema.items ?? {});
  for (const { key, value } of isMap(node) ? node.items : []) {
    if (!isScalar(key)) continue;
    const name = String(key.value);
    const field = propertyOf(schema, name);
    if (field) key.commentBefore = commentOn(field, schema.required?.includes(name) ?? false);
    addComments(value, memberOf(schema, name) ?? {});
  }
}

const LIMITS = ["minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "pattern"] as const;

function commentOn(field: Schema, required: boolean): string {
  const hasDefault = field.default !== undefined && Object.keys(field.properties ?? {}).length === 0;
  const facts = [
    hasDefault
      ? "Optional, and this is the default"
      : required && field.default === undefined
        ? "Required"
        : "Optional",
    field.enum && `one of ${field.enum.join(", ")}`,
    ...LIMITS.map((limit) => field[limit] !== undefined && `${limit} ${field[limit]}`),
    ...(field["x-kubernetes-validations"] ?? []).map(({ rule }) => (rule === IMMUTABLE_RULE ? "immutable" : rule)),
  ];
  return [field.description, facts.filter(Boolean).join("; ")]
    .flatMap((line) => (line ? ` ${line.replace(/[\p{Cc}\s]+/gu, " ").trim()}` : []))
    .join("\n");
}
