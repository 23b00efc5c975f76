import { expect, test } from "vitest";
import { toMermaid } from "../../server/src/ide/mermaid";
import { outlineOf, searchOutline } from "../../server/src/ide/outline";
import { picturesOf } from "../../server/src/ide/picture";
import { semanticTokens } from "../../server/src/ide/tokens";
import { cli } from "../support/cli";
import { folder } from "../support/files";
import { rgd } from "../support/findings";
import { app, at } from "./support";

test("the outline lists fields, types and resources, and can be searched", async () => {
  const root = outlineOf((await at(app("a: b"))).file.manifests.rgds[0].source);
  const names = ({ name, children }) => (children.length > 0 ? `${name}(${children.map(names)})` : name);
  expect(names(root)).toBe(
    "App(spec(image,replicas,ports,ingress(host),exposed),types(Port(number,protocol)),resources(web,service,settings))",
  );
  expect(searchOutline(root, "Svc").map(({ name, detail }) => [name, detail])).toEqual([["service", "Service"]]);
});

test("names are coloured for what they are, over several lines too", async () => {
  const { file, text } = await at(app("a: >-", "  ${json.marshal([1].map(x,", "    web.kind + 'é' + x))}"));
  const tokens = semanticTokens(file)
    .filter(({ range, type }) => range.start >= text.indexOf("json") && type !== "operator")
    .map(({ range, type }) => `${text.slice(range.start, range.end)} ${type}`);
  expect(tokens.join(", ")).toBe(
    "json namespace, marshal function, 1 number, map function, x parameter, web class, kind property, 'é' string, x parameter",
  );
});

const GRAPH = rgd(`
  resources:
    - id: copies
      forEach:
        - zone: \${["a"]}
      includeWhen:
        - '\${source.metadata.name != "<b>]#"}'
      template: { apiVersion: v1, kind: Secret, metadata: { name: "\${zone}-\${nobody.name}" } }
    - id: source
      externalRef: { apiVersion: v1, kind: ConfigMap, metadata: { name: a } }
`);

test("the CLI prints Mermaid in the order of creation, with the user's text as text", async () => {
  const root = folder({ "rgd.yaml": GRAPH, "plain.yaml": "a: b" });
  expect(await cli(root, ["graph", "rgd.yaml"])).toEqual({
    status: 0,
    stderr: "",
    stdout: `flowchart LR
  r1(["1 · source<br>ConfigMap, external"])
  r2[["2 · copies<br>Secret, collection<br>if source.metadata.name != #34;#60;b#62;#93;#35;#34;<br>1 error"]]
  r1 --> r2
  style r2 stroke-dasharray:5 3,stroke:#d33,stroke-width:2px
`,
  });
  expect(await cli(root, ["graph", "plain.yaml"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no RGD"),
  });
});

test("several RGDs get a box each", async () => {
  const { file } = await at(`${GRAPH}---\n${app("a: b").replace("App", "Other")}`);
  expect(toMermaid(picturesOf(file)).match(/subgraph.*|\w+ --> \w+/g)).toEqual([
    'subgraph g1["App"]',
    "g1r1 --> g1r2",
    'subgraph g2["Other"]',
    "g2r1 --> g2r2",
  ]);
});

test("a nested graph is drawn in a box with the node that holds it", async () => {
  const [{ nodes }] = picturesOf((await at(GRAPH)).file);
  const nested = [nodes[0], { ...nodes[0], parent: 0 }, { ...nodes[0], parent: 1 }, nodes[0]];
  expect(toMermaid([{ name: "A", nodes: nested }]).match(/^ +(subgraph \w+|\w+)/gm)).toEqual([
    "  subgraph r1n",
    "    r1",
    "    subgraph r2n",
    "      r2",
    "      r3",
    "    end",
    "  end",
    "  r4",
  ]);
});
