import { objectMetaSchema } from "../../kube/schema/bundled";
import type { Schema } from "../../kube/schema/schema";
import { memo } from "../../text/memo";
import type { Release } from "../releases";

const text = (description: string, rest?: Schema): Schema => ({ type: "string", description, ...rest });
const list = (description: string, items: Schema, rest?: Schema): Schema => ({
  type: "array",
  description,
  items,
  ...rest,
});
const textMap = (description: string): Schema => ({ type: "object", description, additionalProperties: TEXT });
const freeForm = (description: string): Schema => ({
  type: "object",
  description,
  "x-kubernetes-preserve-unknown-fields": true,
});
const TEXT: Schema = { type: "string" };
const matching = (matcher: RegExp): Schema => ({ pattern: matcher.source, matcher });
const names = (description: string): Schema =>
  list(
    description,
    { type: "string", maxLength: 63, ...matching(/^[a-z]([-a-z0-9]*[a-z0-9])?$/) },
    {
      maxItems: 32,
      "x-kubernetes-list-type": "set",
    },
  );

const objectWithout =
  (absentKeys: readonly string[]) =>
  (description: string, properties: Record<string, Schema>, required: string[] = []): Schema => ({
    type: "object",
    description,
    required,
    properties: Object.fromEntries(Object.entries(properties).filter(([key]) => !absentKeys.includes(key))),
  });

const modifiers = (readiness: string): Record<string, Schema> => ({
  includeWhen: list("It exists only while all of these expressions are true.", TEXT),
  readyWhen: list(readiness, TEXT),
  forEach: list("Makes it a collection, with a member for each combination.", textMap("An iterator and its list.")),
});

/** The parts of a shape in which one expression may stand for a whole map or list. */
export const COMPUTABLE = new WeakSet<Schema>();

function orExpressions(schema: Schema): Schema {
  COMPUTABLE.add(schema);
  for (const inner of [schema.items, ...Object.values(schema.properties ?? {})])
    if (inner && inner.type !== "string") orExpressions(inner);
  return schema;
}

function referenceShape({ absentKeys, computedSelectors }: Release): Schema {
  const object = objectWithout(absentKeys);
  const requirement = object(
    "A test of one label.",
    {
      key: text("The label."),
      operator: text("`In`, `NotIn`, `Exists` or `DoesNotExist`."),
      values: list("For `In` and `NotIn`.", TEXT),
    },
    ["key", "operator"],
  );
  const selector = object("Chooses objects by label.", {
    matchLabels: textMap("Labels that must all be present."),
    matchExpressions: list("Tests that must all pass.", requirement),
  });
  return object(
    "An object that the graph reads and does not manage.",
    {
      apiVersion: text("Its group and version."),
      kind: text("Its kind."),
      metadata: object("One object by `name`, or a collection by `selector`.", {
        name: text("Its name.", { minLength: 1 }),
        namespace: text("Its namespace."),
        selector: computedSelectors ? orExpressions(selector) : selector,
      }),
    },
    ["apiVersion", "kind", "metadata"],
  );
}

/** The keys of a Graph itself. */
export const graphShape = memo((release: Release): Schema => {
  const object = objectWithout([]);
  // A nested graph holds nodes like these, so its keys are filled in below.
  const nested = object("More nodes, which can read the outer ones and are read through this id.", {}, ["nodes"]);
  const node = object(
    "A node of the graph.",
    {
      id: text("The name by which expressions read it, of letters and digits."),
      template: freeForm("The object that kro applies."),
      ref: referenceShape(release),
      def: freeForm("Data for other nodes to read. It is sent nowhere."),
      patch: freeForm("Fields to set on an object that exists already. No node can read it."),
      graph: nested,
      ...modifiers("The Graph is ready once all of these expressions are true. No other node waits for them."),
    },
    ["id"],
  );
  const properties = {
    nodes: list("In any order.", node, { minItems: 1 }),
    serviceAccountName: text(
      "The service account, in the Graph's namespace, as which kro applies the nodes.",
      matching(/^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$/),
    ),
  };
  Object.assign(nested, { properties });
  return object(
    "Nodes that kro applies in order and keeps in step, with no new kind and no instance.",
    {
      apiVersion: text("The version of kro's API.", { enum: ["kro.run/v1alpha1"] }),
      kind: TEXT,
      metadata: objectMetaSchema(),
      spec: object("The nodes, and who applies them.", properties, ["nodes"]),
      status: freeForm("Written by kro."),
    },
    ["apiVersion", "metadata", "spec"],
  );
});

/** The keys of a ResourceGraphDefinition itself, as one version of kro's CRD has them. */
export const rgdShape = memo(describe);

function describe(release: Release): Schema {
  const object = objectWithout(release.absentKeys);
  const column = object(
    "A column of `kubectl get`.",
    {
      name: text("The column's heading.", { minLength: 1 }),
      type: text("The value's type.", { enum: ["integer", "number", "string", "boolean", "date"] }),
      jsonPath: text("Where the value is, such as `.status.state`.", matching(/^\./)),
      description: text("What the column shows."),
      format: text("The value's OpenAPI format.", {
        enum: ["", "int32", "int64", "float", "double", "byte", "date", "date-time", "password"],
      }),
      priority: { type: "integer", description: "Above 0, the column shows only with `-o wide`." },
    },
    ["name", "type", "jsonPath"],
  );
  const schema = object(
    "The API that this RGD creates.",
    {
      apiVersion: text(
        "The version alone, such as `v1alpha1`. It cannot be changed later.",
        matching(/^v[0-9]+(alpha[0-9]+|beta[0-9]+)?$/),
      ),
      kind: text("The kind of its instances. It cannot be changed later.", matching(/^[A-Z][a-zA-Z0-9]{0,62}$/)),
      group: text("The API group. It cannot be changed later.", { default: "kro.run" }),
      scope: text("Whether instances live in a namespace.", { enum: ["Namespaced", "Cluster"], default: "Namespaced" }),
      spec: freeForm("The fields of an instance, in SimpleSchema."),
      types: freeForm("Named types that `spec` can use."),
      status: freeForm("The status of an instance: an expression for each field."),
      additionalPrinterColumns: list("Replaces the default State, Ready and Age columns.", column),
      metadata: object("Metadata for the generated CRD.", {
        labels: textMap("Labels for the CRD."),
        annotations: textMap("Annotations for the CRD."),
      }),
      shortNames: names("Short names for `kubectl`."),
      categories: names("Groups such as `all` that list this kind."),
    },
    ["apiVersion", "kind"],
  );
  const resource = object(
    "A resource of the graph.",
    {
      id: text("The name by which expressions read it, in lowerCamelCase."),
      template: freeForm("The object that kro applies."),
      externalRef: referenceShape(release),
      ...modifiers("What depends on it waits until all of these expressions are true."),
    },
    ["id"],
  );
  return object(
    "Defines a new kind, and the resources that kro creates for each instance of it.",
    {
      apiVersion: text("The version of kro's API.", { enum: ["kro.run/v1alpha1"] }),
      kind: TEXT,
      metadata: objectMetaSchema(),
      spec: object("The API and its resources.", { schema, resources: list("In any order.", resource) }, ["schema"]),
      status: freeForm("Written by kro."),
    },
    ["apiVersion", "metadata", "spec"],
  );
}
