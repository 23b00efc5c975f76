import { beforeAll, expect, test, vi } from "vitest";
import { app, configMap } from "../rules/runtime-support";
import { checkJson } from "../support/cli";
import { folder } from "../support/files";
import { type ApiServer, apiServer } from "./support";

const SPEC = {
  image: 'string | required=true default=nginx pattern="^[a-z]+$"',
  size: 'integer | enum="1,2" minimum=1',
  ratio: "float | maximum=1.5",
  db: { zones: "[]string | default=[] maxItems=3" },
  labels: "map[string]string",
  extra: "object",
};
const STATUS = { kind: "${a.kind}", free: "${a.?kind}", names: "${[a.kind]}", deep: { count: "${size(a.kind)}" } };

const text = { type: "string" };
const objectOf = (properties, rest = {}) => ({ type: "object", properties, ...rest });
const FREE = { "x-kubernetes-preserve-unknown-fields": true };

/** The schema that kro makes of `SPEC` and `STATUS`. */
const SCHEMA = objectOf({
  apiVersion: text,
  kind: text,
  metadata: { type: "object" },
  spec: objectOf(
    {
      image: { ...text, default: "nginx", pattern: "^[a-z]+$" },
      size: { type: "integer", enum: [1, 2], minimum: 1 },
      ratio: { type: "number", maximum: 1.5 },
      db: objectOf({ zones: { type: "array", items: text, default: [], maxItems: 3 } }, { default: {} }),
      labels: { type: "object", additionalProperties: text },
      extra: { type: "object", ...FREE },
    },
    { required: ["image"] },
  ),
  status: objectOf({
    kind: text,
    free: FREE,
    names: { type: "array", items: text },
    deep: objectOf({ count: { type: "integer" } }),
    state: text,
    conditions: { type: "array", items: objectOf({ type: text, status: text }) },
  }),
});

let server: ApiServer;

beforeAll(async () => {
  server = await apiServer();
  await server.apply({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "apps.kro.run" },
    spec: {
      group: "kro.run",
      scope: "Namespaced",
      names: { kind: "App", plural: "apps" },
      versions: [{ name: "v1alpha1", served: true, storage: true, schema: { openAPIV3Schema: SCHEMA } }],
    },
  });
  await vi.waitFor(() => server.kubectl(["get", "--raw", "/openapi/v3/apis/kro.run/v1alpha1"]), { timeout: 20_000 });
}, 120_000);

async function messages(rgd) {
  const { findings } = await checkJson(folder({ "rgd.yaml": rgd }), ["--cluster"], {
    env: { KUBECONFIG: server.kubeconfig },
  });
  return findings.filter(({ rule }) => rule.startsWith("compat/")).map(({ message }) => message);
}

const edited = (spec = {}, schema = {}) =>
  app({ ...SPEC, ...spec }, [configMap("a", "x")], { status: STATUS, ...schema });

test("an RGD agrees with its own CRD as the API server publishes it", async () => {
  expect(await messages(edited())).toEqual([]);
});

test("defaults, enums, bounds and status fields survive publishing, so edits to them are found", async () => {
  const spec = {
    image: 'string | required=true pattern="^[a-z]+$"',
    size: 'integer | enum="1"',
    ratio: "float | maximum=1",
  };
  expect(await messages(edited(spec, { status: { ...STATUS, deep: { other: "${a.kind}" } } }))).toEqual(
    ["`spec.image` is required, and loses", "no longer allows `2`", "from 1.5 to 1", "`status.deep` loses `count`"].map(
      (part) => expect.stringContaining(part),
    ),
  );
});

test("the version and the scope cannot change", async () => {
  const rgd = edited({}, { scope: "Cluster" }).replace("apiVersion: v1alpha1", "apiVersion: v1");
  expect(await messages(rgd)).toEqual([expect.stringContaining("`v1alpha1`"), expect.stringContaining("`Namespaced`")]);
});
