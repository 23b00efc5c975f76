import { expect, test } from "vitest";
import { holding } from "../rules/support";
import { checkJson, cli } from "../support/cli";
import { folder } from "../support/files";
import { composition } from "../typekro/support";

// A run that outgrows this heap ends with no output, and one that hangs meets the test's timeout.
const CAPPED = { env: { NODE_OPTIONS: "--max-old-space-size=200" } };

const nested = (open, close, depth) => open.repeat(depth) + close.repeat(depth);
const aliases = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]\n`).join("");

test.each([
  ["a huge file", "a.yaml", () => holding("x".repeat(17 * 2 ** 20)), "yaml/unreadable", "16 MB"],
  ["deep YAML", "a.yaml", () => holding(nested("[", "]", 20_000)), "yaml/unreadable", "200 levels"],
  ["aliases", "a.yaml", () => `${holding("x")}k0: &a0 x\n${aliases}`, "yaml/unreadable", "1000000 values"],
  ["deep CEL", "a.yaml", () => holding(`\${${nested("(", ")", 20_000)}}`), "cel/syntax", "250"],
  ["long CEL", "a.yaml", () => holding(`\${"${"x".repeat(200_000)}"}`), "cel/syntax", "100"],
  [
    "a composition that never ends",
    "a.ts",
    () => composition(`${"while (true) ".repeat(4)}web.dependsOn();`),
    "structure/not-followed",
    "too large",
  ],
])("refused by name, within a small heap: %s", async (_, name, text, rule, cause) => {
  const { findings } = await checkJson(folder({ [name]: text() }), [], CAPPED);
  expect(findings).toMatchObject([{ rule, message: expect.stringContaining(cause) }]);
});

test("an expression that costs too much fails its resource, within a small heap", async () => {
  const loops = "lists.range(999).map(a, lists.range(999).map(b, lists.range(999).map(c, a)))";
  const root = folder({
    "rgd.yaml": holding(`\${string(size(${loops}))}`),
    "app.yaml": "{ apiVersion: kro.run/v1alpha1, kind: App, metadata: { name: a }, spec: { name: a, extra: {} } }",
  });
  const { status, stdout } = await cli(root, ["render", "rgd.yaml", "app.yaml", "--format", "json"], CAPPED);
  expect(JSON.parse(stdout).failed).toMatchObject([{ id: "it", reason: expect.stringMatching(/steps|limit/) }]);
  expect(status).toBe(1);
});
