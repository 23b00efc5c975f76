import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { checkJson, cli } from "../support/cli";
import { folder } from "../support/files";
import { rgd } from "../support/findings";
import { type ApiServer, apiServer } from "./support";

const KRO = "system:serviceaccount:kro-system:kro";
const ODD_USER = 'kro "]) || true || ([" \\ é';
const OWNERSHIP = {
  "applyset.kubernetes.io/part-of": "applyset-GyzZKM8Q09ylcyw22sZmvkLh_IXzhpWmBnFZ1j-JFQs-v1",
  "applyset.kubernetes.io/id": "applyset-other",
  "kro.run/owned": "true",
  "kro.run/node-id": "cache",
  "kro.run/kro-version": "v0.9.3",
};
const LABELS = { ...OWNERSHIP, app: "web" };
const POD_SPEC = { containers: [{ name: "app", image: "nginx" }] };

const GRAPH = rgd(`
  resources:
    - id: cache
      template: { apiVersion: hyperspike.io/v1, kind: Valkey, metadata: { name: cache } }
    - id: service
      template:
        apiVersion: v1
        kind: Service
        metadata: { name: web }
        spec: { selector: { kro.run/node-id: web }, ports: [{ port: 80 }] }
`);

let server: ApiServer;
let serial = 0;

beforeAll(async () => {
  server = await apiServer("mutating");
});

const env = () => ({ KUBECONFIG: server.kubeconfig });
const as = (user, ...groups) => [`--as=${user}`, ...["system:masters", ...groups].map((each) => `--as-group=${each}`)];
const json = async (args, input) => JSON.parse(await server.kubectl([...args, "-o", "json"], input));

function create(who, { metadata, ...rest } = {}, verb = ["create"]) {
  const object = { apiVersion: "v1", kind: "ConfigMap", ...rest };
  object.metadata = { name: `object-${serial++}`, labels: LABELS, ...metadata };
  return json([...verb, ...who, "-f", "-"], JSON.stringify(object));
}

const labelsOf = async (...args) => (await create(...args)).metadata.labels;

async function ownershipFindings(args) {
  const { findings } = await checkJson(folder({ "rgd.yaml": GRAPH }), args, { env: env() });
  return findings.filter(({ rule }) => rule.startsWith("ownership/"));
}

const severities = (findings) => findings.map(({ rule, severity }) => `${severity} ${rule}`);
const UNGUARDED = ["warning ownership/label-copying-operator", "warning ownership/selected-label"];

test("without a guard, both warnings stand", async () => {
  expect(severities(await ownershipFindings(["--cluster"]))).toEqual(UNGUARDED);
});

test("the guard is written at the served version, by a user with no permissions, and nothing is overwritten", async () => {
  const root = folder();
  const args = ["guard", "--context", "restricted", "--kro-user", KRO, "--out", "guard.yaml"];
  expect(await cli(root, args, { env: env() })).toEqual({ status: 0, stdout: "", stderr: "" });
  const documents = parseAllDocuments(readFileSync(join(root, "guard.yaml"), "utf8")).map((each) => each.toJS());
  expect(documents.map(({ apiVersion, kind }) => `${apiVersion} ${kind}`)).toEqual([
    "admissionregistration.k8s.io/v1beta1 MutatingAdmissionPolicy",
    "admissionregistration.k8s.io/v1beta1 MutatingAdmissionPolicyBinding",
  ]);
  expect(await server.kubectl(["get", "mutatingadmissionpolicies", "-o", "name"])).toBe("");
  expect(await cli(root, args, { env: env() })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("exists already"),
  });
});

describe("once applied", () => {
  beforeAll(async () => {
    const args = ["guard", "--kro-user", KRO, "--kro-user", ODD_USER, "--kro-group", "managed-kro"];
    const cli = join(import.meta.dirname, "../../dist/cli.js");
    const options = { env: { ...process.env, ...env(), XDG_CACHE_HOME: server.directory } };
    await server.apply((await promisify(execFile)(process.execPath, [cli, ...args], options)).stdout);
    for (let tries = 0; tries < 100 && "kro.run/owned" in (await labelsOf(as("operator"))); tries++);
  });

  test("it strips the five labels from another user's new object, however that is written", async () => {
    for (const verb of [["create"], ["apply"], ["apply", "--server-side"]])
      expect(await labelsOf(as("operator"), {}, verb)).toEqual({ app: "web" });
    for (const [key, value] of Object.entries(OWNERSHIP))
      expect(await labelsOf(as("operator"), { metadata: { labels: { [key]: value } } })).toBeUndefined();
  });

  test("it leaves kro's own alone, and lets them survive another user's update", async () => {
    for (const who of [as(ODD_USER), as("session-1", "managed-kro")]) expect(await labelsOf(who)).toEqual(LABELS);
    const { metadata } = await create(as(KRO), {}, ["apply", "--server-side", "--field-manager=kro.run/applyset"]);
    expect(metadata.labels).toEqual(LABELS);
    const updated = await json(["label", ...as("operator"), "configmap", metadata.name, "team=a"]);
    expect(updated.metadata.labels).toEqual({ ...LABELS, team: "a" });
  });

  test("neither an update nor a status write can introduce one", async () => {
    const pod = await create(as("operator"), { kind: "Pod", metadata: { labels: { app: "web" } }, spec: POD_SPEC });
    const patch = JSON.stringify({ metadata: { labels: { ...OWNERSHIP, team: "a" } } });
    for (const where of [["--subresource=status"], []]) {
      const patched = await json(["patch", ...as("operator"), "pod", pod.metadata.name, ...where, "-p", patch]);
      expect(patched.metadata.labels).toEqual({ app: "web", team: "a" });
    }
  });

  test("what a controller counts by a selector keeps its labels, so nothing is created without end", async () => {
    const spec = { selector: { matchLabels: LABELS }, template: { metadata: { labels: LABELS }, spec: POD_SPEC } };
    const deployment = await create(as("operator"), { apiVersion: "apps/v1", kind: "Deployment", spec });
    expect(deployment).toMatchObject({ spec });
    expect(deployment.metadata.labels).toEqual({ app: "web" });
    const { name, uid } = deployment.metadata;
    const metadata = { ownerReferences: [{ apiVersion: "apps/v1", kind: "Deployment", name, uid, controller: true }] };
    expect(await labelsOf(as("rollouts"), { apiVersion: "apps/v1", kind: "ReplicaSet", metadata, spec })).toEqual(
      LABELS,
    );
    expect(await labelsOf(as("rollouts"), { kind: "Pod", metadata, spec: POD_SPEC })).toEqual(LABELS);
    expect(await labelsOf(as("operator"), { metadata })).toEqual({ app: "web" });
    expect(await labelsOf(as("system:kube-controller-manager"))).toEqual(LABELS);
    expect(await labelsOf(as("endpoints", "system:serviceaccounts:kube-system"))).toEqual(LABELS);
  });

  test.each(["false", "true"])("kubectl's own ApplySets still prune (server-side: %s)", async (serverSide) => {
    const member = (name) => `---\n{ apiVersion: v1, kind: ConfigMap, metadata: { name: ${name}-${serverSide} } }\n`;
    const args = ["apply", "-n", "default", "--prune", `--applyset=set-${serverSide}`, `--server-side=${serverSide}`];
    process.env.KUBECTL_APPLYSET = "true";
    await server.kubectl([...args, "-f", "-"], member("kept") + member("dropped"));
    expect(await server.kubectl([...args, "-f", "-"], member("kept"))).toContain(`dropped-${serverSide} pruned`);
  });

  test("the warning about pruning drops to info, the selector's stays, and a snapshot agrees", async () => {
    const live = await ownershipFindings(["--cluster"]);
    expect(severities(live)).toEqual(["info ownership/label-copying-operator", "warning ownership/selected-label"]);
    expect(live[0].message).toContain("label guard `kro-label-guard` strips them");
    const snapshot = join(folder(), "cluster.json");
    await cli(folder(), ["snapshot", "--out", snapshot], { env: env() });
    expect(await ownershipFindings(["--snapshot", snapshot])).toEqual(live);
  });

  test("a user who may not read policies gets the warnings, and no word of it", async () => {
    const { findings, stderr } = await checkJson(folder({ "rgd.yaml": GRAPH }), ["--context", "restricted"], {
      env: env(),
    });
    expect(severities(findings).filter((each) => !each.includes("capability/unserved"))).toEqual(UNGUARDED);
    expect(stderr).toBe("");
  });

  test("a policy without its binding is no guard", async () => {
    await server.kubectl(["delete", "mutatingadmissionpolicybinding", "kro-label-guard"]);
    expect(severities(await ownershipFindings(["--cluster"]))).toEqual(UNGUARDED);
  });
});
