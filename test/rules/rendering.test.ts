import { describe, expect, test } from "vitest";
import { editor } from "../../server/src/api";
import { applyEdits } from "../../server/src/text/edit";
import { cli } from "../support/cli";
import { folder, writeFiles } from "../support/files";
import { analyse, dedent, expectClean, expectFindings, rgd } from "../support/findings";
import { configMap, resource, service } from "./support";

const indent = (text, by) => dedent(text).replace(/^(?=.)/gm, " ".repeat(by));
const NAME = { name: "${schema.metadata.name}" };
const app = (spec, resources, kind = "App") =>
  rgd(`schema:\n  spec:\n${indent(spec, 4)}resources:\n${indent(resources, 2)}`).replace("kind: App", `kind: ${kind}`);
const instance = (spec, name = "one") =>
  `apiVersion: kro.run/v1alpha1\nkind: App\nmetadata:\n  name: ${name}\n${dedent(spec)}`;
const beside = (text, others = {}) => ({ name: "one.yaml", files: { "app.yaml": text, ...others } });
const REFUSED = "runtime/refused-object";

describe("an instance", () => {
  const web = app(
    "port: integer | default=80\nenv: string | default=dev\nextra: '[]Port | default=[]'",
    service("ports: ${dyn([schema.spec.port].map(p, {'port':p}) + schema.spec.extra.map(e, {'port':e.number}))}", {
      name: "${schema.metadata.name}-${schema.spec.env}",
    }),
  ).replace("    spec:\n", "    types:\n      Port: { number: integer }\n    spec:\n");

  test.each([
    ["spec: { port: «70000», env: prod }", "one"],
    ["spec: { port: 81, env: «Prod_1» }", "one"],
    ["spec: { env: prod }", `«${"a".repeat(60)}»`],
  ])("is blamed on the value that is refused: %s", async (spec, name) => {
    const [{ related }] = await expectFindings(instance(spec, name), [REFUSED], beside(web));
    expect(related[0].path).toMatch(/app\.yaml$/);
  });

  test("is blamed on the item that lacks a field", () =>
    expectFindings(
      instance("spec:\n  extra:\n    - «{}»"),
      [{ rule: "runtime/unset-input", message: "`spec.extra[0].number`", becomes: "{number: 1}" }],
      beside(web),
    ));

  test("with a placeholder, or that is refused itself, gets nothing more", async () => {
    await expectClean(instance("spec: { env: '${ENV}' }"), beside(web));
    await expectFindings(instance("spec: { port: «many», env: A_ }"), ["instance/invalid-value"], beside(web));
  });

  const waiting = app(
    "region: string\nzone: string\nport: integer | default=80",
    configMap("a: ${schema.spec.region}\nb: ${schema.spec.zone}-x", { id: "first", ...NAME }) +
      service("externalName: ${first.metadata.uid}\nports: [{ port: '${schema.spec.port}' }]", NAME),
  );

  test("gets one finding for all the fields that it leaves out", () =>
    expectFindings(
      instance("«spec»:\n  port: 81"),
      [{ rule: "runtime/unset-input", message: "`spec.region` and `spec.zone` for `first`", becomes: 'zone: "zone"' }],
      beside(waiting),
    ));

  test("is judged beyond what waits for the cluster", async () => {
    await expectClean(instance("spec: { region: a, zone: b }"), beside(waiting));
    await expectFindings(instance("spec: { region: a, zone: b, port: «0» }"), [REFUSED], beside(waiting));
  });

  test.each([
    [
      "a condition that only the cluster can decide",
      "${schema.spec.region}",
      "includeWhen: ['${first.metadata.uid != \"\"}']",
    ],
    ["a test that the cluster may settle", "${string(schema.spec.region == 'a' || first.metadata.uid != '')}", ""],
    ["a key that a controller may add", "${first.data.injected}", ""],
  ])("is not blamed behind %s", (_, value, before) =>
    expectClean(
      instance("spec: {}"),
      beside(app("region: string", configMap("a: b", { id: "first", ...NAME }) + configMap(`a: ${value}`, { before }))),
    ),
  );

  test("is tried while its selectors match nothing", () => {
    const selector = "- id: peers\n  externalRef: { apiVersion: v1, kind: ConfigMap, metadata: { selector: {} } }\n";
    const text = app(
      "region: string",
      selector + configMap("a: ${schema.spec.region}", { before: "includeWhen: ['${size(peers) == 0}']" }),
    );
    return expectFindings(
      instance("«spec»: {}"),
      [{ rule: "runtime/unset-input", message: "match nothing" }],
      beside(text),
    );
  });

  test("is blamed for an expression that fails, and for members that clash", async () => {
    const each = { before: "forEach:\n  - zone: ${schema.spec.zones}", name: "${zone}" };
    const zones = beside(
      app(
        "zones: '[]string | default=[]'\nsize: string | default=1",
        configMap("a: ${string(int(schema.spec.size))}", each),
      ),
    );
    await expectFindings(instance("spec: { size: «large», zones: [a] }"), ["runtime/failed-resource"], zones);
    await expectFindings(instance("spec: { zones: [«a», a] }"), ["runtime/failed-resource"], zones);
  });

  test("is refused by `render` and `test` too", async () => {
    const cases = "version: 1\nrgd: app.yaml\ncases:\n  - { name: a, instance: one.yaml, expect: { waiting: [] } }\n";
    const root = folder({ "app.yaml": web, "one.yaml": instance("spec: { port: 70000 }"), "a.kro-test.yaml": cases });
    const rendered = await cli(root, ["render", "app.yaml", "one.yaml", "--format", "json"]);
    expect([rendered.status, JSON.parse(rendered.stdout).refused]).toEqual([
      1,
      [{ id: "it", reason: expect.stringContaining("65535") }],
    ]);
    expect(await cli(root, ["test"])).toMatchObject({ status: 1, stdout: expect.stringContaining("it refused") });
  });
});

describe("a nested RGD", () => {
  const child = app(
    "port: integer | default=80\nhost: string",
    service("ports: [{ port: '${schema.spec.port}' }]", NAME) +
      configMap("a: ${schema.spec.host}", { id: "hosts", ...NAME }),
    "Child",
  );
  const parent = (spec) =>
    app("public: integer | default=80", resource("kro.run/v1alpha1", "Child", spec, { id: "child", ...NAME }));

  test("leads back to the outer instance's value", async () => {
    const files = beside(parent("spec: { host: a, port: '${schema.spec.public}' }"), { "child.yaml": child });
    const [{ related }] = await expectFindings(
      instance("spec: { public: «70000» }"),
      [{ rule: REFUSED, message: "`it` of `child`" }],
      files,
    );
    expect(related.map(({ path }) => path.replace(/.*[\\/]/, ""))).toEqual(["app.yaml", "child.yaml"]);
  });

  test("is tried with what the outer template gives it", () =>
    expectFindings(parent("«spec»: { port: 81 }"), [{ rule: "runtime/unset-input", message: "`spec.host`" }], {
      files: { "child.yaml": child },
    }));

  test("that holds itself is followed once, and a note says so", () =>
    expectFindings(
      instance("spec: {}").replace("App", "«App»"),
      [{ rule: "runtime/not-rendered", severity: "info" }],
      beside(
        app("a: string | default=a", resource("kro.run/v1alpha1", "App", "spec: { a: '${schema.spec.a}' }", NAME)),
      ),
    ));
});

describe("a trial instance", () => {
  const typed = (declaration, type = "«${schema.spec.type}»") =>
    app(declaration, service(`type: ${type}\nports: [{ port: 80 }]`, NAME));

  test.each([
    ['type: string | default=ClusterIP enum="ClusterIP,Public"', undefined, "with `type: Public`"],
    ["type: string | default=Public", undefined, "that sets only what is required"],
    [
      "open: boolean | default=false\ntype: string | default=Public",
      `«"\${schema.spec.open ? schema.spec.type : 'NodePort'}"»`,
      "with `open: true`",
    ],
  ])("names what it chose: %s", (declaration, type, message) =>
    expectFindings(typed(declaration, type), [{ rule: REFUSED, message }]),
  );

  test.each([
    ["a value that would have to be invented", "type: string | required=true"],
    [
      "a member that a validation rule forbids",
      `type: string | default=ClusterIP enum="ClusterIP,Public" validation="self != 'Public'"`,
    ],
  ])("is not blamed for %s", (_, declaration) => expectClean(typed(declaration, "${schema.spec.type}")));

  test("can be saved as a case, which fails", async () => {
    const declaration = 'name: string | required=true\ntype: string | default=ClusterIP enum="ClusterIP,Public"';
    const { workspace, analysis, root } = await analyse(typed(declaration, "${schema.spec.type}"));
    const earlier =
      "# kept\nversion: 1\nrgd: rgd.yaml\ncases:\n- name: a\n  instance: one.yaml\n  expect: { failed: [] }\n";
    writeFiles(root, { "rgd.kro-test.yaml": earlier, "one.yaml": instance("spec: { name: a }") });
    const { range } = analysis.findings.find(({ rule }) => rule === REFUSED);
    const { text, edit } = editor.actionsAt(workspace, analysis, range).find(({ otherFile }) => otherFile).otherFile;
    writeFiles(root, { "rgd.kro-test.yaml": applyEdits(text, [edit]) });
    expect((await cli(root, ["test"])).stdout).toMatch(/FAIL .*an instance with type: Public.*1 failed, 1 passed/s);
  });
});

describe("between RGDs and instances", () => {
  const child = app(
    "size: integer | minimum=1 maximum=5 default=1",
    configMap("a: ${string(schema.spec.size)}", NAME),
    "Child",
  );
  const parent = (bounds, value, before = "") =>
    app(
      `size: integer | default=2 ${bounds}`.trim(),
      resource("kro.run/v1alpha1", "Child", `spec:\n  size: ${value}`, { ...NAME, before }),
    );
  const files = { "child.yaml": child };

  test("a parent's bounds are held to its child's", async () => {
    const rule = "runtime/wider-than-child";
    await expectFindings(parent("maximum=9", "«${schema.spec.size}»"), [{ rule, becomes: "maximum=5 minimum=1" }], {
      files,
    });
    await expectClean(parent("minimum=2 maximum=5", "${schema.spec.size}"), { files });
    await expectClean(parent("maximum=9", "${schema.spec.size}", "includeWhen: ['${schema.spec.size < 5}']"), {
      files,
    });
  });

  const rule = "ownership/contested-object";
  const teams = app("team: string | required=true", configMap("a: b", { name: "${schema.spec.team}" }));
  const of = (team, name) => instance(`spec: { team: ${team} }`, name);

  test("two instances in a folder render one object", async () => {
    await expectFindings(
      of("a", "«one»"),
      [{ rule, message: "`ConfigMap default/a`" }],
      beside(teams, { "two.yaml": of("a", "two") }),
    );
    await expectClean(
      of("a", "one"),
      beside(teams, { "two.yaml": of("b", "two"), "copy.yaml": of("a", "one"), "prod/two.yaml": of("a", "two") }),
    );
  });

  test("two RGDs give an object one name", async () => {
    const fixed = (kind, name) => app("a: string | default=a", configMap("a: ${schema.spec.a}", { name }), kind);
    await expectFindings(fixed("App", "«shared»"), [{ rule, message: "`App` and `Other`" }], {
      files: { "other.yaml": fixed("Other", "shared") },
    });
    await expectClean(fixed("App", "shared"), { files: { "old.yaml": fixed("App", "shared") } });
  });
});
