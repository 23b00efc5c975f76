import { complete } from "../../server/src/ide/completion";
import { applyEdits, replace } from "../../server/src/text/edit";
import { analyse, rgd } from "../support/findings";

export const CURSOR = "‸";

/** Analyses a text in which `‸` marks the cursor. */
export async function at(marked, options = {}) {
  const text = marked.replace(CURSOR, "");
  const { analysis: file, ...rest } = await analyse(text, options);
  return { file, text, offset: marked.indexOf(CURSOR), ...rest };
}

export async function offered(marked, { trigger, ...options } = {}) {
  const { file, text, offset, workspace, path } = await at(marked, options);
  const localKinds = await workspace.localKinds(path);
  const { items = [], replaces = 0 } = (file && complete(file, offset, { trigger, localKinds })) ?? {};
  const item = (label) => items.find((each) => each.label === label);
  /** The text once the item is accepted, without snippets. */
  const accept = (label) =>
    applyEdits(text, [
      replace({ start: offset - replaces, end: offset }, item(label).text ?? label),
      ...(item(label).edits ?? []),
    ]);
  return { items, item, accept, labels: items.map(({ label }) => label) };
}

export const labels = async (marked, options) => (await offered(marked, options)).labels;

/** An RGD whose last resource, `settings`, ends with `lines` under `data`. */
export const app = (...lines) =>
  rgd(`
    schema:
      types:
        Port:
          number: integer | required=true
          protocol: string | enum="TCP,UDP" default=TCP
      spec:
        image: string | required=true description="What to run."
        replicas: integer | default=2 minimum=1
        ports: "[]Port"
        ingress:
          host: string | required=true
        exposed: boolean | default=false
    resources:
      - id: web
        includeWhen:
          - \${schema.spec.exposed}
        template:
          apiVersion: apps/v1
          kind: Deployment
          metadata:
            name: \${schema.metadata.name}
      - id: service
        template:
          apiVersion: v1
          kind: Service
          metadata:
            name: \${web.metadata.name}
      - id: settings
        template:
          apiVersion: v1
          kind: ConfigMap
          metadata:
            name: \${schema.metadata.name}
          data:
${lines.map((line) => `            ${line}`).join("\n")}
  `);

export const INSTANCE = "apiVersion: kro.run/v1alpha1\nkind: App\nmetadata:\n  name: one\nspec:\n";

export const CRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  names:
    kind: Bucket
  versions:
    - name: v2
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                versioning: { type: string, enum: ["on", Suspended] }
`;
