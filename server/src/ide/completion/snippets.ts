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

/** `join` lays out the lines of one item of `resources`. */
export function resourceSnippets(
  join: (lines: readonly string[]) => string,
  takenIds: readonly unknown[],
): Completion[] {
  let id = "name";
  for (let number = 2; takenIds.includes(id); number++) id = `name${number}`;
  return Object.entries(RESOURCES).map(([label, { detail, lines }]) => ({
    label,
    kind: "snippet",
    detail,
    snippet: join([`id: \${1:${id}}`, ...lines]),
  }));
}

export const rgdSnippet: Completion = {
  label: "rgd",
  kind: "snippet",
  detail: "a ResourceGraphDefinition",
  snippet: RGD_SNIPPET,
};
