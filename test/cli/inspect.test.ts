import { expect, test } from "vitest";
import { definition, instance, listOf, stuckOn } from "../inspect/support";
import { cli } from "../support/cli";
import { folder } from "../support/files";
import { rgd } from "../support/findings";

const TEXT = rgd(`
  resources:
    - id: settings
      externalRef: { apiVersion: v1, kind: ConfigMap, metadata: { name: settings } }
`);
const SAVED = listOf([
  definition(TEXT),
  instance({ status: stuckOn('waiting for external reference "settings": not found') }),
  instance({ metadata: { name: "two" } }),
  instance({ metadata: { name: "paused", annotations: { "kro.run/reconcile": "suspended" } } }),
]);

const inspect = (args, files: object = { "rgd.yaml": TEXT }) =>
  cli(folder(files), ["inspect", ...args, "--from", "-"], { input: SAVED });

test("what is stuck fails, unless only errors are to, and the JSON keeps check's findings", async () => {
  const [stuck, passed, ready] = await Promise.all([
    inspect(["app/one", "--format", "json"]),
    inspect(["app/one", "--fail-on", "error"]),
    inspect(["app/two"]),
  ]);
  expect([stuck.status, passed.status, ready.status]).toEqual([1, 0, 0]);
  expect(JSON.parse(stuck.stdout)).toMatchObject({
    findings: [{ rule: "live/missing-object", severity: "warning", path: "rgd.yaml", line: 11 }],
    diagnosis: { state: "IN_PROGRESS", cause: { rule: "live/missing-object", id: "settings" } },
  });
  expect(passed.stdout).toMatch(
    /^App shop\/one is IN_PROGRESS\.\n└─ settings .*\nFirst cause: ConfigMap shop\/settings/,
  );
});

test("a kind's instances get a line each, and with no local file the saved RGD is used", async () => {
  const { status, stdout, stderr } = await inspect(["apps"], {});
  expect(stdout.trimEnd().split("\n")).toEqual([
    expect.stringMatching(/^shop\/one +IN_PROGRESS +ConfigMap shop\/settings does not exist/),
    expect.stringMatching(/^shop\/paused +ACTIVE +The instance is suspended/),
    expect.stringMatching(/^shop\/two +ACTIVE$/),
  ]);
  expect(stderr).toMatch(/No file here has this RGD.*1 of 3 instances ready/s);
  expect(status).toBe(1);
});
