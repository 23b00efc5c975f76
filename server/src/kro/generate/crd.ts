import type { Gvk } from "../../kube/gvk";
import type { Schema } from "../../kube/schema/schema";
import { UserError } from "../../text/user-error";
import { itemsOf, nodeAt, toPlain } from "../../yaml/tree";
import { statusSchema } from "../model/instance-kind";
import { pluralOf } from "../model/plural";
import type { TypedRgd } from "../model/typed-rgd";
import { IMMUTABLE_RULE } from "../read/simpleschema/markers";
import { exactSpec } from "../render/instance";
import { publishedType } from "./status-types";

const COLUMNS = [
  { name: "State", type: "string", jsonPath: ".status.state" },
  { name: "Ready", type: "string", jsonPath: '.status.conditions[?(@.type=="Ready")].status' },
  { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" },
];

/** Types that use each other multiply. No cluster stores a CRD of this many parts. */
const MOST_PARTS = 100_000;

/** The CRD that kro creates for an RGD, without the labels and the owner that only a cluster can give. */
export function crdOf(rgd: TypedRgd, { group, version, kind }: Gvk) {
  const { schema, namespaced } = rgd.source;
  const written = (...keys: string[]) => {
    const node = nodeAt(schema, ...keys);
    return (node?.kind === "map" ? node.entries.size : itemsOf(node).length) > 0 ? toPlain(node) : undefined;
  };
  const plural = pluralOf(kind);
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: present({
      name: `${plural}.${group}`,
      labels: written("metadata", "labels"),
      annotations: written("metadata", "annotations"),
    }),
    spec: {
      group,
      names: present({
        kind,
        listKind: `${kind}List`,
        plural,
        singular: kind.toLowerCase(),
        shortNames: written("shortNames"),
        categories: written("categories"),
      }),
      scope: namespaced ? "Namespaced" : "Cluster",
      versions: [
        {
          name: version,
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: columns(written("additionalPrinterColumns")),
          schema: { openAPIV3Schema: openApiSchema(rgd) },
        },
      ],
    },
  };
}

/** Go leaves out a zero priority and an empty text. */
const columns = (written: unknown): object[] =>
  Array.isArray(written)
    ? written.map((column) => Object.fromEntries(Object.entries(column ?? {}).filter(([, value]) => value)))
    : COLUMNS;

export function openApiSchema(rgd: TypedRgd): Schema {
  const { spec, declarations } = rgd.simpleSchema;
  let parts = 0;
  // `exact` is the same part with every digit of its default; only `schema` leads to the markers.
  const publish = (schema: Schema, exact: Schema = schema): Schema => {
    if (++parts > MOST_PARTS) throw new UserError(`The schema expands to more than ${MOST_PARTS} fields.`);
    const { incomplete, properties = {}, required, items, additionalProperties: values, ...rest } = schema;
    const fields = Object.entries(properties).map(([name, field]) => [name, publish(field, exact.properties?.[name])]);
    const isWritten = (rule: string) =>
      declarations
        .get(schema)
        ?.markers.some(({ marker }) => marker.key.text === "validation" && marker.value.text === rule);
    return present({
      ...rest,
      description: rest.description || undefined,
      default: exact.default,
      required: required?.length ? required.toSorted() : undefined,
      properties: fields.length > 0 ? Object.fromEntries(fields) : undefined,
      items: items && publish(items, exact.items),
      additionalProperties: typeof values === "object" ? publish(values, exact.additionalProperties as Schema) : values,
      "x-kubernetes-preserve-unknown-fields": incomplete || rest["x-kubernetes-preserve-unknown-fields"],
      "x-kubernetes-validations": rest["x-kubernetes-validations"]?.map(({ rule }) => ({
        rule,
        message: rule === IMMUTABLE_RULE && !isWritten(rule) ? "field is immutable" : "validation failed",
      })),
    });
  };
  return {
    type: "object",
    properties: {
      apiVersion: { type: "string" },
      kind: { type: "string" },
      metadata: { type: "object" },
      spec: publish(spec, exactSpec(rgd)),
      status: publish(statusSchema(rgd, publishedType)),
    },
  };
}

/** Without the members that are undefined, and the extensions that are off. */
export const present = <Value extends object>(value: Value): Value =>
  Object.fromEntries(
    Object.entries(value).filter(
      ([key, member]) => member !== undefined && (member !== false || !key.startsWith("x-")),
    ),
  ) as Value;
