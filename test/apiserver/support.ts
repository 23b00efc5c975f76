import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { parse } from "yaml";

const run = promisify(execFile);
const script = fileURLToPath(new URL("../../scripts/apiserver", import.meta.url));

/** Flags that make Kubernetes 1.34 serve MutatingAdmissionPolicy, at v1beta1. */
export const MUTATING_ADMISSION_POLICY = [
  "--feature-gates=MutatingAdmissionPolicy=true",
  "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
];

export type ApiServer = Awaited<ReturnType<typeof startApiServer>>;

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

/**
 * Starts a real kube-apiserver and etcd, from PATH, on loopback. Call `stop` in `afterAll`.
 * The kubeconfig has the contexts `admin` (current) and `restricted`, who has no role bindings.
 */
export async function startApiServer(flags: string[] = []) {
  const directory = mkdtempSync(join(tmpdir(), "kro-apiserver-"));
  const port = await freePorts();
  await run(script, ["start", directory, `${port}`, ...flags]);
  const kubeconfig = join(directory, "kubeconfig");
  const { clusters, users } = parse(readFileSync(kubeconfig, "utf8"));

  /** Runs kubectl as the admin, and gives what it printed. */
  async function kubectl(args: string[], input?: string) {
    const running = run("kubectl", ["--kubeconfig", kubeconfig, "--cache-dir", join(directory, "cache"), ...args], {
      maxBuffer: 2 ** 26,
    });
    running.child.stdin.end(input);
    return (await running).stdout;
  }

  return {
    directory,
    port,
    kubeconfig,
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
    async stop() {
      await run(script, ["stop", directory]);
      rmSync(directory, { recursive: true, force: true });
    },
  };
}
