import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkJson, cli } from "../support/cli";
import { folder } from "../support/files";
import { configMap, FIXTURES, fixture, stateText } from "../terraform/support";

function recorded() {
  const root = join(folder(), "platform");
  cpSync(join(FIXTURES, "recorded"), root, { recursive: true });
  return root;
}

const run = (cwd, args, options = {}) => cli(cwd, ["import", "terraform", ...args], options);
const read = (...path) => readFileSync(join(...path), "utf8");
const BLOCK = 'resource "kubernetes_manifest" "a" {\n  manifest = var.m\n}';

test("the recorded state checks clean, and renders as the original manifests, secrets aside", async () => {
  const root = recorded();
  const crds = ["--crds", join(FIXTURES, "widget-crd.yaml")];
  const { status, stdout } = await run(root, ["terraform.tfstate", "--out", "kro", ...crds]);
  expect(status).toBe(0);
  expect(stdout).toContain("Imported 9 objects into kro/rgd.yaml");
  expect(stdout).toMatch(/Skipped.*\n {2}kubernetes_config_map_v1.typed/);
  expect(await checkJson(root, ["kro", ...crds])).toMatchObject({ files: 2, findings: [] });

  const originals = JSON.parse(fixture("recorded/terraform.tfstate"))
    .resources.filter(({ type }) => type === "kubernetes_manifest")
    .flatMap(({ instances }) => instances.map(({ attributes }) => attributes.manifest.value));
  const [secret, deployment] = ["Secret", "Deployment"].map((kind) => originals.find((each) => each.kind === kind));
  const written = stdout + readdirSync(join(root, "kro")).map((name) => read(root, "kro", name));
  expect(written).not.toContain(secret.data.greeting);
  delete secret.data;
  // As the provider sent it: the author wrote "2" and a null.
  deployment.spec.replicas = 2;
  delete deployment.metadata.annotations;
  const rendering = await cli(root, ["render", "kro/rgd.yaml", "kro/instance.yaml", "--format", "json"]);
  expect(JSON.parse(rendering.stdout).objects).toEqual(originals);
  expect(read(root, "kro/removed.tf").match(/destroy = false/g)).toHaveLength(7);
});

test("`show -json` on standard input gives the same files as the state", async () => {
  const root = recorded();
  await run(root, ["terraform.tfstate", "--out", "a", "--config", "."]);
  await run(root, ["-", "--out", "b", "--config", "."], { input: `\ufeff${fixture("recorded/show.json")}` });
  const files = (out) => ["rgd.yaml", "instance.yaml", "handover.patch"].map((name) => read(root, out, name));
  expect(files("b")).toEqual(files("a"));
  expect(read(root, "a/instance.yaml")).toContain("kind: Platform");
  expect(files("a").join()).not.toContain("not-a-real-secret");
  expect(read(root, "main.tf")).toBe(fixture("recorded/main.tf"));
});

test("git applies the patch where the report says, to files as people save them", async () => {
  const root = folder({
    "infra/prod/state.json": stateText({ name: "a" }, { name: "a", module: "module.m" }),
    "infra/prod/my main.tf": `\ufeff${BLOCK}\nmodule "m" {\n  source = "../é"\n}\n`.replaceAll("\n", "\r\n"),
    "infra/é/main.tf": BLOCK,
  });
  execFileSync("git", ["init", "-q"], { cwd: root });
  const { stdout } = await run(root, ["infra/prod/state.json", "--out", "kro", "--config", "infra/prod"]);
  expect(stdout).toContain("In infra, run `git apply ../kro/handover.patch`");
  expect(stdout).toContain("../é/main.tf is patched too");
  execFileSync("git", ["apply", "../kro/handover.patch"], { cwd: join(root, "infra"), stdio: "pipe" });
  expect(read(root, "infra/prod/my main.tf")).toMatch(/^\ufeffremoved \{\r\n/);
  expect(read(root, "infra/é/main.tf")).toMatch(/^removed \{\n.*\}$/s);
});

test("a file that two modules share through a link is not patched", async () => {
  const root = folder({
    state: stateText({ name: "a", module: "module.x" }, { name: "a", module: "module.y" }),
    "main.tf": 'module "x" { source = "./x" }\nmodule "y" { source = "./y" }\n',
    "x/main.tf": BLOCK,
    "y/other.tf": "",
  });
  symlinkSync("../x/main.tf", join(root, "y/main.tf"));
  const { status, stderr } = await run(root, ["state", "--out", "kro", "--config", ".", "--only", "module.x"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("x/main.tf")]);
});

test("the report warns of a secret in the patch, of two providers, and of an RGD too large to store", async () => {
  const data = { key: "correct-horse", bulk: "x".repeat(1_600_000) };
  const root = folder({
    state: stateText(
      { name: "a", provider: "east", manifest: configMap("a", { data }), sensitive: [["data", "key"]] },
      { name: "b", provider: "west" },
    ),
    "a.tf": BLOCK.replace("var.m", 'f("correct-horse")'),
    "b.tf": BLOCK.replace('"a"', '"b"'),
  });
  const { stdout } = await run(root, ["state", "--out", "kro", "--config", "."]);
  expect(stdout).toMatch(/quotes a secret.*2 provider configurations.*over 1.5 MB/s);
  expect(stdout).not.toContain("correct-horse");
});

test("the last step names the sensitive fields, and there is none without them", async () => {
  const marked = { name: "a", manifest: configMap("a", { data: { key: "x" } }), sensitive: [["data", "key"]] };
  const root = folder({ state: stateText(marked, { name: "b" }) });
  const { stdout } = await run(root, ["state", "--out", "kro"]);
  expect(stdout).toMatch(/4\. .*`spec.aDataKey`.*kro waits/);
  expect(await checkJson(root, ["kro"])).toMatchObject({
    files: 2,
    findings: [{ path: "kro/instance.yaml", rule: "runtime/unset-input" }],
  });
  expect((await run(root, ["state", "--out", "plain", "--only", "kubernetes_manifest.b"])).stdout).not.toContain("4. ");
});

test("no file is overwritten, and then none is written", async () => {
  const root = folder({ state: stateText({ name: "a" }), "kro/removed.tf": "mine" });
  const { status, stderr } = await run(root, ["state", "--out", "kro"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("kro/removed.tf exists")]);
  expect(readdirSync(join(root, "kro"))).toEqual(["removed.tf"]);
  expect(read(root, "kro/removed.tf")).toBe("mine");
});

test.each([
  [["missing"], "Cannot read missing"],
  [["bad/main.tf"], "not valid JSON"],
  [["state", "--only", "kubernetes_manifest.a[0]"], "Choose all or none"],
  [["state", "--except", "kubernetes_manifest.a"], "There is no kubernetes_manifest to import"],
  [["state", "--kind", "my-app"], "Give a kind such as"],
  [["state", "--config", "."], "holds no .tf file"],
  [["state", "--config", "bad"], "main.tf:4 does not parse"],
  [["state", "--config", "latin"], "latin/main.tf is not UTF-8"],
])("%j writes nothing, and says why", async (args, reason) => {
  const root = folder({
    state: stateText({ name: "a", key: 0 }, { name: "a", key: 1 }),
    "bad/main.tf": `${BLOCK}\n<<<<<<< HEAD\n`,
    "latin/main.tf": Buffer.from(`# é\n${BLOCK}`, "latin1"),
  });
  const { status, stderr } = await run(root, [...args, "--out", "kro"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(reason)]);
  expect(existsSync(join(root, "kro"))).toBe(false);
});
