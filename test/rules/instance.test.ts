import { expect, test } from "vitest";
import { checkJson } from "../support/cli";
import { folder } from "../support/files";
import { analyse, dedent, expectClean, expectFindings, rgd } from "../support/findings";

const RGD = rgd(`
  schema:
    types:
      Range:
        low: integer | default=1
        high: integer | default=5
      Port:
        name: string | required=true
        number: integer
    spec:
      image: string | required=true
      tier: string | required=true default=small enum="small,large"
      replicas: integer | minimum=1 maximum=9
      version: string | pattern="^[0-9.]+$"
      range: Range | validation="!has(self.low) || self.low <= self.high"
      ports: "[]Port | listType=map listMapKey=name"
      zones: "[]string | maxItems=2"
      extra: object
`);
const HEAD = "apiVersion: kro.run/v1alpha1\nkind: App\nmetadata:\n  name: shop\n";
const instance = (spec) => `${HEAD}spec:\n  image: nginx\n${dedent(spec).replace(/^(?=.)/gm, "  ")}`;
const BESIDE = { name: "shop.yaml", files: { "rgd.yaml": RGD } };

test.each([
  "tier: large\nreplicas: 9\nrange: { low: 5 }\nextra: { any: [thing] }\nzones:",
  "version: v<release>",
  "replicas: ${REPLICAS}\ntier: $TIER\nversion: v${VERSION}\nports: ${PORTS}",
  'range:\n  low: 9\n  high: "{{ high }}"',
])("accepts %j", (spec) => expectClean(instance(spec), BESIDE));

test.each([
  ["«replica»: 2", { rule: "instance/unknown-field", becomes: "replicas: 2" }],
  ['replicas: «"2"»', { rule: "instance/invalid-value", becomes: "replicas: 2" }],
  ["version: «1.10»", { rule: "instance/invalid-value", becomes: 'version: "1.10"' }],
  ["tier: «Large»", { rule: "instance/invalid-value", becomes: "tier: large" }],
  ["replicas: «0»", { rule: "instance/invalid-value", message: "at least 1" }],
  ["version: «latest»", { rule: "instance/invalid-value", message: "must match" }],
  ["«zones»: [a, b, c]", { rule: "instance/invalid-value", message: "at most 2 items" }],
  ["zones: [«~»]", { rule: "instance/invalid-value", message: "not null" }],
  ["ports: [{ name: a }, { name: «a» }]", { rule: "instance/invalid-value", message: "repeats" }],
  ["ports: [{ «number»: 1 }]", { rule: "instance/missing-field", message: "`spec.ports[0]` needs `name`" }],
  ["ports: [{ «nmae»: a }]", { rule: "instance/unknown-field" }],
  ["«range»: { low: 6 }", { rule: "instance/broken-rule", message: "self.low <= self.high`" }],
  ["range: { low: «a» }", { rule: "instance/invalid-value" }],
])("reports %j", (spec, expected) => expectFindings(instance(spec), [{ severity: "error", ...expected }], BESIDE));

test("a required field is missing even when it is null, but not from a test's assertion", async () => {
  await expectFindings(
    `${HEAD}«spec»:\n  image:\n`,
    [{ rule: "instance/missing-field", message: "needs `image`." }],
    BESIDE,
  );
  await expectClean(`${HEAD}spec:\n  replicas: 1\nstatus:\n  state: ACTIVE\n`, BESIDE);
});

test("no spec at all is a warning, since the API server takes that", () =>
  expectFindings(HEAD.replace("App", "«App»"), [{ rule: "instance/missing-field", severity: "warning" }], BESIDE));

test("the name is checked", () =>
  expectFindings(instance("tier: small").replace("shop", "«My_Shop»"), ["instance/invalid-value"], BESIDE));

test("CRLF and a second document change nothing", () =>
  expectFindings(
    `kind: Other\n---\n${instance("replicas: «0»")}`.replaceAll("\n", "\r\n"),
    ["instance/invalid-value"],
    BESIDE,
  ));

test("a Helm template and a patch get one info, and another kind's template nothing", async () => {
  const info = [{ rule: "yaml/fragment", severity: "info" }];
  await expectFindings(instance("replicas: «{{» .Values.replicas }}\nwrong: 1"), info, BESIDE);
  const other = instance("replicas: {{ .Values.replicas }}").replace("App", "Other");
  expect((await analyse(other, BESIDE)).analysis).toBeUndefined();
  const files = { ...BESIDE.files, "kustomization.yaml": "patches:\n  - path: shop.yaml\n" };
  await expectFindings(`${HEAD.replace("App", "«App»")}spec:\n  replicas: 2\n`, info, { ...BESIDE, files });
});

test("standard input is checked against the workspace's RGDs, and against its own", async () => {
  const rules = async (files, input) =>
    (await checkJson(folder(files), ["-"], { input })).findings.map(({ rule }) => rule);
  expect(await rules(BESIDE.files, instance("replicas: 0"))).toEqual(["instance/invalid-value"]);
  expect(await rules({}, `${RGD}---\n${instance("replicas: 0")}`)).toEqual(["instance/invalid-value"]);
});
