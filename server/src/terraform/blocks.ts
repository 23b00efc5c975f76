import type { Range } from "../text/range";
import { hclString } from "./address";
import { identityOf } from "./choose";
import type { Block, Expression } from "./hcl";
import { IDENTITY } from "./secrets";
import type { Instance } from "./state";

export const DATA_SOURCE = "kubernetes_resource";

/** Without `lifecycle`, Terraform would destroy the object. */
export const removedBlock = (address: string): string =>
  `removed {\n  from = ${address}\n\n  lifecycle {\n    destroy = false\n  }\n}`;

/** Attributes with their `=` aligned, as `terraform fmt` has them. Those without a value are left out. */
function attributeLines(attributes: Readonly<Record<string, string | undefined>>, indent: string): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const width = Math.max(...given.map(([name]) => name.length));
  return given.map(([name, value]) => `${indent}${name.padEnd(width)} = ${value}\n`).join("");
}

/** A `resource` block that is to be deleted. */
export interface ResourceBlock {
  readonly block: Block;
  /** From every instance of every module that holds it. */
  readonly instances: readonly Instance[];
  /** A module may serve other callers, so the names that this state knows are no substitute for its expressions. */
  readonly inModule: boolean;
  /** The text of a part of it, with its own references redirected. */
  copy(range: Range): string;
}

/** A data source with the same keys as the resource, which reads the same objects. */
export function dataBlock(name: string, resource: ResourceBlock): string {
  const kept = (attribute: string) => {
    const expression = resource.block.attributes.get(attribute);
    return expression && resource.copy(expression);
  };
  const field = (each: keyof typeof IDENTITY) => identityExpression(each, resource);
  const sections = [
    attributeLines({ provider: kept("provider"), count: kept("count"), for_each: kept("for_each") }, "  "),
    attributeLines({ api_version: field("apiVersion"), kind: field("kind") }, "  "),
    `  metadata {\n${attributeLines({ name: field("name"), namespace: field("namespace") }, "    ")}  }\n`,
  ];
  return `data "${DATA_SOURCE}" "${name}" {\n${sections.filter(Boolean).join("\n")}}`;
}

function identityExpression(field: keyof typeof IDENTITY, resource: ResourceBlock): string | undefined {
  const values = new Set(resource.instances.map((instance) => identityOf(instance, field)));
  const [first = ""] = values;
  const manifest = resource.block.attributes.get("manifest");
  if (values.size === 1 && !first) return undefined;
  if (!manifest || (values.size === 1 && !resource.inModule)) return hclString(first);
  const text = selection(manifest, IDENTITY[field], resource);
  return values.has("") ? `try(${enclosed(text)}, null)` : text;
}

/** The field's own expression, as far down as the manifest is written out. */
function selection(expression: Expression, path: readonly string[], resource: ResourceBlock): string {
  const [key, ...rest] = path;
  if (key === undefined) return resource.copy(expression);
  const member = expression.members?.get(key);
  return member ? selection(member, rest, resource) : [enclosed(resource.copy(expression)), ...path].join(".");
}

function enclosed(text: string): string {
  if (/^[\w.-]+$/.test(text)) return text;
  // A heredoc's closing word must end its line.
  return text.includes("<<") && /\n\s*[\w-]+$/.test(text) ? `(${text}\n)` : `(${text})`;
}

/** A value with the shape of the resource, `manifest` included, for expressions that pass the resource on whole. */
export function localsBlock(name: string, data: string, { attributes }: Block): string {
  const withManifest = (each: string) => `merge(${each}, { manifest = ${each}.object })`;
  const list = attributes.has("count") ? `[for one in ${data} : ${withManifest("one")}]` : withManifest(data);
  const value = attributes.has("for_each") ? `{ for key, one in ${data} : key => ${withManifest("one")} }` : list;
  return `locals {\n  ${name} = ${value}\n}`;
}
