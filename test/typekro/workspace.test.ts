import { join } from "node:path";
import { expect, test } from "vitest";
import { check } from "../../server/src/api";
import { example } from "../support/files";
import { analyse, expectFindings, unmark } from "../support/findings";
import { flaws, mutate } from "../support/mutations";
import { seeded } from "../support/random";
import { composition, expectIn } from "./support";

const FROZEN = "structure/frozen-value";
const LOUD = "data({ k: «spec.name.toUpperCase()» });";
const NOT_FOLLOWED = { rule: "structure/not-followed", severity: "info" };
const HELPER = "export const loud = (text: string) => text.toUpperCase();\n";
const rulesOf = (analysis) => analysis?.findings.map(({ rule }) => rule);

test.each([
  ["./lib/names.js", {}],
  ["@lib/names", { "tsconfig.json": '{ /* aliases */ "compilerOptions": { "paths": { "@lib/*": ["./lib/*"] } } }' }],
])("a helper imported as %s shows its own fault, once", async (specifier, files) => {
  const text = composition("data({ a: loud(spec.name), b: loud(spec.image), c: loud('x') });", {
    top: `import { loud } from '${specifier}';`,
  });
  const { workspace, root, path, analysis } = await analyse(text, {
    name: "app.ts",
    files: { ...files, "lib/names.ts": HELPER },
  });
  const helper = join(root, "lib/names.ts");
  expect(rulesOf(analysis)).toEqual(["structure/fault-in-helper"]);
  expect(rulesOf(await check(workspace, helper))).toEqual([FROZEN]);
  workspace.setText(helper, HELPER.replace(".toUpperCase()", ""));
  expect(rulesOf(await check(workspace, path))).toEqual([]);
});

test("an import that cannot be resolved is unknown, and each function is named once", () =>
  expectIn(
    "if («isBig»(spec)) data({ k: «pick»(spec.name), l: pick(spec.image).trim() });",
    [NOT_FOLLOWED, NOT_FOLLOWED],
    { top: "import { isBig, pick } from './gone.js';" },
  ));

test("code that is not followed may give a resource its condition", () =>
  expectIn("if (spec.debug) «onlyWhen»(extra(), spec.debug);", NOT_FOLLOWED, {
    top: "import { onlyWhen } from 'elsewhere';",
  }));

test("a script that has nothing to do with TypeKro gets nothing", async () => {
  expect((await analyse(HELPER, { name: "names.ts" })).analysis).toBeUndefined();
});

test("TypeKro is known under any local name", () =>
  expectFindings(
    composition(LOUD)
      .replace("kubernetesComposition,", "kubernetesComposition as make,")
      .replace("= kubernetesComposition(", "= make("),
    [FROZEN],
    { name: "app.ts" },
  ));

test("the composition's options silence or soften a fault", async () => {
  await expectIn(unmark(LOUD).text, [], { options: "{ supportedModes: ['direct'] }" });
  await expectIn(LOUD, { rule: FROZEN, severity: "warning" }, { options: "{ allowStructuralSpecDependence: true }" });
});

test("under a newer TypeKro, only what it rejects itself stays an error", async () => {
  const files = { "node_modules/typekro/package.json": '{ "name": "typekro", "version": "0.36.0" }' };
  await expectIn(LOUD, { rule: FROZEN, severity: "warning", message: "0.36.0" }, { files });
  await expectIn("data({ «...spec.labels» });", { rule: "structure/spread-map", severity: "error" }, { files });
});

test("a comment suppresses a finding", () =>
  expectIn(`// kro-analyzer-ignore structure: tried\n  ${unmark(LOUD).text}`, []));

test("the rules for RGDs judge a composition's labels and kinds", async () => {
  await expectIn(
    "configMap({ id: 'c', metadata: { name: 'c', labels: { «'applyset.kubernetes.io/part-of'»: 'true' } } });",
    "ownership/hand-set-label",
  );
  await expectIn(
    "createResource({ id: 'c', apiVersion: «'batch/v1beta1'», kind: 'CronJob', metadata: { name: 'c' } });",
    "capability/unserved-kind",
  );
});

test("a test that cannot change the outcome is no fault", () =>
  expectIn("data({ k: clean(spec.tag) });", [], {
    top: "const clean = (value) => (value !== null && typeof value === 'object' ? 'object' : value);",
  }));

test("a frozen value is reported where it is computed, though a helper tests it later", () =>
  expectIn(
    "createResource({ id: 'c', apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'c' }, data: pruned(values(spec)).inner });",
    FROZEN,
    {
      top: `const values = (config) => ({ inner: { on: «config.tls !== false» } });
    function pruned(object) {
      const result = {};
      for (const [key, value] of Object.entries(object)) {
        if (value === undefined) continue;
        if (value !== null && typeof value === 'object' && !Array.isArray(value)) {
          const cleaned = pruned(value);
          if (Object.keys(cleaned).length > 0) result[key] = cleaned;
        } else result[key] = value;
      }
      return result;
    }`,
    },
  ));

test("TypeKro renders `!== false` on a nested optional field both ways", () =>
  expectIn("configMap({ id: 'c', metadata: { name: 'c' }, immutable: spec.db.backup !== false });", []));

test("half-typed code keeps the findings of its intact parts", () =>
  expectIn(`${LOUD}\n  Deployment({ id: 'd', name: spec., image: });`, FROZEN));

test.each([
  ["endless recursion", "const go = (n) => go(n) + go(n) + go(n); data({ k: go(spec.name) });"],
  ["an endless loop", "let text = 'a'; while (true) { for (;;) { for (;;) text += text; } }"],
])("%s ends", async (_, body) => {
  const { findings } = await analyse(composition(body), { name: "app.ts" });
  expect(findings.filter(({ severity }) => severity !== "info")).toEqual([]);
});

test("no mutation of a composition breaks the analysis", async () => {
  const source = example("storefront.ts");
  const { workspace, path } = await analyse(source, { name: "app.ts" });
  const random = seeded(6);
  for (let round = 0; round < 500; round++) {
    const text = mutate(mutate(source, random), random);
    workspace.setText(path, text);
    expect(flaws(await check(workspace, path)), text).toEqual([]);
  }
});
