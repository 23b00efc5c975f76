// Generated inputs, so that every machine measures the same files.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export function write(root, name, text) {
  mkdirSync(dirname(join(root, name)), { recursive: true });
  writeFileSync(join(root, name), text);
}

const head = (kind) => `apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: ${kind.toLowerCase()}
spec:
  schema:
    apiVersion: v1alpha1
    kind: ${kind}
    spec:
      image: string | required=true
      label: string
      replicas: integer | default=2 minimum=1
      port: integer | default=8080
      zones: "[]string | default=[]"
    status:
      address: \${service0.spec.clusterIP}
  resources:
`;

const tier = (n) => `    - id: web${n}
      readyWhen:
        - \${web${n}.status.availableReplicas > 0}
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: \${schema.metadata.name}-front${n}
        spec:
          replicas: \${schema.spec.replicas}
          selector:
            matchLabels:
              app: \${schema.metadata.name}-${n}
          template:
            metadata:
              labels:
                app: \${schema.metadata.name}-${n}
            spec:
              containers:
                - name: web
                  image: \${schema.spec.image}
                  env:
                    - name: ZONES
                      value: \${schema.spec.zones.filter(z, z != "none").join(",")}
                    - name: NOTE
                      value: note${n}
    - id: service${n}
      template:
        apiVersion: v1
        kind: Service
        metadata:
          name: \${web${n}.metadata.name}
        spec:
          selector:
            app: \${web${n}.spec.selector.matchLabels.app}
          ports:
            - port: 80
              targetPort: \${schema.spec.port}
`;

const repeat = (count, make) => Array.from({ length: count }, (_, n) => make(n)).join("");

/** A valid RGD of about this many lines. It holds the words that the benchmark edits. */
export const rgd = (lines, kind = "Platform") => head(kind) + repeat(Math.round((lines - 17) / 38), tier);

/** One resource with this many expressions. */
export const manyExpressions = (count) => `${head("Wide")}${tier(0)}    - id: settings
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: \${schema.metadata.name}
        data:
${repeat(count, (n) => `          key${n}: \${schema.spec.image + "-${n}"}\n`)}`;

/** This many instances of the kind that `rgd` defines. */
export const instances = (count) =>
  repeat(
    count,
    (n) => `---\napiVersion: kro.run/v1alpha1\nkind: Platform\nmetadata: { name: shop${n} }\nspec: { image: nginx }\n`,
  );

/** An RGD that holds this many instances of that kind. */
export const nesting = (count) =>
  `${head("Outer")}${tier(0)}${repeat(
    count,
    (n) => `    - id: platform${n}
      template:
        apiVersion: kro.run/v1alpha1
        kind: Platform
        metadata:
          name: \${schema.metadata.name}-${n}
        spec:
          image: \${schema.spec.image}
`,
  )}`;

/** A composition of about 500 lines, and the helper that it imports. */
export const composition = () => ({
  "naming.ts": "export const named = (name: string, part: string) => `${name}-${part}`;\n",
  "platform.ts": `import { type } from "arktype";
import { kubernetesComposition } from "typekro";
import { Deployment, Service } from "typekro/simple";
import { named } from "./naming.js";

export const platform = kubernetesComposition(
  {
    name: "platform",
    kind: "Platform",
    spec: type({ name: "string", image: "string", replicas: "number.integer", expose: "boolean" }),
    status: type({ ready: "boolean" }),
  },
  (spec) => {
${repeat(
  30,
  (n) => `    const web${n} = Deployment({
      id: "web${n}",
      name: named(spec.name, "${n}"),
      image: spec.image,
      replicas: spec.replicas,
      env: { NOTE: "note${n}" },
    });
    if (spec.expose) {
      Service({
        id: "service${n}",
        name: named(spec.name, "${n}"),
        selector: { app: named(spec.name, "${n}") },
        ports: [{ port: 80 }],
      });
    }

`,
)}    return { ready: web0.status.readyReplicas > 0 };
  },
);
`,
});

const crd = (n) => `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widget${n}s.example.com
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Widget${n}, plural: widget${n}s }
  versions:
    - name: v1
      served: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
${repeat(1000, (field) => `            field${field}:\n              type: string\n              description: ${"words ".repeat(22)}\n`)}`;

/** 20,000 files, of which 1,000 are CRDs of 200 kB each. */
export function writeMonorepo(root) {
  for (let n = 0; n < 1000; n++) write(root, `crds/${n % 50}/${n}.yaml`, crd(n));
  for (let n = 0; n < 19_000; n++)
    write(root, `apps/${n % 500}/${n}.yaml`, `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: app${n}\n`);
}

/** 1,000 RGDs of 130 lines, each with an instance that has a mistake, in folders of 20 files. */
export function writeWorkspace(root) {
  for (let n = 0; n < 1000; n++) {
    const instance = `apiVersion: kro.run/v1alpha1\nkind: Kind${n}\nmetadata:\n  name: app${n}\nspec:\n  image: nginx\n  lable: a\n`;
    write(root, `teams/${n % 100}/${n}.yaml`, rgd(130, `Kind${n}`));
    write(root, `teams/${n % 100}/${n}-instance.yaml`, instance);
  }
}

/** A resource of a kind that the monorepo defines, with a field that it lacks. */
export const WIDGET = `    - id: widget
      template: { apiVersion: example.com/v1, kind: Widget999, metadata: { name: "\${schema.metadata.name}" }, absent: 1 }
`;
