import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { inject } from "vitest";
import { parse } from "yaml";
import { SCRIPT } from "./setup";

const run = promisify(execFile);

/** The servers that tests share, each with its flags. */
const SERVERS = {
  plain: [],
  // Kubernetes 1.34 serves MutatingAdmissionPolicy at v1beta1 only with both.
  mutating: [
    "--feature-gates=MutatingAdmissionPolicy=true",
    "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
  ],
};

/** What changes a cluster's answers for every test. Other objects stay, so a test keeps them in a namespace of its own. */
const CLEARED = [
  "mutatingadmissionpolicybindings",
  "mutatingadmissionpolicies",
  "customresourcedefinitions",
  "apiservices",
  "deployments",
];

export type ApiServer = Awaited<ReturnType<typeof apiServer>>;

async function isFree(port) {
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
    await once(server.close(), "close");
    return true;
  } catch {
    return false;
  }
}

/** The first of three free ports, below the range that the system hands to outgoing connections. */
async function freePorts() {
  for (;;) {
    const port = 20_000 + 3 * Math.floor(Math.random() * 4000);
    if ((await Promise.all([port, port + 1, port + 2].map(isFree))).every(Boolean)) return port;
  }
}

async function start(directory, { cert, key }, flags) {
  mkdirSync(directory, { recursive: true });
  const request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=someone/O=system:masters"];
  await run("openssl", [...request, "-keyout", key, "-out", cert]);
  await run(SCRIPT, ["start", directory, `${await freePorts()}`, `--client-ca-file=${cert}`, ...flags]);
}

/**
 * A real kube-apiserver and etcd, from PATH, on loopback. The first call of a run starts it, and later ones clear it.
 * The kubeconfig has the contexts `admin` (current) and `restricted`, who has no role bindings.
 */
export async function apiServer(name: keyof typeof SERVERS = "plain") {
  const directory = join(inject("apiServers"), name);
  const kubeconfig = join(directory, "kubeconfig");
  const cache = join(directory, "cache");
  const clientCertificate = { cert: join(directory, "client.crt"), key: join(directory, "client.key") };
  if (existsSync(kubeconfig)) await clear();
  else await start(directory, clientCertificate, SERVERS[name]);
  const { clusters, users } = parse(readFileSync(kubeconfig, "utf8"));

  /** Runs kubectl as the admin, and gives what it printed. */
  async function kubectl(args: string[], input?: string) {
    const running = run("kubectl", ["--kubeconfig", kubeconfig, "--cache-dir", cache, ...args], {
      maxBuffer: 2 ** 26,
    });
    running.child.stdin.end(input);
    return (await running).stdout;
  }

  async function clear() {
    const kinds = CLEARED.filter((kind) => name === "mutating" || !kind.startsWith("mutating"));
    await kubectl([
      "delete",
      kinds.join(),
      "--all-namespaces",
      "--selector=!kube-aggregator.kubernetes.io/automanaged",
    ]);
    rmSync(cache, { recursive: true, force: true });
  }

  return {
    directory,
    port: Number(new URL(clusters[0].cluster.server).port),
    kubeconfig,
    /** The files of a certificate that the server takes as an admin's. */
    clientCertificate,
    /** The body of a kubeconfig's `cluster`, and of its two `user`s, for writing other kubeconfigs. */
    cluster: clusters[0].cluster,
    admin: users[0].user,
    restricted: users[1].user,
    kubectl,
    /** Applies objects, or YAML text. */
    apply: (...manifests) =>
      kubectl(
        ["apply", "--server-side", "-f", "-"],
        manifests
          .map((manifest) => `---\n${typeof manifest === "string" ? manifest : JSON.stringify(manifest)}\n`)
          .join(""),
      ),
  };
}
