import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { posix } from "node:path";
import { describe, expect, test } from "vitest";
import { removedBlock } from "../../server/src/terraform/blocks";
import { choose } from "../../server/src/terraform/choose";
import { handOver, removedFile } from "../../server/src/terraform/handover";
import { loadHclParser } from "../../server/src/terraform/hcl";
import { configMap, stateOf } from "./support";

const grammar = createRequire(import.meta.url).resolve("@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm");
const parse = await loadHclParser(readFileSync(grammar));

/** The files once patched, each of which must still parse. */
function patched(files, resources = [{ name: "a" }], selection = {}) {
  const sources = {
    resolve: (directory, source) => posix.join(directory, source).replace(/\/$/, ""),
    files: (directory) =>
      Object.entries(files).flatMap(([path, text]) => (posix.dirname(path) === directory ? { path, text } : [])),
  };
  const state = stateOf(...resources);
  const { changes, notes } = handOver(choose(state, selection).chosen, state, sources, parse);
  for (const { after } of changes) expect(parse(after).error).toBeUndefined();
  return { ...files, ...Object.fromEntries(changes.map(({ path, after }) => [path, after])), notes };
}

const resource = (name, body = "manifest = var.m") => `resource "kubernetes_manifest" "${name}" {\n  ${body}\n}\n`;
const output = (value) => `output "o" {\n  value = ${value}\n}\n`;
const call = (name, source) => `module "${name}" {\n  source = "${source}"\n}\n`;
const USE = output("kubernetes_manifest.a.manifest.kind");

test("a block that nothing refers to becomes a `removed` block, and the rest of the file stays", () => {
  const around = (block) => `# é😀 }\n${block} # end\n\n${resource("ab")}`;
  expect(patched({ "main.tf": around(resource("a").trim()) })["main.tf"]).toBe(
    around("removed {\n  from = kubernetes_manifest.a\n\n  lifecycle {\n    destroy = false\n  }\n}"),
  );
});

test("without a configuration, each block gets one `removed` block with no keys", () => {
  const text = removedFile(stateOf(...["x", "y"].map((key) => ({ name: "a", module: `module.m["${key}"]`, key: 0 }))));
  expect(parse(text).blocks.map(({ start, end }) => text.slice(start, end))).toEqual([
    removedBlock("module.m.kubernetes_manifest.a"),
  ]);
});

describe("references", () => {
  test.each([
    ["", "@.manifest.data.x", "DATA.object.data.x"],
    ["", "resource.@.object.kind", "DATA.object.kind"],
    ["", "@ /* c */ .manifest.manifest", "DATA /* c */ .object.manifest"],
    [
      "",
      '!@.manifest.a && 1 + @.manifest.b > 2 ? "${@.manifest.c}" : 0',
      '!DATA.object.a && 1 + DATA.object.b > 2 ? "${DATA.object.c}" : 0',
    ],
    ["", "<<-E\n  😀 ${@.manifest.kind} @\n  E", "<<-E\n  😀 ${DATA.object.kind} @\n  E"],
    ["", '["@.manifest", "$${@}", var.@, @b.manifest] # @', '["@.manifest", "$${@}", var.@, @b.manifest] # @'],
    ["", "f(@)", "f(LOCAL)"],
    ["count = 1", "@[*].manifest.kind", "DATA[*].object.kind"],
    ["count = 1", "@.*.manifest", "DATA.*.object"],
    ["count = 1", "@.0.manifest.kind", "DATA.0.object.kind"],
    ["count = 1", "@[length(@) - 1].manifest.kind", "DATA[length(LOCAL) - 1].object.kind"],
    ["for_each = var.s", '@["manifest"].manifest.kind', 'DATA["manifest"].object.kind'],
    ["for_each = var.s", "[for v in @ : v.manifest.kind]", "[for v in LOCAL : v.manifest.kind]"],
  ])("%s %s", (repeat, before, after) => {
    const spelt = (text) =>
      output(text)
        .replaceAll("@", "kubernetes_manifest.a")
        .replaceAll("DATA", "data.kubernetes_resource.a")
        .replaceAll("LOCAL", "local.kubernetes_manifest_a");
    const files = patched({ "a.tf": resource("a", `${repeat}\n  manifest = var.m`), "b.tf": spelt(before) });
    expect(files["b.tf"]).toBe(spelt(after));
    expect(files["a.tf"].includes('data "kubernetes_resource" "a"')).toBe(before !== after);
    expect(files["a.tf"].includes("kubernetes_manifest_a = ")).toBe(after.includes("LOCAL"));
  });

  test("`depends_on` names the data source, `moved` stays, and `import` goes", () => {
    const moved = "moved {\n  from = kubernetes_manifest.z\n  to = kubernetes_manifest.a\n}\n";
    const imports = (name) => `import {\n  to = kubernetes_manifest.${name}[each.key]\n  id = "x"\n}\n\n`;
    const user = (target) => resource("b", `depends_on = [${target}]`);
    const text = imports("a") + imports("b") + moved + user("kubernetes_manifest.a");
    expect(patched({ "a.tf": resource("a"), "b.tf": text })["b.tf"]).toBe(
      imports("b") + moved + user("data.kubernetes_resource.a"),
    );
  });

  test("a reference that will see kro's labels is pointed out", () => {
    const { notes } = patched({
      "a.tf": resource("a") + USE + output("kubernetes_manifest.a.manifest.metadata.labels"),
    });
    expect(notes).toEqual([expect.stringMatching(/^a.tf:8 reads all labels/)]);
  });

  test("so is one that loses a sensitive mark, or reads what a live object lacks", () => {
    const reads = ["kind", "data.key", "stringData.key"].map((path) =>
      output(`kubernetes_manifest.a.manifest.${path}`),
    );
    const { notes } = patched({ "a.tf": resource("a") + reads.join("") }, [
      { name: "a", sensitive: [["data", "key"]] },
    ]);
    expect(notes).toEqual([
      expect.stringMatching(/^a.tf:8 .*sensitive/),
      expect.stringMatching(/^a.tf:11 .*stringData/),
    ]);
  });

  test("CRLF and a byte-order mark are kept", () => {
    const text = resource("a", "count = (\n1)\n  manifest = var.m") + output("kubernetes_manifest.a");
    const saved = (each) => `\ufeff${each.replaceAll("\n", "\r\n")}`;
    expect(patched({ "a.tf": saved(text) })["a.tf"]).toBe(saved(patched({ "a.tf": text })["a.tf"]));
  });
});

describe("data sources", () => {
  test("a name from the state stays text", () => {
    const manifest = { apiVersion: "v1", kind: "A", metadata: { name: 'x"\\${y}%{z}\n' } };
    const text = patched({ "a.tf": resource("a") + USE }, [{ name: "a", manifest }])["a.tf"];
    expect(text).toContain('  metadata {\n    name = "x\\"\\\\$${y}%%{z}\\u000a"\n  }');
  });

  test("what differs between instances keeps its expression, whose own references are redirected", () => {
    const name = '"${kubernetes_manifest.b.manifest.kind}-${count.index}"';
    const body = `provider = kubernetes.east\n  count = 2\n  manifest = { "metadata" : { name = ${name} } }`;
    const shards = [0, 1].map((key) => ({ name: "a", key, manifest: configMap(`a-${key}`) }));
    const files = { "a.tf": resource("b") + resource("a", body) + output("kubernetes_manifest.a[0].object.kind") };
    const text = patched(files, [...shards, { name: "b" }])["a.tf"];
    expect(text).toContain('data "kubernetes_resource" "b"');
    expect(text).toContain(`data "kubernetes_resource" "a" {
  provider = kubernetes.east
  count    = 2

  api_version = "v1"
  kind        = "ConfigMap"

  metadata {
    name      = "\${data.kubernetes_resource.b.object.kind}-\${count.index}"
    namespace = "tf"
  }
}`);
  });

  test.each([
    ["var.m", "var.m.metadata.name"],
    ["{ metadata = merge(a, b) }", "(merge(a, b)).name"],
    ['{ metadata = { name = "x", (k) = "y" } }', '({ name = "x", (k) = "y" }).name'],
  ])("in a module, %s is read as %s", (manifest, name) => {
    const files = { "a.tf": call("m", "./m"), "m/a.tf": resource("a", `manifest = ${manifest}`) + USE };
    expect(patched(files, [{ name: "a", module: "module.m" }])["m/a.tf"]).toContain(`name      = ${name}\n`);
  });

  test("names that are taken are avoided", () => {
    const taken = 'data "kubernetes_resource" "a" {}\nlocals {\n  kubernetes_manifest_a = 1\n}\n';
    const text = patched({ "a.tf": taken + resource("a") + output("kubernetes_manifest.a") })["a.tf"];
    expect(text).toContain("kubernetes_manifest_a_2 = merge(data.kubernetes_resource.a_2,");
  });
});

describe("refusals", () => {
  const a = resource("a");
  const triggered = resource("b", "lifecycle {\n    replace_triggered_by = [kubernetes_manifest.a]\n  }");

  test.each([
    [{ "a.tf": a, "b.tf": 'locals {\n  a = 1\n  b = "x\n' }, /^b.tf:\d does not parse/],
    [{ "a.tf": a, "b.tf.json": '{"output":{"o":{"value":"${kubernetes_manifest.a}"}}}' }, "b.tf.json"],
    [{ "a.tf": a, "override.tf": a }, "declared in a.tf and override.tf"],
    [{ "a.tf": resource("b") }, "does not declare kubernetes_manifest.a"],
    [{ "a.tf": a + triggered }, "a.tf:6: `replace_triggered_by`"],
    [{ "a.tf": a + output("kubernetes_manifest.a.wait") }, "a.tf:5: a data source has no `wait`"],
    [{ "a.tf": a + call("m", "./") }, "calls itself"],
    [{ "a.tf": a + call("m", "./${var.x}") }, "a.tf:5: a module's source"],
  ])("%j", (files, reason) => expect(() => patched(files)).toThrow(reason));

  test("a module that is not local cannot be patched", () => {
    expect(() => patched({ "a.tf": call("m", "acme/app/kubernetes") }, [{ name: "a", module: "module.m" }])).toThrow(
      "does not call by a local path",
    );
  });

  test("all callers of a module leave together, however they reach it", () => {
    const files = { "a.tf": call("x", "./m") + call("y", "./n"), "n/a.tf": call("z", "../m/"), "m/a.tf": a };
    const resources = ["module.x", "module.y[0].module.z"].map((module) => ({ name: "a", module }));
    expect(() => patched(files, resources, { only: ["module.x"] })).toThrow(
      "module.y[0].module.z.kubernetes_manifest.a is not chosen",
    );
    expect(patched(files, resources)["m/a.tf"]).toBe(`${removedBlock("kubernetes_manifest.a")}\n`);
  });
});
