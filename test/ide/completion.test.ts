import { describe, expect, test } from "vitest";
import { completeNewDocument } from "../../server/src/ide/completion";
import { RGD_SNIPPET } from "../../server/src/ide/completion/snippets";
import { analyse, rgd } from "../support/findings";
import { app, CRD, INSTANCE, labels, offered } from "./support";

const SPEC = ["image", "replicas", "ports", "ingress", "exposed"];
const ofKinds = async (text, ...kinds) =>
  (await offered(text)).items.filter(({ kind }) => kinds.includes(kind)).map(({ label }) => label);

describe("in an expression", () => {
  test.each([
    ["a: ${schema.spec.‸}"],
    ["a: ${schema.spec.‸"],
    ["a: ${schema.spec.im‸age}"],
    ["a: ${schema.?spec.?‸}"],
    ['a: "${schema.spec.‸}"'],
    ['a: "${schema.spec.‸', 'b: "c"'],
    ['a: "é\\t${\\"x\\" + schema.spec.‸}"'],
    ["a: '${''x'' + schema.spec.‸}'"],
    ["a: ${true ? 'x' : schema.spec.‸}"],
    ["a: ${true ? 'x' : schema.spec.‸"],
    ["a: ${web.metadata.name}-${schema.spec.‸ ${service.kind}"],
    ["a: |", "  # ${schema.spec.‸}", "b: c"],
    ["a: >-", "  ${true &&", "    schema.spec.‸", "  }"],
    ["a: ${true &&", "  schema.spec.‸}"],
    ["a: { b: ${schema.spec.‸} }"],
    ['a: [b, "${schema.spec.‸}"]'],
    ["a: ${size(schema.spec.‸"],
    ["a: ${[schema.spec].map(s, s.‸)}"],
    ["a: ${cel.bind(s, schema.spec, s.‸)}"],
  ])("fields follow the dot in %s", async (...lines) => {
    expect(await ofKinds(app(...lines), "field")).toEqual(SPEC);
    expect(await ofKinds(app(...lines).replaceAll("\n", "\r\n"), "field")).toEqual(SPEC);
  });

  test("a field has its type and description, and replaces what is typed of it", async () => {
    const { item, accept } = await offered(app("a: ${schema.spec.im‸}"));
    expect(item("ports").detail).toBe("[]object");
    expect(item("image").documentation()).toContain("What to run.");
    expect(accept("image")).toContain("${schema.spec.image}");
  });

  test.each([
    ["status", "schema:\n  status:\n    a: ${‸}\nresources:\n  - id: a\n  - id: b", ["schema", "a", "b"]],
    [
      "a template",
      "resources:\n  - id: a\n  - id: b\n    forEach:\n      - i: ${[1]}\n    template:\n      x: ${1 + ‸",
      ["schema", "i", "a"],
    ],
    ["forEach", "resources:\n  - id: a\n  - id: b\n    forEach:\n      - i: ${‸}", ["schema", "a"]],
    ["readyWhen", "resources:\n  - id: a\n  - id: b\n    readyWhen:\n      - ${‸}", ["b"]],
    [
      "a collection's readyWhen",
      "resources:\n  - id: b\n    forEach:\n      - i: ${[1]}\n    readyWhen:\n      - ${‸}",
      ["each"],
    ],
    [
      "a macro",
      "resources:\n  - id: a\n    includeWhen:\n      - ${[1].all(x, x > 0) && [2].all(z, ‸)}",
      ["z", "schema"],
    ],
  ])("the names are those in scope in %s", async (_, spec, names) => {
    expect(await ofKinds(rgd(spec), "variable", "resource")).toEqual(names);
  });

  test("a resource that is being typed still has its fields", async () => {
    const text = app("a: b").replace("    - id: service", '      readyWhen:\n        - "${web.status.‸\n$&');
    expect(await labels(text)).toContain("readyReplicas");
  });

  test("functions suit the receiver, the version and the gates", async () => {
    const onText = await labels(app("a: ${schema.spec.image.‸}"));
    expect([onText.includes("split"), onText.includes("map")]).toEqual([true, false]);
    expect(await labels(app("a: ${schema.spec.ports.‸}"))).toEqual(expect.arrayContaining(["map", "filter", "size"]));
    expect(await labels(app("a: ${schema.spec.?image.‸}"))).toContain("orValue");
    expect(await labels(app("a: ${json.‸}"))).toEqual(expect.arrayContaining(["marshal", "unmarshal"]));
    expect(await labels(app("a: ${‸}"), { kroVersion: "0.8.5" })).not.toContain("json");
    expect(await labels(app("a: ${‸}"))).not.toContain("omit");
    expect(await labels(app("a: ${‸}"), { featureGates: ["CELOmitFunction"] })).toContain("omit");
  });

  test("a map offers the keys that its template gives it", async () => {
    const text = app("colour: red").replace("${web.metadata.name}", "${settings.data.‸}");
    expect(await ofKinds(text, "field")).toEqual(["colour"]);
  });

  test.each([
    ['a: ${"schema.‸"}'],
    ["a: ${[1].map(‸)}"],
    ["a: ${1‸}"],
    ["a: ${schema}‸"],
    ["a: b # ${‸"],
    ["a: schema.‸"],
  ])("nothing is offered in %s", async (line) => expect(await labels(app(line))).toEqual([]));

  test("the list opens by itself after `${` and a dot, and not after a space", async () => {
    expect(await labels(app("a: ${‸}"), { trigger: "{" })).toContain("schema");
    expect(await labels(app("a: ${schema.‸}"), { trigger: "." })).toContain("spec");
    expect(await labels(app("a: ${1 + ‸}"), { trigger: " " })).toEqual([]);
  });
});

const template = (...lines) =>
  rgd(`resources:\n  - id: a\n    template:\n${lines.map((line) => `      ${line}`).join("\n")}`);
const pod = (...lines) => template("apiVersion: v1", "kind: Pod", ...lines);

describe("in YAML", () => {
  test.each([
    [["spec:", "  ‸"], "containers"],
    [["spec:", "  cont‸"], "containers"],
    [["spec:", "  hostname: a", "  cont‸", "  nodeName: b"], "containers"],
    [["spec:", "  cont‸", "  nodeName: b"], "containers"],
    [["spec:", "  containers:", "  - name: a", "  ho‸"], "hostname"],
    [["spec:", "  containers:", "  - name: a", "    ‸"], "image"],
    [["spec:", "  containers:", "    - name: a", "    - im‸"], "image"],
    [["spec:", "  containers:", "    - args:", "        - |", "          text", "      i‸"], "image"],
    [["metadata: { name: a, ‸ }"], "labels"],
    [["metadata: { name: a, la‸ }"], "labels"],
    [["spec:", "  restartPolicy: ‸"], "Never"],
    [["spec:", '  restartPolicy: "N‸"'], "Never"],
    [["spec: { restartPolicy: ‸ }"], "Never"],
    [["spec:", "  hostNetwork: ‸"], "true"],
  ])("%j offers %s", async (lines, label) => expect(await labels(pod(...lines))).toContain(label));

  test("keys that are written, or are not the author's, are left out, and required ones lead", async () => {
    expect(await labels(pod("‸"))).toEqual(["metadata", "spec"]);
    expect((await labels(pod("spec:", "  ‸")))[0]).toBe("containers");
    expect(await labels(pod("metadata:", "  annotations:", "    a: |", "      ‸"))).toEqual([]);
  });

  test("a key brings its colon, its dash and its next line", async () => {
    const { accept, item } = await offered(pod("spec:", "  containers:", "    ‸"));
    expect(accept("name")).toContain("    - name: \n");
    expect(item("ports").snippet).toBe("- ports:\n    - $0");
    expect((await offered(pod("spec:", "  hostn‸: a"))).accept("hostname")).toContain(" hostname: a\n");
  });

  test("the RGD's own keys follow the version", async () => {
    expect(await labels(rgd("schema:\n  sc‸"))).toContain("scope");
    expect(await labels(rgd("schema:\n  sc‸"), { kroVersion: "0.8.5" })).not.toContain("scope");
    expect(await labels(rgd("resources:\n  - id: a\n    template: {}\n    r‸"))).toEqual([
      "includeWhen",
      "readyWhen",
      "forEach",
    ]);
  });

  test("kinds come from Kubernetes and the workspace, and bring their apiVersion", async () => {
    const files = { "crd.yaml": CRD, "other.yaml": rgd("schema:\n  apiVersion: v1\n  kind: Team") };
    const { accept, labels: kinds } = await offered(template("apiVersion: apps/v1", "kind: ‸"), { files });
    expect(kinds.slice(0, 5)).toContain("Deployment");
    expect(kinds).toEqual(expect.arrayContaining(["Bucket", "Team", "Service"]));
    expect(accept("Bucket")).toContain("apiVersion: example.com/v2\n        kind: Bucket\n");
    expect((await offered(template("kind: Jo‸"))).accept("Job")).toContain("apiVersion: batch/v1\n        kind: Job\n");
    expect((await offered(template("apiVersion:", "kind: ‸"))).accept("Job")).toContain("apiVersion: batch/v1\n");
    expect(await labels(template("apiVersion: ‸", "kind: Bucket"), { files })).toEqual(["example.com/v2"]);
  });

  test("a value that YAML would misread is quoted", async () => {
    const text = template("apiVersion: example.com/v2", "kind: Bucket", "spec:", "  versioning: ‸");
    expect((await offered(text, { files: { "crd.yaml": CRD } })).accept("on")).toContain('versioning: "on"');
  });

  test("an instance gets the keys and values of its RGD, and its neighbours get nothing", async () => {
    const options = { files: { "app.yaml": app("a: b") } };
    expect(await labels(`${INSTANCE}  image: a\n  ‸`, options)).toEqual(SPEC.slice(1));
    expect(await labels(`${INSTANCE}  ports:\n    - protocol: ‸`, options)).toEqual(["TCP", "UDP"]);
    expect(await labels(`${INSTANCE}  image: \${‸}`, options)).toEqual([]);
    expect(await labels(`${INSTANCE}---\napiVersion: v1\nkind: Pod\nspec:\n  ‸`, options)).toEqual([]);
    expect(await labels(`${app("a: b")}---\n‸`)).toEqual([]);
  });
});

describe("in SimpleSchema", () => {
  const field = (text) => rgd(`schema:\n  types:\n    Port:\n      number: integer\n  spec:\n    a: ${text}`);

  test.each([
    ["‸", ["string", "integer", "boolean", "float", "object", "Port", "[]", "map[string]"]],
    ['"[]P‸"', ["string", "integer", "boolean", "float", "object", "Port", "[]", "map[string]"]],
    ["boolean | required=true ‸", ["default", "description", "immutable", "validation"]],
    ["boolean | default=‸", ["true", "false"]],
    ['string | default=‸ enum="a,b"', ["a", "b"]],
    ['"[]Port | listType=map listMapKey=‸"', ["number"]],
    ['string | description="a ‸"', []],
    ['Port | validation="self.‸"', ["number"]],
  ])("%s", async (text, expected) => expect(await labels(field(text))).toEqual(expected));

  test("markers suit the type", async () => {
    expect(await labels(field("string | ‸"))).toContain("pattern");
    expect(await labels(field("integer | m‸"))).toContain("minimum");
    expect(await labels(field("integer | m‸"))).not.toContain("pattern");
  });
});

describe("a value", () => {
  const size = (value) => offered(`${INSTANCE}  size: ${value}\n`, { files });
  const files = { "app.yaml": rgd('schema:\n  spec:\n    size: string | enum="on,large"') };

  test.each([
    ["‸", '"on"'],
    ['"‸"', '"on"'],
    ["'o‸'", "'on'"],
    ['"‸', '"on'],
    ["'o‸", "'on"],
  ])("is quoted once in %s", async (value, expected) => {
    expect((await size(value)).accept("on")).toContain(`size: ${expected}\n`);
  });

  test("that is typed in full closes the list, which would take Enter", async () => {
    const field = (text) => labels(rgd(`schema:\n  spec:\n    a: ${text}`));
    expect(await field("strin‸")).toContain("string");
    expect(await field("string‸")).toEqual([]);
    expect(await field("boolean | default=true‸")).toEqual([]);
    expect((await size("large‸")).labels).toEqual([]);
  });
});

describe("snippets", () => {
  test("a new resource gets an id that is free", async () => {
    const { item } = await offered(rgd("resources:\n  - id: name\n  - ‸\n  - id: name2"));
    expect(item("resource").snippet).toContain("id: ${1:name3}");
  });

  const expand = (snippet) => snippet.replace(/(?<!\\)\$\{\d:([^}]*)\}|(?<!\\)\$\d/g, "$1").replaceAll("\\$", "$");
  const errorsIn = async (text) => (await analyse(text)).findings.filter(({ severity }) => severity === "error");

  test("a new RGD has no finding, and is offered only to a document that asks for it", async () => {
    expect((await analyse(expand(RGD_SNIPPET))).analysis.findings).toEqual([]);
    expect(completeNewDocument("rg", 2).items[0].snippet).toBe(RGD_SNIPPET);
    expect(completeNewDocument("a: b\n---\nrgd\n", 12).replaces).toBe(3);
    expect([completeNewDocument("", 0), completeNewDocument("re", 2), completeNewDocument("a:\n  r", 6)]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });

  test.each([["‸"], ["- ‸"]])("each resource is valid where %j stands", async (line) => {
    const text = rgd(`resources:\n  ${line}`);
    const snippets = (await offered(text)).items.filter(({ kind }) => kind === "snippet");
    expect(snippets.map(({ label }) => label)).toEqual(["resource", "collection", "external reference"]);
    for (const { snippet } of snippets) {
      expect(await errorsIn(text.replace("‸", () => expand(snippet).replaceAll("\n", "\n    ")))).toEqual([]);
    }
  });
});
