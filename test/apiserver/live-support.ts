import { createHash } from "node:crypto";
import { rgd } from "../support/findings";
import type { ApiServer } from "./support";

export const PASSWORD = "correct-horse";
export const TOKEN = "battery-staple";

export const SHOP = rgd(`
  schema:
    spec:
      replicas: integer | default=2
      password: string | required=true
  resources:
    - id: token
      externalRef: { apiVersion: v1, kind: Secret, metadata: { name: token } }
    - id: login
      template:
        apiVersion: v1
        kind: Secret
        metadata: { name: login }
        stringData:
          password: \${schema.spec.password}
    - id: deployment
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: \${schema.metadata.name}
          labels: { app: web }
        spec:
          replicas: \${schema.spec.replicas}
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec:
              hostNetwork: false
              containers:
                - name: app
                  image: nginx:1.27
                  args: [--port, "8080"]
                  env:
                    - { name: MODE, value: prod }
                    - { name: DEBUG, value: "false" }
                    - { name: EMPTY, value: "" }
                    - { name: TOKEN, value: "\${string(token.data.value).upperAscii()}" }
                  resources: { requests: { cpu: "0.5", memory: 1024Mi } }
    - id: service
      template:
        apiVersion: v1
        kind: Service
        metadata: { name: "\${deployment.metadata.name}" }
        spec:
          selector: { app: web }
          ports:
            - { name: dns, port: 53 }
            - { name: dns-udp, port: 53, protocol: UDP }
    - id: widgets
      forEach:
        - zone: \${["a", "b"]}
      template:
        apiVersion: example.com/v1
        kind: Widget
        metadata: { name: "widget-\${zone}" }
        spec:
          address: \${service.spec.clusterIP}
          tags: [red, blue]
          routes: [{ port: 80, target: web }, { port: 443, target: tls }]
`);

const text = { type: "string" };
const WIDGET_SPEC = {
  address: text,
  size: { type: "integer", default: 1 },
  tags: { type: "array", items: text, "x-kubernetes-list-type": "set" },
  routes: {
    type: "array",
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["port", "protocol"],
    items: {
      type: "object",
      required: ["port"],
      properties: { port: { type: "integer" }, protocol: { ...text, default: "TCP" }, target: text },
    },
  },
};

function crd(group, kind, version, properties, required = []) {
  const plural = `${kind.toLowerCase()}s`;
  const openAPIV3Schema = { type: "object", properties: { spec: { type: "object", properties, required } } };
  const versions = [{ name: version, served: true, storage: true, schema: { openAPIV3Schema } }];
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope: "Namespaced", names: { kind, plural }, versions },
  };
}

export async function installKinds(server: ApiServer) {
  await server.apply(
    crd("kro.run", "App", "v1alpha1", { replicas: { type: "integer", default: 2 }, password: text }, ["password"]),
    crd("example.com", "Widget", "v1", WIDGET_SPEC),
  );
  await server.kubectl(["wait", "--for=condition=Established", "crd", "--all"]);
}

/** The labels that kro stamps on a resource of the instance `web`. */
export const stamps = (namespace, id) => ({
  "applyset.kubernetes.io/part-of": `applyset-${createHash("sha256").update(`web.${namespace}.App.kro.run`).digest("base64url")}-v1`,
  "app.kubernetes.io/managed-by": "kro",
  "kro.run/owned": "true",
  "kro.run/kro-version": "v0.9.3",
  "kro.run/node-id": id,
});

/** Makes the instance `web` of `SHOP` and its objects as kro does, but with every keyed list in reverse. */
export async function deploy(server: ApiServer, namespace) {
  const applyAs = async (manager, ...items) => {
    const args = [
      "apply",
      "-n",
      namespace,
      "--server-side",
      "--force-conflicts",
      "--validate=false",
      `--field-manager=${manager}`,
    ];
    return JSON.parse(
      await server.kubectl(
        [...args, "-o", "json", "-f", "-"],
        JSON.stringify({ apiVersion: "v1", kind: "List", items }),
      ),
    );
  };
  const child = (id, apiVersion, kind, name, rest, labels = {}) => ({
    apiVersion,
    kind,
    metadata: { name, labels: { ...labels, ...stamps(namespace, id) } },
    ...rest,
  });
  const app = { app: "web" };
  const container = {
    name: "app",
    image: "nginx:1.27",
    args: ["--port", "8080"],
    env: [
      { name: "TOKEN", value: TOKEN.toUpperCase() },
      { name: "EMPTY", value: "" },
      { name: "DEBUG", value: "false" },
      { name: "MODE", value: "prod" },
    ],
    resources: { requests: { cpu: "0.5", memory: "1024Mi" } },
  };
  const template = { metadata: { labels: app }, spec: { hostNetwork: false, containers: [container] } };
  const ports = [
    { name: "dns-udp", port: 53, protocol: "UDP" },
    { name: "dns", port: 53 },
  ];
  await applyAs(
    "person",
    { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } },
    { apiVersion: "v1", kind: "Secret", metadata: { name: "token" }, stringData: { value: TOKEN } },
    { apiVersion: "kro.run/v1alpha1", kind: "App", metadata: { name: "web" }, spec: { password: PASSWORD } },
  );
  const { items } = await applyAs(
    "kro.run/applyset",
    child("service", "v1", "Service", "web", { spec: { selector: app, ports } }),
    child("login", "v1", "Secret", "login", { stringData: { password: PASSWORD } }),
    child(
      "deployment",
      "apps/v1",
      "Deployment",
      "web",
      { spec: { replicas: 2, selector: { matchLabels: app }, template } },
      app,
    ),
  );
  const routes = [
    { port: 443, target: "tls" },
    { port: 80, target: "web" },
  ];
  const spec = { address: items[0].spec.clusterIP, tags: ["blue", "red"], routes };
  await applyAs(
    "kro.run/applyset",
    ...["a", "b"].map((zone) => child("widgets", "example.com/v1", "Widget", `widget-${zone}`, { spec })),
  );
  return { applyAs, kubectl: (...args) => server.kubectl(["-n", namespace, ...args]) };
}
