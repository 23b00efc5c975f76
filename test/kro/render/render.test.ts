import { describe, expect, test } from "vitest";
import { render } from "../../../server/src/kro/render";
import { concealed } from "../../../server/src/kro/render/secrets";
import { example } from "../../support/files";
import { analyse } from "../../support/findings";
import { appRgd, configMap, core, external, instanceOf, rendered } from "./support";

const saying = (state, text) => expect.stringMatching(new RegExp(`^${state}: .*${text.replace(/[.?()[\]]/g, "\\$&")}`));

const web = (rest = {}) => ({
  id: "web",
  ...rest,
  template: {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "${schema.metadata.name}", labels: { tier: "front" } },
    spec: {
      selector: { matchLabels: { app: "web" } },
      template: { metadata: { labels: { app: "web" } }, spec: { containers: [{ name: "web", image: "nginx" }] } },
    },
  },
});
const observedWeb = (status, metadata = {}) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "shop", ...metadata },
  status,
});

describe("objects", () => {
  test("have defaults, a namespace where their kind has one, and nothing that is omitted", async () => {
    const { objects } = await rendered(
      appRgd(
        { spec: { db: { port: "integer | default=5432" } } },
        configMap("first", { url: "${second.metadata.name}:${string(schema.spec.db.port)}", gone: "${omit()}" }),
        { id: "second", template: core("Namespace", { name: "team", finalizers: ["${omit()}", "a/b"] }) },
      ),
    );
    expect(objects.map(({ resource, object }) => [resource.id, object])).toEqual([
      ["second", core("Namespace", { name: "team", finalizers: ["a/b"] })],
      ["first", core("ConfigMap", { name: "first", namespace: "retail" }, { data: { url: "team:5432" } })],
    ]);
  });

  test("of a collection come with the last iterator changing fastest", async () => {
    const forEach = [{ zone: "${['a', 'b']}" }, { slot: "${[1, 2]}" }];
    const text = appRgd({}, configMap("grid", {}, { forEach, metadata: { name: "${zone}${string(slot)}" } }));
    expect((await rendered(text)).objects.map(({ object }) => object.metadata.name)).toEqual(["a1", "a2", "b1", "b2"]);
  });

  test("lose their labels, as in kro, when one is not a string", async () => {
    const labels = { team: "a", count: "${dyn(1)}" };
    const { objectOf, notes } = await rendered(appRgd({}, configMap("a", {}, { metadata: { labels } })));
    expect(objectOf("a").metadata).toEqual({ name: "a", namespace: "retail" });
    expect(notes).toEqual([expect.stringContaining("drops every label")]);
  });

  test("wait for a name that the API server generates", async () => {
    const instance = { ...instanceOf(), metadata: { generateName: "shop-" } };
    expect((await rendered(appRgd({}, web()), { instance })).states.web).toEqual(saying("waiting", "only the cluster"));
  });

  test("say what was assumed", async () => {
    const text = appRgd({}, { id: "a", template: { apiVersion: "x.io/v1", kind: "X", metadata: { name: "a" } } });
    const instance = instanceOf({}, { namespace: undefined });
    const { objectOf, notes } = await rendered(text, { instance, observed: [core("Pod", { name: "stray" })] });
    expect(objectOf("a").metadata.namespace).toBe("default");
    expect(notes.join("\n")).toMatch(/put in `default`.*namespaced.*`x.io\/v1 X`.*read by no resource: `Pod stray`/s);
  });

  test("of kro 0.8.5 print a dyn part, which later versions refuse to join", async () => {
    const text = appRgd({ spec: { free: "object" } }, configMap("a", { text: "n=${schema.spec.free.count}" }));
    const spec = { free: { count: 3 } };
    expect((await rendered(text, { spec, kroVersion: "0.8.5" })).objectOf("a").data.text).toBe("n=3");
    expect((await rendered(text, { spec })).states.a).toEqual(saying("failed", "value of type int"));
  });
});

describe("a resource with no objects", () => {
  test("is skipped with all that read it, even behind a fallback", async () => {
    const text = appRgd(
      { spec: { cache: "boolean | default=false" } },
      configMap("cache", {}, { includeWhen: ["${schema.spec.cache}"] }),
      configMap("reader", { name: "${schema.spec.cache ? cache.metadata.name : 'none'}" }),
    );
    expect((await rendered(text)).states).toEqual({
      cache: "skipped: `includeWhen` is false: `schema.spec.cache`.",
      reader: "skipped: It reads `cache`, which is skipped.",
    });
    expect((await rendered(text, { spec: { cache: true } })).states).toEqual({ cache: 1, reader: 1 });
  });

  test("waits for an unset field in a template, but fails on one in includeWhen", async () => {
    const text = appRgd(
      { spec: { db: { host: "string", wanted: "boolean" } } },
      configMap("a", { host: "${schema.spec.db.host}" }),
      configMap("b", {}, { includeWhen: ["${schema.spec.db.wanted}"] }),
      configMap("c", { name: "${b.metadata.name}" }),
      configMap("d", {}, { includeWhen: ["${schema.spec.?db.wanted}"] }),
      configMap("e", {}, { includeWhen: ["${schema.metadata.uid != ''}"] }),
      configMap("f"),
    );
    expect((await rendered(text)).states).toEqual({
      a: "waiting: `data.host` needs `schema.spec.db.host`, which the instance does not set.",
      b: saying("failed", "`schema.spec.db.wanted`"),
      c: "waiting: It reads `b`, which failed.",
      d: saying("skipped", "is false"),
      e: saying("waiting", "only the cluster"),
      f: 1,
    });
  });

  test.each([
    ["division by zero", configMap("a", { value: "${string(1 / (1 - 1))}" }), "`data.value` fails in `1 / (1 - 1)`"],
    ["no name", configMap("a", {}, { metadata: { name: "${''}" } }), "no `metadata.name`"],
    [
      "a repeated member",
      configMap("a", {}, { forEach: [{ each1: "${['x', 'x']}" }], metadata: { name: "${each1}" } }),
      "Two of its members are `ConfigMap retail/x`",
    ],
    [
      "too many members",
      configMap("a", {}, { forEach: [{ at: "${lists.range(1001)}" }], metadata: { name: "${string(at)}" } }),
      "1001 members",
    ],
    ["another's object", configMap("a", {}, { metadata: { name: "other" } }), "It and `other` are both"],
  ])("fails on %s, and the others still render", async (_, resource, reason) => {
    const { states } = await rendered(appRgd({}, configMap("other"), resource));
    expect(states).toEqual({ other: 1, a: saying("failed", reason) });
  });

  test("an RGD with mistakes gives failures, and does not throw", async () => {
    const text = appRgd(
      {},
      configMap("a", { value: "${b.metadata.name}" }),
      configMap("b", { value: "${a.metadata.name}" }),
      configMap("c", { value: "${1 +}" }),
      { id: "d" },
    );
    const { objects, failed } = render((await analyse(text)).analysis.manifests.rgds[0], instanceOf());
    expect([objects, failed.map(({ id }) => id).sort()]).toEqual([[], ["a", "c", "d"]]);
  });
});

describe("reading a resource that is not observed", () => {
  const read = async (expression, ...resources) => {
    const text = appRgd({}, ...resources, configMap("reader", { value: `\${json.marshal(${expression})}` }));
    const files = { "crd.yaml": example("crds/postgres.yaml") };
    files["crd.yaml"] = files["crd.yaml"].replace("type: integer", "type: integer\n                  default: 2");
    const { objectOf, states } = await rendered(text, { files });
    return objectOf("reader") ? JSON.parse(objectOf("reader").data.value) : states.reader;
  };
  const db = {
    id: "db",
    template: { apiVersion: "db.example.com/v1", kind: "Postgres", metadata: { name: "db" }, spec: {} },
  };
  const key = { id: "key", template: core("Secret", { name: "key" }, { stringData: { user: "ann" } }) };

  test.each([
    ["web.metadata.namespace", "retail"],
    ["web.metadata.labels", { tier: "front" }],
    ["web.spec.selector", { matchLabels: { app: "web" } }],
    ["web.spec.template.spec.containers.map(c, c.image)", ["nginx"]],
    ["web.spec.template.metadata.labels.?other.orValue('none')", "none"],
    ["db.spec", { instances: 2 }],
    ["key.data.user", "YW5u"],
  ])("%s is known", async (expression, value) => expect(await read(expression, web(), db, key)).toEqual(value));

  test.each([
    "web.status.readyReplicas",
    "web.?status.readyReplicas.orValue(0)",
    "web.spec.?replicas.orValue(0)",
    "has(web.spec.strategy)",
    "web.spec.template.spec.containers",
    "web.metadata.uid",
    "web.metadata.labels[?'kro.run/instance-id']",
    "has(db.status)",
    "schema.metadata.?uid.orValue('')",
  ])("%s is not invented", async (expression) =>
    expect(await read(expression, web(), db)).toEqual(saying("waiting", "only the cluster can give")),
  );
});

describe("observed objects", () => {
  const gated = appRgd(
    { status: { ready: "${web.status.readyReplicas}", nested: { name: "${web.metadata.name}" } } },
    web({ readyWhen: ["${web.status.readyReplicas > 0}"] }),
    configMap("reader", { tier: "${web.metadata.labels.tier}" }),
  );

  test("are what readyWhen is judged on", async () => {
    const run = (...observed) => rendered(gated, { observed });
    expect(await run()).toMatchObject({
      states: { reader: 1 },
      notes: [expect.stringContaining("become ready: `web`")],
    });
    expect((await run(observedWeb({ readyReplicas: 0 }))).states).toEqual({
      web: 1,
      reader: "waiting: It reads `web`, which is not ready: `readyWhen` is false: `web.status.readyReplicas > 0`.",
    });
    expect((await run(observedWeb({}))).states.reader).toEqual(saying("waiting", "`web.status.readyReplicas`"));
    expect((await run(observedWeb({ readyReplicas: 1 }))).objectOf("reader").data).toEqual({ tier: "front" });
  });

  test("give the status fields that are known", async () => {
    expect((await rendered(gated)).status).toEqual({ nested: { name: "shop" } });
    const observed = [observedWeb({ readyReplicas: 0 })];
    expect((await rendered(gated, { observed })).status).toEqual({ ready: 0, nested: { name: "shop" } });
  });

  test("from a cluster are not filled in from the template", async () => {
    const observed = [observedWeb({ readyReplicas: 1 }, { namespace: "retail", resourceVersion: "7" })];
    expect((await rendered(gated, { observed })).states.reader).toEqual(saying("waiting", "which is absent"));
  });

  test("answer an external reference only in its namespace", async () => {
    const text = appRgd({}, external("site", "ConfigMap", { name: "site" }), configMap("a", { at: "${site.data.at}" }));
    const site = (namespace) => [core("ConfigMap", { name: "site", namespace }, { data: { at: "eu" } })];
    expect((await rendered(text, { observed: site("other") })).states).toEqual({
      site: "waiting: It refers to `ConfigMap retail/site`, which is not observed.",
      a: "waiting: It reads `site`, which is waiting.",
    });
    expect((await rendered(text, { observed: site("retail") })).states).toEqual({ a: 1 });
  });

  test("are selected across namespaces, in the API server's order", async () => {
    const selector = { matchLabels: { a: "1" }, matchExpressions: [{ key: "b", operator: "NotIn", values: ["2"] }] };
    const names = { names: "${found.map(f, f.metadata.name).join(',')}" };
    const text = appRgd({}, external("found", "ConfigMap", { selector }), configMap("a", names));
    const observed = [
      core("ConfigMap", { name: "p", namespace: "z", labels: { a: "1" } }),
      core("ConfigMap", { name: "q", labels: { a: "1", b: "3" } }),
      core("ConfigMap", { name: "r", labels: { a: "1", b: "2" } }),
      core("Secret", { name: "s", labels: { a: "1" } }),
    ];
    expect((await rendered(text, { observed })).objectOf("a").data.names).toBe("q,p");
    expect((await rendered(text, { observed: [] })).objectOf("a").data.names).toBe("");
    expect((await rendered(text)).states.found).toEqual(saying("waiting", "none are observed"));
  });

  test.each([
    ["ann", "ann"],
    ["rotated", "(secret)"],
  ])("that are the RGD's own Secret, holding %s, show %s", async (user, shown) => {
    const secret = (value) => core("Secret", { name: "key" }, { stringData: { user: value } });
    const text = appRgd(
      {},
      { id: "key", template: secret("ann") },
      configMap("a", { user: "${string(key.data.user)}" }),
    );
    const { objects } = await rendered(text, { observed: [secret(user)] });
    expect(concealed(objects[1].marked).data.user).toBe(shown);
  });

  test("that are Secrets mark all that is made of their values, and no reason quotes one", async () => {
    const password = "string(login.data.password)";
    const text = appRgd(
      { status: { hint: "${direct.data.url}" } },
      external("login", "Secret", { name: "login" }),
      configMap("direct", { url: `db://\${${password}}`, from: "${login.metadata.name}" }),
      configMap("indirect", { copy: "${direct.data.url}", from: "${direct.data.from}" }),
      configMap("looped", { fixed: "x" }, { forEach: [{ part: `\${[${password}]}` }], metadata: { name: "${part}" } }),
      configMap("broken", { value: `\${string(timestamp(${password}))}` }),
    );
    const observed = [core("Secret", { name: "login" }, { stringData: { password: "hunter2" } })];
    const { objects, objectOf, status, failed } = await rendered(text, { observed });
    expect(objectOf("indirect").data).toEqual({ copy: "db://hunter2", from: "login" });
    expect(concealed(objects[1].marked).data).toEqual({ copy: "(secret)", from: "login" });
    expect([objects.length, failed.length]).toEqual([3, 1]);
    expect(JSON.stringify(concealed([objects.map(({ marked }) => marked), status, failed]))).not.toContain("hunter2");
  });
});
