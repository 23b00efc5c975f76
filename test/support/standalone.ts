import { dedent } from "./findings";

/** A Graph `shop/shop` with these nodes, each a line in flow style or a block of its own. */
export const standalone = (...nodes) =>
  `apiVersion: kro.run/v1alpha1\nkind: Graph\nmetadata:\n  name: shop\n  namespace: shop\nspec:\n  nodes:\n${nodes
    .map((node) => (node.includes("\n") ? dedent(node) : `- ${node}\n`))
    .join("")
    .replace(/^(?=.)/gm, "    ")}`;

const more = (text) => (text ? `, ${text}` : "");

/** A node that applies or patches the ConfigMap `name`. `beside` adds keys to the node. */
export const settings = (id, data, { name = id.toLowerCase(), role = "template", beside = "", metadata = "" } = {}) =>
  `{ id: ${id}${more(beside)}, ${role}: { apiVersion: v1, kind: ConfigMap, metadata: { name: "${name}"${more(metadata)} }, data: { ${data} } } }`;

/** A patch of the Deployment `web`. */
export const patch = (id, fields, { beside = "", metadata = "" } = {}) =>
  `{ id: ${id}${more(beside)}, patch: { apiVersion: apps/v1, kind: Deployment, metadata: { name: web${more(metadata)} }${more(fields)} } }`;

export const nested = (id, ...nodes) => `{ id: ${id}, graph: { nodes: [${nodes.join(", ")}] } }`;

/** A template that stamps out a Graph with these nodes. */
export const stamping = (id, ...nodes) =>
  `{ id: ${id}, template: { apiVersion: kro.run/v1alpha1, kind: Graph, metadata: { name: ${id} }, spec: { nodes: [${nodes.join(", ")}] } } }`;

export const NAMING = "{ id: naming, def: { prefix: shop, replicas: 3, enabled: true, zones: [east, west] } }";
