import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { kubeconfigPaths, kubeconfigReader } from "../../server/src/cluster/kubeconfig";
import { targetOf } from "../../server/src/cluster/target";
import { proxyFromEnvironment } from "../../server/src/host/proxy";
import { testHost } from "../support/host";
import { askWidget, kubeconfigOf, open, temporaryDirectory, WIDGET, write } from "./support";

// Nothing in this file is contacted.
const at = (name, user) => ({ cluster: { server: `https://${name}.invalid` }, user });

const on = (env, platform = "linux") => testHost({ env, platform });

function read(...texts) {
  const directory = temporaryDirectory();
  const paths = texts.map((text, index) => write(join(directory, `${index}`, "config"), text));
  return { directory, paths, kubeconfig: kubeconfigReader(testHost().files, paths)() };
}

test("the setting replaces KUBECONFIG, which replaces the file in the home directory", () => {
  const HOME = temporaryDirectory();
  const [a, b] = [join(HOME, "a"), join(HOME, "b")];
  const KUBECONFIG = [a, "", b].join(delimiter);
  expect(kubeconfigPaths(on({ HOME }))).toEqual([join(HOME, ".kube", "config")]);
  expect(kubeconfigPaths(on({ HOME, KUBECONFIG }))).toEqual([a, b]);
  expect(kubeconfigPaths(on({ HOME, KUBECONFIG }), "~/b")).toEqual([b]);
  expect(kubeconfigPaths(on({ HOME }), "b")).toEqual([b]);
});

test("on Windows, home is the first place that has a kubeconfig, or else the first that exists", () => {
  const [HOME, USERPROFILE, HOMEDRIVE] = [temporaryDirectory(), temporaryDirectory(), temporaryDirectory()];
  const env = { HOME, USERPROFILE, HOMEDRIVE, HOMEPATH: "/me" };
  expect(kubeconfigPaths(on({ ...env, HOME: join(HOME, "absent") }, "win32"))).toEqual([
    join(USERPROFILE, ".kube/config"),
  ]);
  const onDrive = write(join(HOMEDRIVE, "me/.kube/config"), "");
  write(join(USERPROFILE, ".kube/config"), "");
  expect(kubeconfigPaths(on(env, "win32"))).toEqual([onDrive]);
  expect(kubeconfigPaths(on(env))).toEqual([join(HOME, ".kube/config")]);
});

test("a kubeconfig in UTF-16, as PowerShell writes it, is read", () => {
  const { kubeconfig } = read(Buffer.from(`\uFEFF${kubeconfigOf({ é: at("a") })}`, "utf16le"));
  expect(targetOf(kubeconfig, "é").cluster.server).toBe("https://a.invalid");
});

test("the first file wins, and missing, empty and repeated files are skipped", () => {
  const { directory, paths } = read(
    "",
    kubeconfigOf({ one: at("first") }, ""),
    kubeconfigOf({ two: at("second"), one: at("shadowed") }),
    kubeconfigOf({ three: at("third") }),
  );
  const kubeconfig = kubeconfigReader(testHost().files, [join(directory, "missing"), ...paths, ...paths])();
  expect(kubeconfig.current).toBe("two");
  expect([...kubeconfig.contexts.keys()]).toEqual(["one", "two", "three"]);
  expect(targetOf(kubeconfig, "one").cluster.server).toBe("https://first.invalid");
});

test("a broken entry matters only when it is used", () => {
  const { kubeconfig } = read(kubeconfigOf({ good: at("good"), broken: { cluster: {} } }));
  expect(targetOf(kubeconfig, "good").namespace).toBe("default");
  expect(() => targetOf(kubeconfig, "broken")).toThrow('cluster "broken" has no valid `server`');
});

test("relative paths start at the file that holds the entry", () => {
  const exec = (command) => ({ exec: { apiVersion: "v1", command, args: null, env: null } });
  const { directory, kubeconfig } = read(
    "contexts: [{ name: mixed, context: { cluster: file, user: file } }]",
    kubeconfigOf({
      file: {
        cluster: { server: "https://a.invalid", "certificate-authority": "ca.pem" },
        user: { tokenFile: "token", token: "old" },
      },
      local: at("a", exec("./plugin")),
      onPath: at("a", exec("plugin")),
    }),
  );
  expect(() => targetOf(kubeconfig, "mixed")).toThrow('`certificate-authority` of "file"');
  write(join(directory, "1", "ca.pem"), "the CA");
  write(join(directory, "1", "token"), "new\n");
  expect(targetOf(kubeconfig, "mixed")).toMatchObject({
    cluster: { server: "https://a.invalid", caData: btoa("the CA") },
    user: { token: "new" },
  });
  expect(targetOf(kubeconfig, "local").exec.command).toBe(join(directory, "1", "plugin"));
  expect(targetOf(kubeconfig, "onPath").exec.command).toBe("plugin");
});

test("a BOM, CRLF, nulls and names made of digits are read as kubectl reads them", () => {
  const lines = [
    "\uFEFFcurrent-context: 007",
    "preferences: {}",
    "clusters: [{ name: 1, cluster: { server: 'https://a.invalid/k8s/', insecure-skip-tls-verify: yes } }]",
    "users: [{ name: 2, user: { token: 0123e4 } }]",
    "contexts: [{ name: 007, context: { cluster: 1, user: 2, namespace: null } }]",
  ];
  const { kubeconfig } = read(lines.join("\r\n"), "clusters: null\nusers: null\ncontexts: null");
  expect(targetOf(kubeconfig, kubeconfig.current)).toMatchObject({
    cluster: { server: "https://a.invalid/k8s", skipTLSVerify: true },
    user: { token: "0123e4" },
    namespace: "default",
  });
});

test("no kubeconfig, or no current context, is offline", async () => {
  const { clusters, connection, rewrite, onChange } = open(undefined);
  await connection.load(["v1"]);
  expect([connection.status(), connection.view()]).toEqual([{ state: "offline" }, undefined]);
  expect(clusters.connection("pinned").status()).toEqual({ state: "offline" });
  expect(await connection.list(WIDGET)).toMatchObject({ state: "unknown" });
  expect(onChange).not.toHaveBeenCalled();
  rewrite({ b: at("b"), a: at("a") }, "");
  expect(await clusters.contexts()).toEqual({ names: ["a", "b"], current: undefined });
});

test.each([
  ["users:\n- name: a\n  user: {token: SECRET\nbroken: [", /is not valid YAML \(line \d+\)/],
  ["users: *SECRET", /alias/],
  ["users: SECRET", /has no valid `users`/],
  ["SECRET", /is not a mapping/],
  [kubeconfigOf({ a: at("a") }, "gone"), /no context named "gone"/],
  [kubeconfigOf({ a: at("a", { token: ["SECRET"] }) }), /has no valid `token`/],
  [kubeconfigOf({ a: at("a", { tokenFile: "SECRET" }) }), /`tokenFile` .* cannot be read \(ENOENT\)/],
  [kubeconfigOf({ a: at("a", { "auth-provider": { name: "gcp" } }) }), /"gcp" is not supported/],
])("an unusable kubeconfig is unknown, and is never quoted: %#", async (text, cause) => {
  const { connection, path } = open(undefined);
  write(path, text);
  await connection.refresh();
  expect(askWidget(connection)).toEqual({ state: "unknown", reason: "other", detail: expect.stringMatching(cause) });
  expect(JSON.stringify(connection.status())).not.toContain("SECRET");
});

test.each([
  ["https://api.a.invalid", "", true],
  ["https://api.a.invalid", "other.invalid, A.invalid", false],
  ["https://api.a.invalid", "*.a.invalid", false],
  ["https://a.invalid", ".a.invalid", true],
  ["https://aa.invalid", "a.invalid", true],
  ["https://a.invalid:6443", "a.invalid:6443", false],
  ["https://a.invalid", "a.invalid:6443", true],
  ["https://a.invalid", "*", false],
  ["https://192.0.2.7", "192.0.2.0/24", false],
  ["https://192.0.2.7", "192.0.2.8,192.0.2.0/99,a.invalid", true],
  ["https://[2001:db8::1]", "2001:db8::/32", false],
  ["https://[2001:db8::1]:6443", "[2001:db8::1]:6443", false],
  ["https://127.0.0.1:6443", "", false],
  ["https://[::1]:6443", "", false],
  ["https://localhost", "", false],
  ["http://a.invalid", "", false],
])("HTTPS_PROXY for %s with NO_PROXY=%s is used: %s", (url, NO_PROXY, used) => {
  const proxy = proxyFromEnvironment(new URL(url), { HTTPS_PROXY: "proxy.invalid:3128", NO_PROXY });
  expect(proxy).toBe(used ? "http://proxy.invalid:3128" : undefined);
});
