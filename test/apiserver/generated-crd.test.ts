import { beforeAll, expect, test } from "vitest";
import { widgetCrd } from "../project/support";
import { analyse, rgd } from "../support/findings";
import { apiServer } from "./support";

let server;
beforeAll(async () => {
  server = await apiServer();
});

const TYPES = `
  types:
    Port: { name: string | required=true, number: integer | default=80, tags: "[]string" }
    Frozen: { name: string | required=true immutable=true }
    Loose: { size: integer | default=1 }
    Names: "[]string | uniqueItems=true"
`;

test.each([
  "integer | minimum=5 default=5",
  "integer | minimum=5 default=4",
  "string | minimum=5 default=a",
  "string | maxLength=2 default=éé",
  "string | enum=a,b default=c",
  "float | default=1",
  "boolean | default=1",
  "object | default=3",
  'object | default={"any":1}',
  '[]string | uniqueItems=true default=["a","a"]',
  "[]string | minItems=1 default=[]",
  "[]string | default=[null]",
  'map[string]integer | default={"a":"b"}',
  "Port | default={}",
  'Port | default={"name":"a"}',
  'Port | default={"name":"a","other":1}',
  'Port | default={"name":"a","tags":null}',
  'Port | default={"name":"a"} validation="self.number > 0"',
  'Loose | validation="self.size > 0"',
  'Loose | validation="!has(self.size) || self.size > 0"',
  'integer | default=0 validation="self > 0"',
  "integer | default=0 immutable=true",
  'integer | default=0 validation="self > oldSelf"',
  'string | validation="self"',
  'string | validation="self.matches(\\"[\\")"',
  'object | validation="has(self.a)"',
  "object | immutable=true",
  "[]Frozen",
  "[]Frozen | listType=map listMapKey=name maxItems=5",
  "[]Port | listType=map listMapKey=number",
  "[]Port | listType=map listMapKey=tags",
  "[]Port | listType=map",
  "[]string | listType=map listMapKey=a",
  "[]Port | uniqueItems=true",
  "[][]string | uniqueItems=true",
  "[]Names | uniqueItems=true",
  "[]map[string]string | uniqueItems=true",
])("the API server and we agree on %s", async (declaration) => {
  const { analysis, findings } = await analyse(rgd(`schema:\n  spec:\n    field: '${declaration}'${TYPES}`));
  const crd = widgetCrd();
  crd.spec.versions[0].schema.openAPIV3Schema.properties.spec = analysis.manifests.rgds[0].simpleSchema.spec;
  const manifest = JSON.stringify(crd, (key, value) => (key === "incomplete" ? undefined : value));
  const refusal = await server.kubectl(["create", "--dry-run=server", "-f", "-"], manifest).then(
    () => "",
    (error) => error.stderr,
  );
  const errors = findings.filter(({ severity }) => severity === "error").map(({ message }) => message);
  expect(errors.length, `${refusal} ${errors}`).toBe(refusal ? 1 : 0);
});
