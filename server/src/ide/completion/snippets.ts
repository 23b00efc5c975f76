import { type Grammar, RGD_GRAMMAR } from "../../kro/read/grammar";
import type { Completion } from "./item";

export const RGD_SNIPPET = `apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: \${1:my-app}
spec:
  schema:
    apiVersion: v1alpha1
    kind: \${2:MyApp}
    spec:
      greeting: string | default="hello"
    status:
      configName: \\\${config.metadata.name}
  resources:
    - id: config
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: \\\${schema.metadata.name}
        data:
          greeting: \\\${schema.spec.greeting}$0
`;

const GRAPH_SNIPPET = `apiVersion: kro.run/v1alpha1
kind: Graph
metadata:
  name: \${1:my-app}
spec:
  nodes:
    - id: values
      def:
        greeting: hello
    - id: config
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: \${1:my-app}
        data:
          greeting: \\\${values.greeting}$0
`;

const identity = (name: string): string[] => [
  "  apiVersion: v1",
  "  kind: ${3:ConfigMap}",
  "  metadata:",
  `    name: ${name}`,
];

const RESOURCES = {
  resource: {
    detail: "an object that kro creates",
    lines: ["template:", ...identity("\\${schema.metadata.name}"), "  $0"],
  },
  collection: {
    detail: "an object for each element of a list",
    lines: [
      "forEach:",
      '  - element: \\${${2:["a", "b"]}}',
      "template:",
      ...identity("\\${schema.metadata.name}-\\${element}"),
      "  $0",
    ],
  },
  "external reference": {
    detail: "an object that kro only reads",
    lines: ["externalRef:", ...identity("${4:existing}")],
  },
};

const NODES = {
  resource: { ...RESOURCES.resource, lines: ["template:", ...identity("${4:example}"), "  $0"] },
  collection: {
    ...RESOURCES.collection,
    lines: [...RESOURCES.collection.lines.slice(0, 3), ...identity("${4:example}-\\${element}"), "  $0"],
  },
  reference: { ...RESOURCES["external reference"], lines: ["ref:", ...identity("${4:existing}")] },
  definition: { detail: "data for other nodes to read", lines: ["def:", "  ${2:key}: ${3:value}"] },
  "patch of an object": {
    detail: "fields of an object that kro does not own",
    lines: ["patch:", ...identity("${4:existing}"), "    labels:", "      ${5:key}: ${6:value}"],
  },
  "nested graph": {
    detail: "nodes with a scope of their own",
    lines: ["graph:", "  nodes:", "    - id: ${2:inner}", "      def:", "        ${3:key}: ${4:value}"],
  },
};

/** `join` lays out the lines of one item of `resources` or `nodes`. */
export function resourceSnippets(
  grammar: Grammar,
  join: (lines: readonly string[]) => string,
  takenIds: readonly unknown[],
): Completion[] {
  let id = "name";
  for (let number = 2; takenIds.includes(id); number++) id = `name${number}`;
  return Object.entries(grammar === RGD_GRAMMAR ? RESOURCES : NODES).map(([label, { detail, lines }]) => ({
    label,
    kind: "snippet",
    detail,
    snippet: join([`id: \${1:${id}}`, ...lines]),
  }));
}

export const DOCUMENT_SNIPPETS: readonly Completion[] = [
  { label: "rgd", kind: "snippet", detail: "a ResourceGraphDefinition", snippet: RGD_SNIPPET },
  { label: "graph", kind: "snippet", detail: "a Graph", snippet: GRAPH_SNIPPET },
];
