import { dedent, rgd } from "../support/findings";

const indent = (text, by) => dedent(text).replace(/^(?=.)/gm, " ".repeat(by));

export const SPEC = `
  name: string | required=true
  port: integer | default=80
  ratio: float | default=0.5
  flag: boolean | default=true
  zones: "[]string | default=[]"
  tags: map[string]string | default={}
  extra: object | required=true
`;

/** An RGD with the fields of `SPEC`, a Service `web`, and these resources. `schema` adds keys to `spec.schema`. */
export function graph(resources, { schema = "", spec = SPEC, rendered = false } = {}) {
  const marker = rendered ? "    typekroArtifactBindings: map[string]map[string]string\n" : "";
  const web =
    "  - id: web\n    template: { apiVersion: v1, kind: Service, metadata: { name: web }, spec: { clusterIP: None } }\n";
  return rgd(
    `schema:\n  spec:\n${indent(spec, 4)}${marker}${schema && indent(schema, 2)}resources:\n${web}${resources && indent(resources, 2)}`,
  );
}

/** A resource whose template has these lines after its name. `before` adds keys beside the template. */
export function resource(apiVersion, kind, lines = "", { before = "", id = "it", name = id, metadata = "" } = {}) {
  const part = (text, by) => text && indent(text, by);
  return `- id: ${id}\n${part(before, 2)}  template:\n    apiVersion: ${apiVersion}\n    kind: ${kind}\n    metadata:\n      name: ${name}\n${part(metadata, 6)}${part(lines, 4)}`;
}

export const configMap = (data, options = {}) =>
  resource("v1", "ConfigMap", data && `data:\n${indent(data, 2)}`, options);

export const service = (spec, options = {}) => resource("v1", "Service", `spec:\n${indent(spec, 2)}`, options);

/** An RGD with one value in a ConfigMap. */
export const holding = (value, options = {}) => graph(configMap(`key: ${value}`), options);

export const PER_ZONE = { before: "forEach:\n  - zone: ${schema.spec.zones}", name: "it-${zone}" };
