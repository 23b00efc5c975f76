import { readFileSync } from "node:fs";
import { join } from "node:path";
import { applyPatch } from "diff";
import { expect, test } from "vitest";
import { checkJson, cli } from "../support/cli";
import { folder, writeFiles } from "../support/files";
import { strict } from "../support/findings";
import { app } from "./support";

const CLEAN = strict(app("one"));
const TYPO = CLEAN.replace("spec.greeting", "spec.greetng");

test("--diff writes nothing, and a guess needs --unsafe-fixes", async () => {
  const root = folder({ "a.yaml": TYPO });
  const text = () => readFileSync(join(root, "a.yaml"), "utf8");
  expect(await cli(root, ["check", "--diff"])).toMatchObject({
    status: 0,
    stdout: "",
    stderr: expect.stringContaining("--unsafe-fixes would try 1 more"),
  });
  const { status, stdout } = await cli(root, ["check", "--diff", "--unsafe-fixes"]);
  expect([status, text()]).toEqual([1, TYPO]);
  expect(stdout).toMatch(/^--- a\/a.yaml.*\n\+ [^\n]*spec.greeting/s);
  expect((await cli(root, ["check", "--unsafe-fixes"])).status).toBe(2);
  expect((await cli(root, ["check", "--statistics", "-q"])).stdout).toMatch(/^1 {2}error +\S+\n$/);
  expect(await cli(root, ["check", "--fix", "--unsafe-fixes", "-q"])).toMatchObject({ status: 0, stdout: "" });
  expect(text()).toBe(CLEAN);
});

test("a patch applies to a file with a byte order mark and CRLF", async () => {
  const saved = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const before = saved(CLEAN.replace("name: app", "nmae: app"));
  const { stdout } = await cli(folder({ "a.yaml": before }), ["check", "--diff", "--unsafe-fixes"]);
  expect(applyPatch(before, stdout, { autoConvertLineEndings: false })).toBe(saved(CLEAN));
});

test("what hides nothing is noted, if its rule ran on the whole file", async () => {
  const root = folder({ "a.yaml": TYPO, "kro-analyzer.yaml": "baseline: b.json" });
  const [{ rule }] = (await checkJson(root, [])).findings;
  await cli(root, ["check", "--update-baseline"]);
  expect((await checkJson(root, [])).unused).toBeUndefined();
  const comment = `# kro-analyzer-ignore-file ${rule}, live, compat\n`;
  writeFiles(root, { "a.yaml": comment + CLEAN });
  expect(await checkJson(root, [])).toMatchObject({
    status: 0,
    unused: [
      { kind: "ignore", path: "a.yaml", line: 1, rule },
      { kind: "baseline", path: "a.yaml", rule },
    ],
  });
  writeFiles(root, { "a.yaml": comment + CLEAN.replace("v1, kind: ConfigMap", "x.io/v1, kind: Other") });
  expect((await checkJson(root, [])).unused).toBeUndefined();
});
