import { stringify } from "yaml";
import { rgd } from "../support/findings";

/** An RGD from plain data. Its strings may hold `«` and `»`. */
export function app(spec, resources, schema = {}) {
  const text = stringify({ schema: { spec, ...schema }, resources }, { lineWidth: 0, aliasDuplicateObjects: false });
  return rgd(text);
}

export const object = (id, apiVersion, kind, body = {}, rest = {}) => ({
  id,
  ...rest,
  template: { apiVersion, kind, metadata: { name: `\${schema.metadata.name}-${id}` }, ...body },
});

export const configMap = (id, value, rest = {}) => object(id, "v1", "ConfigMap", { data: { value } }, rest);

export const pod = (container, spec = {}) =>
  object("pod", "v1", "Pod", { spec: { containers: [{ name: "main", image: "nginx", ...container }], ...spec } });

export const when = (...conditions) => ({ includeWhen: conditions.map((condition) => `\${${condition}}`) });
