import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { checkJson, cli } from "../support/cli";
import { folder, ROOT, writeFiles } from "../support/files";
import { type ApiServer, apiServer } from "./support";

const run = promisify(execFile);
const FIXTURES = join(ROOT, "test/terraform/fixtures");
/** A conda prefix that holds opentofu and terraform-provider-kubernetes. */
const PREFIX = process.env.TERRAFORM_PREFIX;
let server: ApiServer;

beforeAll(async () => {
  if (!PREFIX) throw new Error("Set TERRAFORM_PREFIX: see docs/terraform.md.");
  server = await apiServer();
  await server.apply(readFileSync(join(FIXTURES, "widget-crd.yaml"), "utf8"));
  await server.kubectl(["create", "namespace", "tf"]);
  await server.kubectl(["wait", "--for=condition=Established", "crd/widgets.example.com"]);
});

/** Applies a copy of a fixture with OpenTofu, which knows only the installed provider and the test's API server. */
async function applied(fixture) {
  const directory = folder();
  cpSync(join(FIXTURES, fixture), directory, { recursive: true, filter: (path) => !path.endsWith(".tfstate") });
  const plugins = join(PREFIX, "plugins");
  const provider = readdirSync(plugins, { recursive: true }).find((path) => path.includes("provider-kubernetes"));
  const override = `"hashicorp/kubernetes" = ${JSON.stringify(join(plugins, dirname(provider)))}`;
  const home = folder({ tofurc: `provider_installation {\n  dev_overrides {\n    ${override}\n  }\n}\n` });
  const env = {
    HOME: home,
    TF_CLI_CONFIG_FILE: join(home, "tofurc"),
    CHECKPOINT_DISABLE: "1",
    KUBE_CONFIG_PATH: server.kubeconfig,
  };
  const tofu = async (...args) =>
    (await run(join(PREFIX, "bin/tofu"), args, { cwd: directory, env, maxBuffer: 2 ** 28 })).stdout;
  await tofu("get");
  await tofu("apply", "-auto-approve");
  return { directory, tofu };
}

/** Imports, applies the patch, and gives the plan that follows. */
async function handOver({ directory, tofu }, state, warnings = []) {
  const args = ["import", "terraform", state, "--out", "kro", "--config", "."];
  expect(await cli(directory, args)).toMatchObject({ status: 0, stderr: "" });
  const { findings } = await checkJson(directory, ["kro"]);
  expect(findings.filter(({ severity }) => severity !== "info").map(({ rule }) => rule)).toEqual(warnings);
  await run("git", ["apply", "kro/handover.patch"], { cwd: directory });
  await tofu("plan", "-out", "plan");
  const plan = JSON.parse(await tofu("show", "-json", "plan"));
  const actions = {};
  for (const { change } of plan.resource_changes) actions[change.actions] = (actions[change.actions] ?? 0) + 1;
  return { plan, actions };
}

/** Applies the rendered graph as kro does, and expects every object to be there already, and to stay as it is. */
async function expectSeamlessTakeover(directory, objectCount) {
  const { stdout } = await cli(directory, ["render", "kro/rgd.yaml", "kro/instance.yaml", "--format", "json"]);
  const { objects, skipped } = JSON.parse(stdout);
  // kro deletes what it skips.
  expect(skipped).toEqual([]);
  const list = JSON.stringify({ apiVersion: "v1", kind: "List", items: objects });
  const live = async () =>
    JSON.parse(await server.kubectl(["get", "-f", "-", "-o", "json"], list)).items.map((object) => ({
      ...object,
      metadata: { ...object.metadata, resourceVersion: undefined },
    }));
  const before = await live();
  await server.kubectl(
    ["apply", "--server-side", "--force-conflicts", "--field-manager=kro.run/applyset", "-f-"],
    list,
  );
  expect(before).toHaveLength(objectCount);
  expect(await live()).toEqual(before);
  return before;
}

test("with the recorded state, the patch destroys nothing, and kro's apply changes nothing", async () => {
  const project = await applied("recorded");
  const recorded = readFileSync(join(FIXTURES, "recorded/terraform.tfstate"), "utf8");
  writeFiles(project.directory, { "terraform.tfstate": recorded.replaceAll("providers.example/", "") });

  const { actions } = await handOver(project, "terraform.tfstate");
  expect(actions).toEqual({ forget: 9, "no-op": 1 });
  await project.tofu("apply", "plan");
  expect(await project.tofu("state", "list")).not.toContain("kubernetes_manifest");

  const objects = await expectSeamlessTakeover(project.directory, 9);
  expect(objects.find(({ kind }) => kind === "Secret").data).toEqual({ greeting: btoa("not-a-real-secret") });
});

test("every form of reference keeps its value, and loose types are converted as the provider did", async () => {
  const project = await applied("references");
  writeFiles(project.directory, { "show.json": await project.tofu("show", "-json") });

  // The instance is written without its sensitive values.
  const { plan, actions } = await handOver(project, "show.json", ["runtime/unset-input"]);
  expect(actions).toEqual({ forget: 11, "no-op": 2 });
  expect(plan.output_changes.values.actions).toEqual(["no-op"]);
  expect(readFileSync(join(project.directory, "kro/rgd.yaml"), "utf8")).not.toContain("not-a-real-token");
  // The two objects that hold the token wait for the instance to give it.
  await expectSeamlessTakeover(project.directory, 9);
});
