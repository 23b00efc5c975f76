import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openWorkspace, planAgainst, planAsJson } from "../../server/src/api";
import { rgdsOf } from "../../server/src/project/analysis";
import { toPlain } from "../../server/src/yaml/tree";
import { cli } from "../support/cli";
import { folder } from "../support/files";
import { analyse, expectFindings } from "../support/findings";
import { repository } from "../support/git";
import { testHost } from "../support/host";
import { composition, expectIn } from "./support";

const SERVICE = "import { Service } from 'typekro/simple';";
const service = (ports) => `Service({ id: 'http', name: spec.name, selector: { app: spec.name }, ports: ${ports} })`;
const map = (id, value, name = id) =>
  `ConfigMap({ id: ${id.includes("'") ? id : `'${id}'`}, name: \`\${spec.name}-${name}\`, data: { k: ${value} } })`;

describe("the rules for RGDs mark the TypeScript token", () => {
  test.each([
    ["cel/syntax", map("a", `Cel.expr(spec.name, ' + «+» "a"')`)],
    ["cel/syntax", map("a", `Cel.expr('\\'\\u00e9é\\' + «+» "a"')`)],
    ["cel/operand-type", map("a", "Cel.expr(spec.name, ' «+» ', spec.replicas)")],
    ["cel/result-type", `${map("a", "'v'")}.withIncludeWhen(«spec.name»)`],
    ["reference/unknown-field", map("a", "Cel.expr('web.metadata.«uuid»')")],
    ["reference/unknown-field", "web.withReadyWhen((self) => self.status.«readyReplica» > 0)"],
    ["reference/out-of-scope", "web.withReadyWhen(Cel.expr('web.status.replicas == «schema».spec.replicas'))"],
    ["template/unknown-field", "configMap({ id: 'a', metadata: { name: spec.name, «label»: { a: 'b' } } })"],
    ["template/wrong-type", map("a", "«3»")],
    ["graph/invalid-id", map("«'my-map'»", "'v'", "a")],
    ["graph/duplicate-id", `${map("a", "'v'")}; ${map("«'a'»", "'v'", "b")}`],
    ["graph/missing-key", "«ConfigMap»({ name: spec.name, data: {} })"],
    ["graph/cycle", `const a = ${map("a", "Cel.expr('b.metadata.uid')")}; ${map("b", "«a».metadata.uid")}`],
    ["runtime/invalid-value", service("[{ port: «80000» }]")],
    ["cel/result-type", `const http = ${service("[{ port: 80 }]")}; ${map("a", "`${«http.spec.ports[0].port»}`")}`],
  ])("%s in %s", (rule, body) => expectIn(body, rule, { top: SERVICE }));

  test("a fix edits the string", () =>
    expectIn(
      "",
      { rule: "reference/unknown-field", becomes: "'web.status.readyReplicas > 0'" },
      {
        status: "up: Cel.expr('web.status.«readyReplica» > 0')",
      },
    ));

  test("a validation rule is checked", () =>
    expectIn("", "schema/invalid-validation", {
      options: `{ schemaFieldValidations: { name: 'self != "a"', db: 'self.«prot» > 0' } }`,
    }));

  test("a key that is no name is written after a dot", () =>
    expectIn(
      `const { data: read } = externalRef({ id: 'a', apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' } }); ${map("b", "«read['app.conf']»")}`,
      { rule: "reference/unknown-field", message: "after a dot" },
      { top: "import { externalRef } from 'typekro';" },
    ));
});

describe("the CEL that TypeKro makes from the status", () => {
  const HELD = `const held = Deployment({ id: 'worker', name: \`\${spec.name}-w\`, image: spec.image }); const least = 2;`;
  const inStatus = (status, expected, options = {}) =>
    expectIn(HELD, expected, { status: `up: ${status}`, top: "const LEAST = 1;", ...options });

  test.each([
    ["(web.status.replicas «??» 0) > 0", "cel/operand-type", "a != null ? a : b"],
    ["web.status.replicas > 0 «||» held.status.replicas > 0", "cel/operand-type", "a != null ? a : b"],
    ["web.status.replicas > 0 «&&» spec.debug", "cel/operand-type", "a != null ? b : a"],
    ["«web.status.replicas» ? 'up' : 'down'", "cel/operand-type", "Compare it yourself"],
    ["web.status.replicas >= «LEAST»", "reference/unknown-resource", "outside the function"],
    ["web.status.replicas !== «undefined»", "structure/pasted-javascript", "not CEL"],
    ["«held».status.replicas >= spec.replicas ? 'up' : 'down'", "reference/unknown-resource", "`worker`"],
    ["Cel.conditional(Cel.expr(web.status.replicas, ' > 0'), '«up»', '\"down\"')", "reference/unknown-name", ""],
    ["«web.status?.replicas > 0»", "status/dropped-field", "with `status?.`"],
    ["«Boolean»(web.status.replicas) ? 'up' : 'down'", "cel/operand-type", "`bool(a)`"],
    ["«Number(web.status.replicas) > 0»", "cel/operand-type", "`float` and `integer`"],
    ["«Math.round»(web.status.replicas / 3)", "cel/operand-type", "`int(a + 0.5)`"],
    ["Math.«trunc»(web.status.replicas)", "structure/pasted-javascript", "not CEL"],
    ["«!!web.status.replicas»", "runtime/wrong-shape", "cancels out"],
    ["«web.spec.strategy.type» ? `a-${web.metadata.uid}` : 'b'", "cel/operand-type", "must be `boolean`"],
    ["web.spec.replicas > 0 ? «`n${web.status.replicas}`» : 'b'", "cel/operand-type", "converts none"],
    ["«Number»(web.spec.replicas) > 0 ? 'a' : 'b'", "structure/pasted-javascript", "not CEL"],
    ["spec.hosts.«includes»('a') ? web.metadata.uid : 'b'", "structure/pasted-javascript", "not CEL"],
  ])("%s is a fault", (status, rule, message) => inStatus(status, { rule, message }));

  test.each([
    "web.status.replicas ?? 0",
    "web.status.replicas > 0 && held.status.replicas >= least && !spec.debug",
    "held.status.replicas > 0 ? 'up' : 'down'",
    "web.status.replicas >= spec.replicas || spec.debug ? 'up' : 'down'",
    "web.status?.replicas === spec.replicas",
    "Boolean(web.status.replicas > 0) && Boolean(held.status.replicas > 0)",
    "Number(web.status.replicas) > 0.5",
    "web.status.replicas >= Math.floor(spec.replicas / 2)",
    "Math.min(web.status.replicas, 3)",
    "String(web.status.replicas)",
    "!!web.spec.paused",
    "web.spec.replicas > 0 ? `a-${web.metadata.uid}` : 'b'",
    "spec.name.startsWith('a') ? web.metadata.uid : 'b'",
    "!spec.tag || spec.count > 1 ? web.status.replicas : 0",
  ])("%s is right", (status) => inStatus(status, []));

  test("under a newer TypeKro it is a warning", () =>
    inStatus(
      "(web.status.replicas «??» 0) > 0",
      { rule: "cel/operand-type", severity: "warning", message: "0.40.0 may do better" },
      { files: { "node_modules/typekro/package.json": '{ "version": "0.40.0" }' } },
    ));

  const inner = (
    variable,
    use,
  ) => `const inner = kubernetesComposition({ name: 'inner', kind: 'Inner', spec: type({ name: 'string' }), status: type({ uid: 'string' }) }, (spec) => {
    ${map("first", "'v'")};
    const ${variable} = ${map("second", "'v'")};
    return { uid: ${use}.metadata.uid };
  });`;
  const NESTED = map("a", "inner({ name: spec.name }).status.uid");

  test("a nested status in a template needs variables that end their ids", async () => {
    await expectIn(NESTED, [], { top: inner("second", "second") });
    await expectIn(NESTED, "reference/unknown-resource", { top: inner("held", "«held»") });
  });
});

describe("no false alarm", () => {
  test("TypeKro makes the RGD's name from one in camel case", () =>
    expectFindings(composition("").replace("name: 'app'", "name: 'myApp'"), [], { name: "app.ts" }));

  test("a value that is read back as it was written makes no cycle", () =>
    expectIn(`const a = ${map("a", "'v'")}; const b = ${map("b", "a.data.k")}; a.dependsOn(b)`, []));

  test("unknown text inside `${…}` is no second expression", () => expectIn(map("a", "`\\${${process.env.CEL}}`"), []));

  test("an unknown port is not judged", () =>
    expectIn(service("[{ port: Number(process.env.PORT) }]"), [], { top: SERVICE }));
});

describe("what factories write", () => {
  async function resourcesOf(body, top) {
    const { analysis } = await analyse(composition(body, { top }), { name: "app.ts" });
    return toPlain(rgdsOf(analysis).at(-1).source.node).spec.resources.slice(1);
  }

  test("a singleton is an external reference", async () => {
    const top = `import { singleton } from 'typekro';
      const inner = kubernetesComposition({ name: 'inner', kind: 'Inner', spec: type({}), status: type({}) }, () => ({}));`;
    expect(await resourcesOf("singleton(inner, { id: 'shared', spec: {} });", top)).toEqual([
      {
        id: "singletonKroRunV1alpha1InnerInnerShared140zarx",
        externalRef: {
          apiVersion: "kro.run/v1alpha1",
          kind: "Inner",
          metadata: { name: "shared", namespace: "typekro-singletons" },
        },
      },
    ]);
  });

  test.each([
    ["https://charts.example.com/My.Charts", "my-charts"],
    ["oci://example.com/charts", "${string(schema.spec.name)}-helm-repo"],
  ])("a Helm release from %s names its repository", async (url, name) => {
    const body = `helmRelease({ id: 'h', name: spec.name, chart: { repository: '${url}', name: 'redis', version: spec.image } });`;
    const [{ template }] = await resourcesOf(body, "import { helmRelease } from 'typekro';");
    expect(template.spec.chart.spec).toEqual({
      chart: "redis",
      version: "${schema.spec.image}",
      sourceRef: { kind: "HelmRepository", name, namespace: "flux-system" },
    });
  });
});

describe("a composition in place of an RGD", () => {
  const app = (suffix = "a") => composition(`${map("a", "spec.env", suffix)}; ${map("b", "process.env.TAG")};`);
  const instance = (spec = "env: dev") =>
    `apiVersion: kro.run/v1alpha1\nkind: App\nmetadata: { name: one, namespace: shop }\nspec: { name: one, image: nginx, ${spec} }\n`;
  const run = (...args) => cli(folder({ "app.ts": app(), "one.yaml": instance() }), args);

  test("graph marks what is partly unknown", async () => {
    const { stdout } = await run("graph", "app.ts");
    expect(stdout).toContain('a<br>ConfigMap"');
    expect(stdout).toContain('b<br>ConfigMap, partly unknown"');
  });

  test("render prints what is known, and names the code that is not", async () => {
    const { stdout, status } = await run("render", "app.ts", "one.yaml", "--placeholders", "--format", "json");
    const { objects, notes } = JSON.parse(stdout);
    expect([status, ...objects.slice(1).map(({ data }) => data.k)]).toEqual([0, "dev", "<unknown>"]);
    expect(notes).toContainEqual(expect.stringMatching(/`process\.env\.TAG` at app\.ts:\d+ is not known/));
  });

  test("plan follows an edit of the code", async () => {
    const root = repository({ "app.ts": app(), "one.yaml": instance() }, { "app.ts": app("c") });
    const plan = await planAgainst(await openWorkspace(testHost(), {}, [root]), [root], "HEAD");
    const [{ changes }] = JSON.parse(planAsJson(plan)).instances;
    expect(changes.map(({ action, name }) => `${action} ${name}`)).toEqual([
      "create one-c",
      "unknown one-b",
      "delete one-a",
    ]);
  });

  test("an instance is checked, and the finding leads to the composition", async () => {
    const [{ related }] = await expectFindings(instance("env: «prd»"), ["instance/invalid-value"], {
      files: { "app.ts": app() },
    });
    expect(related[0].path).toContain(join("/", "app.ts"));
  });
});
