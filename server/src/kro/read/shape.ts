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

/** The keys of a ResourceGraphDefinition itself, as one version of kro's CRD has them. */
export const rgdShape = memo(describe);

function describe({ absentKeys }: Release): Schema {
  const object = (description: string, properties: Record<string, Schema>, required: string[] = []): Schema => ({
    type: "object",
    description,
    required,
    properties: Object.fromEntries(Object.entries(properties).filter(([key]) => !absentKeys.includes(key))),
  });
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
  const requirement = object(
    "A test of one label.",
    {
      key: text("The label."),
      operator: text("`In`, `NotIn`, `Exists` or `DoesNotExist`."),
      values: list("For `In` and `NotIn`.", TEXT),
    },
    ["key", "operator"],
  );
  const externalRef = object(
    "An object that the graph reads and does not manage.",
    {
      apiVersion: text("Its group and version."),
      kind: text("Its kind."),
      metadata: object("One object by `name`, or a collection by `selector`.", {
        name: text("Its name.", { minLength: 1 }),
        namespace: text("Its namespace."),
        selector: object("Chooses objects by label.", {
          matchLabels: textMap("Labels that must all be present."),
          matchExpressions: list("Tests that must all pass.", requirement),
        }),
      }),
    },
    ["apiVersion", "kind", "metadata"],
  );
  const resource = object(
    "A resource of the graph.",
    {
      id: text("The name by which expressions read it, in lowerCamelCase."),
      template: freeForm("The object that kro applies."),
      externalRef,
      includeWhen: list("It exists only while all of these expressions are true.", TEXT),
      readyWhen: list("What depends on it waits until all of these expressions are true.", TEXT),
      forEach: list("Makes it a collection, with a member for each combination.", textMap("An iterator and its list.")),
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
