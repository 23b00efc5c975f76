import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli } from "../support/cli";
import { folder, ROOT } from "../support/files";
import { app, instance, shell } from "./support";

const padding = "# a comment that makes the file longer than the limit\n".repeat(200);
const contents = (root) =>
  Object.fromEntries(
    readdirSync(root, { recursive: true })
      .filter((name) => statSync(join(root, name)).isFile())
      .map((name) => [name, readFileSync(join(root, name), "utf8")]),
  );

describe.runIf(process.platform === "linux")("when a write stops short", () => {
  const cases = "version: 1\nrgd: rgd.yaml\ncases:\n  - { name: one, instance: one.yaml, expect: {} }\n";
  const state = join(ROOT, "test/terraform/fixtures/recorded/terraform.tfstate");
  test.each([
    ["check --fix", { "rgd.yaml": app("my-map") + padding }],
    [
      "test --update",
      {
        "rgd.yaml": app("a"),
        "one.yaml": instance(),
        "a.kro-test.yaml": padding + cases.replace(/\{ name.*/, "name: one\n    instance: one.yaml"),
      },
    ],
    [
      "check --update-baseline --baseline known.json",
      { "rgd.yaml": app(...Array.from("abcdefghijklmnopqrstuvwxyz", (id) => `${id}_`)) },
    ],
    [`import terraform ${state} --out out`, {}],
  ])("%s leaves every file as it was", (command, files) => {
    const root = folder(files);
    const { status, stderr } = shell(root, `ulimit -f 1; kro-analyzer ${command}`);
    expect(stderr).toMatch(/Cannot write .*file too large/);
    expect(status).toBe(2);
    expect(contents(root)).toEqual(files);
  });

  test.each([">/dev/full", ">out.txt"])("output sent %s is a failure", (to) => {
    const { status, stderr } = shell(folder(), `ulimit -f 1; kro-analyzer explain ${to}`);
    expect([status, stderr]).toEqual([2, expect.stringContaining("Cannot write the output")]);
  });

  test("a closed pipe is not, and the findings still decide the status", () => {
    const line = "set -o pipefail; kro-analyzer check | true";
    expect(shell(folder({ "rgd.yaml": app("my-map") }), line)).toMatchObject({ status: 1, stderr: "" });
  });

  test("a folder that cannot be read is named, unless git ignores it", () => {
    const root = folder({ "rgd.yaml": app("a"), "locked/a.yaml": "", "data/a.yaml": "", ".gitignore": "data/\n" });
    const asUser = process.getuid() === 0 ? "AS='setpriv --bounding-set=-dac_override,-dac_read_search';" : "";
    const line = `${asUser} chmod 0 locked data; kro-analyzer check; status=$?; chmod 700 locked data; exit $status`;
    const { status, stdout, stderr } = shell(root, line);
    expect(stderr).toBe("kro-analyzer: Cannot read locked: permission denied (EACCES).\n");
    expect([status, stdout]).toEqual([2, expect.stringContaining("in 1 file")]);
  });
});

test("a read-only file is not replaced", async () => {
  const files = { "rgd.yaml": app("my-map") };
  const root = folder(files);
  chmodSync(join(root, "rgd.yaml"), 0o444);
  const { status, stdout, stderr } = await cli(root, ["check", "--fix"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("rgd.yaml: it is read-only")]);
  expect(stdout).toContain("graph/invalid-id");
  expect(contents(root)).toEqual(files);
});

test.skipIf(process.platform === "win32")("a fix goes through a link, and keeps the file's mode", async () => {
  const [root, elsewhere] = [folder(), join(folder({ "rgd.yaml": app("my-map") }), "rgd.yaml")];
  chmodSync(elsewhere, 0o660);
  symlinkSync(elsewhere, join(root, "link.yaml"));
  expect((await cli(root, ["check", "--fix"])).status).toBe(0);
  expect(readFileSync(elsewhere, "utf8")).toBe(app("myMap"));
  expect([lstatSync(join(root, "link.yaml")).isSymbolicLink(), statSync(elsewhere).mode & 0o777]).toEqual([
    true,
    0o660,
  ]);
});

test("fixes that would collide are left out, and the others are applied", async () => {
  const twoSpellings = (text) => text.replace(" data: {", " Immutable: true, IMMUTABLE: false, data: {");
  const root = folder({ "rgd.yaml": twoSpellings(app("my-cm", "my_cm", "my-other")) });
  await cli(root, ["check", "--fix"]);
  expect(contents(root)["rgd.yaml"]).toBe(
    twoSpellings(app("my-cm", "my_cm", "myOther")).replace("Immutable", "immutable"),
  );
});
