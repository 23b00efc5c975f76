import { RGD_KIND } from "../kro/read/rgd";
import { SENSITIVE_FIELDS } from "../kro/read/sensitive";
import type { Gvk } from "../kube/gvk";
import type { KindDefinition } from "../kube/schema/catalog";
import { IGNORE } from "../text/suppression";
import { code } from "../text/words";
import { pathText } from "../yaml/tree";
import { identityOf, kindOf } from "./choose";
import { kebabCase, Names } from "./names";
import type { Instance } from "./state";
import { Template } from "./template";
import { type Comment, writeYaml } from "./write-yaml";

export interface Imported {
  readonly rgd: string;
  readonly instance: string;
  /** The fields of the instance's spec that the user has to set. */
  readonly fields: readonly string[];
  readonly resources: readonly { readonly address: string; readonly id: string; readonly notes: readonly string[] }[];
}

interface Resource {
  readonly address: string;
  readonly id: string;
  readonly template: Template;
}

/** The RGD of `kind` that holds the chosen objects, and its one instance. */
export function toRgd(
  chosen: readonly Instance[],
  kind: string,
  definitionOf: (gvk: Gvk) => KindDefinition | undefined,
): Imported {
  const [ids, fields] = [new Names(), new Names()];
  const resources = inApplyOrder(chosen).map((instance): Resource => {
    const module = instance.module.replace(/(^|\.)module\./g, " ");
    const id = ids.take([module, instance.name, instance.key ?? ""]);
    const template = new Template(instance, definitionOf(kindOf(instance)), (path) =>
      fields.take([id, ...path.slice(-2)]),
    );
    return { address: instance.address, id, template };
  });
  return {
    rgd: rgdText(resources, kind),
    instance: instanceText(resources, kind, instanceNamespace(chosen)),
    fields: resources.flatMap(({ template }) => template.inputs.map(({ name }) => name)),
    resources: resources.map((resource) => ({ address: resource.address, id: resource.id, notes: notesOn(resource) })),
  };
}

/** kro applies unrelated resources in the order of the file, and nothing else is left of Terraform's references. */
function inApplyOrder(chosen: readonly Instance[]): Instance[] {
  const ordered = new Set<Instance>();
  const seen = new Set<Instance>();
  const add = (instance: Instance): void => {
    if (seen.has(instance)) return;
    seen.add(instance);
    for (const other of chosen) if (instance.dependencies.includes(other.block)) add(other);
    ordered.add(instance);
  };
  for (const instance of [...chosen.filter(isNamespace), ...chosen]) add(instance);
  return [...ordered];
}

const isNamespace = (instance: Instance): boolean =>
  identityOf(instance, "apiVersion") === "v1" && identityOf(instance, "kind") === "Namespace";

/** The objects' one namespace, unless the graph owns it: an instance there could never be deleted, or created anew. */
function instanceNamespace(chosen: readonly Instance[]): string {
  const [first, second] = new Set(chosen.flatMap((instance) => identityOf(instance, "namespace") || []));
  const owned = chosen.some((instance) => isNamespace(instance) && identityOf(instance, "name") === first);
  return first && !second && !owned ? first : "default";
}

const notesOn = ({ template }: Resource): string[] => [
  ...template.notes,
  ...template.inputs.map(
    ({ name, path }) =>
      `${code(pathText(path))} is sensitive. While the instance lacks \`spec.${name}\`, kro waits and leaves the object as it is.`,
  ),
];

function rgdText(resources: readonly Resource[], kind: string): string {
  const inputs = resources.flatMap(({ template }) => template.inputs);
  const spec = Object.fromEntries(
    inputs.map(({ name, type, notEmpty }) => [name, notEmpty ? `${type} | ${notEmpty}` : type]),
  );
  const annotations = { [SENSITIVE_FIELDS]: inputs.map(({ name }) => name).join(",") };
  const rgd = {
    apiVersion: "kro.run/v1alpha1",
    kind: RGD_KIND,
    metadata: { name: kebabCase(kind), ...(inputs.length > 0 && { annotations }) },
    spec: {
      schema: { apiVersion: "v1alpha1", kind, spec },
      resources: resources.map(({ id, template }) => ({ id, template: template.body })),
    },
  };
  const comments = resources.flatMap((resource, index): Comment[] => [
    { path: ["spec", "resources", index], lines: [`From ${resource.address}`, ...notesOn(resource)] },
    ...resource.template.inputs.map(({ path }) => ({
      path: ["spec", "resources", index, "template", ...path],
      after: `${IGNORE} runtime/optional-field: a default would overwrite the live value, and has() could delete it`,
    })),
  ]);
  return writeYaml(rgd, comments);
}

function instanceText(resources: readonly Resource[], kind: string, namespace: string): string {
  const instance = { apiVersion: "kro.run/v1alpha1", kind, metadata: { name: kebabCase(kind), namespace }, spec: {} };
  const inputs = resources.flatMap(({ template }) => template.inputs.map(({ name, type }) => `  ${name}: ${type}`));
  const lines = [
    "Create this only after Terraform has let go. Deleting it deletes every object of the graph.",
    ...(inputs.length > 0
      ? [
          "Sensitive values were not copied. kro waits for these under `spec`, and applies even a placeholder:",
          ...inputs,
        ]
      : []),
  ];
  return writeYaml(instance, [{ path: [], lines }]);
}
