import { execFileSync } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { readSnapshot, takeSnapshot } from "../../server/src/cluster/snapshot";
import { systemClock } from "../../server/src/host/node";
import { gvkName, gvkOf } from "../../server/src/kube/gvk";
import { bundledKubernetes, loadDescriptions } from "../../server/src/kube/schema/bundled";
import { eventually, listen, open, temporaryDirectory, textUnder, write } from "../cluster/support";
import { type ApiServer, apiServer } from "./support";

const CONFIG_MAP = gvkOf("v1", "ConfigMap");
let plain: ApiServer;
let withPolicy: ApiServer;
let cert: string;
let key: string;

beforeAll(async () => {
  [plain, withPolicy] = await Promise.all([apiServer(), apiServer("mutating")]);
  ({ cert, key } = plain.clientCertificate);
});

const on = (server, user = server.admin, cluster = {}) => ({ cluster: { ...server.cluster, ...cluster }, user });

const crd = (kind, { labels, size = "integer" } = {}) => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: `${kind.toLowerCase()}s.example.com`, labels },
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { kind, plural: `${kind.toLowerCase()}s` },
    versions: ["v1", "v2"].map((name) => ({
      name,
      served: true,
      storage: name === "v1",
      schema: { openAPIV3Schema: { type: "object", properties: { size: { type: size } } } },
    })),
  },
});

async function install(server, definition) {
  await server.apply(definition);
  await server.kubectl(["wait", "--for=condition=Established", `crd/${definition.metadata.name}`]);
}

/** Joins a proxy's client to the test's own server, whatever address it asked for. */
function tunnel(socket) {
  const upstream = connect(plain.port, "127.0.0.1").on("error", () => socket.destroy());
  socket.on("close", () => upstream.destroy());
  socket.pipe(upstream).pipe(socket);
}

describe("discovery", () => {
  test("the bundled schemas are those of a real server", async () => {
    const { connection } = open({ a: on(plain) });
    const bundled = bundledKubernetes();
    await Promise.all([connection.load(["v1", "apps/v1"]), loadDescriptions()]);
    expect(connection.view().kinds).toEqual(expect.arrayContaining(bundled.kinds));
    for (const kind of [gvkOf("v1", "Service"), gvkOf("apps/v1", "Deployment")]) {
      expect(connection.view().schema(kind)).toEqual(bundled.schema(kind));
    }
    expect(connection.view().schema(gvkOf("batch/v1", "Job"))).toBeUndefined();
  });

  test("two servers give opposite answers, and a switch made with kubectl flips them", async () => {
    const { connection, clusters, path, onChange } = open({ plain: on(plain), policy: on(withPolicy) });
    const policy = gvkOf("admissionregistration.k8s.io/v1beta1", "MutatingAdmissionPolicy");
    const ask = () => connection.view()?.ask(policy.group, policy.kind, ["v1", "v1beta1", "v1alpha1"]);
    clusters.watch();
    await connection.load(["admissionregistration.k8s.io/v1beta1"]);
    expect(ask()).toEqual({ state: "unserved" });

    onChange.mockClear();
    execFileSync("kubectl", ["--kubeconfig", path, "config", "use-context", "policy"]);
    await eventually(() => expect(connection.view()?.schema(policy)).toBeDefined());
    expect([connection.view().name, ask()]).toEqual(["policy", { state: "served", version: "v1beta1" }]);
    expect(onChange).toHaveBeenCalled();

    execFileSync("kubectl", ["--kubeconfig", path, "config", "use-context", "plain"]);
    await eventually(() => expect(ask()).toEqual({ state: "unserved" }));
  });

  test("a refresh sees a CRD installed, changed and deleted, even as a user who cannot list CRDs", async () => {
    const { connection } = open({ a: on(plain, plain.restricted) }, { clock: systemClock });
    const widget = gvkOf("example.com/v2", "Widget");
    const ask = () => connection.view().ask("example.com", "Widget", ["v2", "v1"]);
    const afterRefresh = (check) => eventually(() => connection.refresh().then(check));
    await connection.load(["example.com/v2"]);
    await install(plain, crd("Widget"));
    await connection.load(["example.com/v2"]);
    expect(ask().state).toBe("unserved");

    await connection.refresh();
    expect(ask()).toEqual({ state: "served", version: "v2" });
    expect(connection.view().schema(widget).properties.size.type).toBe("integer");
    await plain.apply(crd("Widget", { size: "string" }));
    await afterRefresh(() => expect(connection.view().schema(widget).properties.size.type).toBe("string"));
    await plain.kubectl(["delete", "crd", "widgets.example.com"]);
    await afterRefresh(() => expect([ask().state, connection.view().schema(widget)]).toEqual(["unserved", undefined]));
  });

  test("a warm load makes no request, and an old answer is revalidated, all through a proxy", async () => {
    let requests = 0;
    const proxy = createHttpServer().on("connect", (_request, socket) => {
      requests++;
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      tunnel(socket);
    });
    const { connection, clock } = open({ a: on(plain, plain.admin, { "proxy-url": `http://${await listen(proxy)}` }) });
    await connection.load(["v1", "apps/v1"]);
    const [cold, schema] = [requests, connection.view().schema(CONFIG_MAP)];
    await connection.load(["apps/v1", "v1"]);
    expect([cold, requests]).toEqual([7, 7]);
    clock.time += 300_000;
    await connection.load(["v1"]);
    expect(requests).toBe(12);
    expect(connection.view().schema(CONFIG_MAP)).toBe(schema);
  });

  test("a SOCKS proxy is used", async () => {
    let requests = 0;
    const proxy = createServer((socket) =>
      socket.once("data", () => {
        requests++;
        socket.write(Buffer.from([5, 0]));
        socket.once("data", () => {
          socket.write(Buffer.from([5, 0, 0, 1, 127, 0, 0, 1, 0, 0]));
          tunnel(socket);
        });
      }),
    );
    const { connection } = open({ a: on(plain, plain.admin, { "proxy-url": `socks5://${await listen(proxy)}` }) });
    await connection.load([]);
    expect([connection.status().state, requests]).toEqual(["ready", 4]);
  });
});

describe("credentials", () => {
  const otherCa = () => ({ "certificate-authority-data": undefined, "certificate-authority": cert });

  test.each([
    ["a bad token", () => on(plain, { token: "SECRET" }), "unauthorized", "HTTP 401"],
    ["a token that cannot be sent", () => on(plain, { token: "SECRET\nSECRET" }), "other", "cannot be sent"],
    ["no credentials", () => on(plain, {}), "forbidden", "HTTP 403"],
    ["a wrong CA", () => on(plain, { token: "SECRET" }, otherCa()), "unreachable", "certificate authority"],
    [
      "a wrong name",
      () => on(plain, plain.admin, { "tls-server-name": "other.invalid" }),
      "unreachable",
      "another name",
    ],
    ["a wrong key", () => on(plain, { "client-certificate": cert, "client-key": cert }), "other", "its key"],
  ])("%s is unknown, with its cause and no token", async (_name, context, reason, cause) => {
    const { connection } = open({ a: context() });
    await connection.load(["v1"]);
    const answer = connection.view().ask("absent.example.com", "Widget", ["v1"]);
    expect(answer).toEqual({ state: "unknown", reason, detail: expect.stringContaining(cause) });
    expect(JSON.stringify(connection.status())).not.toMatch(new RegExp(`SECRET|${plain.admin.token}`));
  });

  test.each([
    ["a client certificate", () => on(plain, { "client-certificate": cert, "client-key": key }), "found"],
    [
      "no verification",
      () => on(plain, plain.admin, { "certificate-authority-data": "", "insecure-skip-tls-verify": true }),
      "found",
    ],
    ["as", () => on(plain, { ...plain.admin, as: "nobody" }), "unknown"],
    ["as-groups", () => on(plain, { ...plain.admin, as: "nobody", "as-groups": ["a", "system:masters"] }), "found"],
  ])("%s takes effect", async (_name, context, state) => {
    const { connection } = open({ a: context() });
    expect((await connection.list(CONFIG_MAP)).state).toBe(state);
    expect(connection.status().state).toBe("ready");
  });

  test("a trusted certificate need not be a root", async () => {
    // The file holds the server's certificate, and then the CA that signed it.
    const leaf = new X509Certificate(Buffer.from(plain.cluster["certificate-authority-data"], "base64"));
    const { connection } = open({ a: on(plain, plain.admin, { "certificate-authority-data": btoa(leaf.toString()) }) });
    await connection.load([]);
    expect(connection.status().state).toBe("ready");
  });

  test("a new token is tried at once, and one user's failure is not another's", async () => {
    const directory = temporaryDirectory();
    const tokenFile = write(join(directory, "token"), "expired");
    const { connection, clusters } = open({ a: on(plain, { tokenFile }), b: on(plain) }, { directory });
    clusters.watch();
    await connection.load([]);
    await clusters.connection("b").load([]);
    expect([connection.status().state, clusters.connection("b").status().state]).toEqual(["unknown", "ready"]);
    write(tokenFile, `${plain.admin.token}\n`);
    await eventually(() => expect(connection.status().state).toBe("ready"));
  });

  test("a plugin runs again only when its credentials are refused or expire", async () => {
    const directory = temporaryDirectory();
    const statuses = [
      { token: "revoked" },
      { token: plain.admin.token, expirationTimestamp: "1970-01-02T00:00:00Z" },
      { clientCertificateData: readFileSync(cert, "utf8"), clientKeyData: readFileSync(key, "utf8") },
    ];
    for (const [index, status] of statuses.entries()) write(join(directory, `${index}`), JSON.stringify({ status }));
    const log = write(join(directory, "runs"), "");
    write(
      join(directory, "plugin"),
      '#!/bin/sh\ncat $(wc -l < "$LOG")\necho "$KUBERNETES_EXEC_INFO" >> "$LOG"\n',
      0o700,
    );
    const runs = () => readFileSync(log, "utf8").trim().split("\n").map(JSON.parse);
    const apiVersion = "client.authentication.k8s.io/v1";
    const exec = { apiVersion, command: "./plugin", env: [{ name: "LOG", value: log }], provideClusterInfo: true };
    const { connection, clock, cacheDirectory } = open({ a: on(plain, { exec }) }, { directory });

    await connection.load(["v1", "apps/v1"]);
    expect([connection.status().state, runs().length]).toEqual(["ready", 2]);
    expect(runs()[0]).toMatchObject({ apiVersion, spec: { interactive: false, cluster: plain.cluster } });
    clock.time += 86_400_000;
    await connection.refresh();
    await connection.refresh();
    expect([connection.status().state, runs().length]).toEqual(["ready", 3]);
    expect(textUnder(cacheDirectory)).toContain("io.k8s.api.core.v1.Pod");
    expect(textUnder(cacheDirectory).includes(plain.admin.token)).toBe(false);
  });
});

describe("objects", () => {
  test("get tells found, missing, unserved and forbidden apart", async () => {
    await plain.apply({ apiVersion: "v1", kind: "Secret", metadata: { name: "s", namespace: "kube-public" } });
    const { connection, clusters } = open({
      a: { ...on(plain), namespace: "kube-public" },
      b: on(plain, plain.restricted),
    });
    const secret = gvkOf("v1", "Secret");
    const stateOf = async (...question) => (await connection.get(...question)).state;
    expect((await connection.get(secret, undefined, "s")).object).toMatchObject({
      kind: "Secret",
      metadata: { name: "s" },
    });
    expect(await stateOf(gvkOf("v1", "Namespace"), "ignored", "default")).toBe("found");
    for (const namespace of ["default", "absent", ".."]) expect(await stateOf(secret, namespace, "s")).toBe("missing");
    for (const name of ["", "..", "s/status", "s?watch=1"])
      expect(await stateOf(secret, undefined, name)).toBe("missing");
    expect(await stateOf(gvkOf("v1", "Widget"), undefined, "s")).toBe("unserved");
    expect(await stateOf(gvkOf("authentication.k8s.io/v1", "TokenReview"), undefined, "s")).toBe("unknown");
    expect((await clusters.connection("b").get(secret, "default", "absent")).reason).toBe("forbidden");
  });

  test("a type deleted since discovery is unserved, not a missing object", async () => {
    await install(plain, crd("Gadget"));
    const { connection } = open({ a: on(plain) });
    const gadget = gvkOf("example.com/v1", "Gadget");
    expect((await connection.get(gadget, "default", "g")).state).toBe("missing");
    await plain.kubectl(["delete", "crd", "gadgets.example.com"]);
    await eventually(async () => expect((await connection.get(gadget, "default", "g")).state).toBe("unserved"));
    expect((await connection.list(gadget)).state).toBe("unserved");
  });

  test("list reads every page, by label and namespace", async () => {
    const items = Array.from({ length: 503 }, (_, index) => ({
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: {
        name: `c${index}`,
        namespace: index ? "default" : "kube-public",
        labels: { paged: `${index !== 1}` },
      },
    }));
    await plain.kubectl(
      ["create", "--validate=false", "-f", "-"],
      JSON.stringify({ apiVersion: "v1", kind: "List", items }),
    );
    const { connection } = open({ a: on(plain) });
    const { objects } = await connection.list(CONFIG_MAP, { labelSelector: "paged in (true)" });
    expect(new Set(objects.map(({ metadata }) => metadata.name)).size).toBe(502);
    const { objects: few } = await connection.list(CONFIG_MAP, { labelSelector: "paged", namespace: "kube-public" });
    expect(few).toMatchObject([items[0]]);
  });
});

test("kro's version and gates come from its Deployment, or else from its CRDs", async () => {
  const deployment = (version, args, image = "kro") => {
    const labels = { "app.kubernetes.io/part-of": "kro", "app.kubernetes.io/version": version };
    const template = { metadata: { labels: { a: "b" } }, spec: { containers: [{ name: "kro", image, args }] } };
    const spec = { selector: { matchLabels: { a: "b" } }, template };
    return { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "kro", labels }, spec };
  };
  const { connection, clusters } = open({ a: on(withPolicy), b: on(withPolicy, withPolicy.restricted) });
  const kroAfter = async (...objects) => {
    await withPolicy.apply(...objects);
    await connection.refresh();
    return connection.view().kro;
  };
  const stamped = (kind, version) => crd(kind, { labels: { "kro.run/kro-version": version } });
  expect(await kroAfter(stamped("Source", "devel"), deployment("0.0.0-dev", []))).toBeUndefined();
  expect(await kroAfter(stamped("Old", "v0.9.3"), stamped("New", "v0.10.0"))).toEqual({ version: "0.10.0" });
  expect(await kroAfter(deployment("v0.9.1", []))).toEqual({ version: "0.9.1", gates: [] });
  expect(await kroAfter(deployment("0.9.2", ["--feature-gates=AllAlpha=true"]))).toEqual({ version: "0.9.2" });
  expect((await kroAfter(deployment("0.9.2", ["--feature-gates=B=true,A=true"]))).gates).toEqual(["A", "B"]);
  expect((await kroAfter(deployment("0.9.2", [], "mirror:5000/kro:v0.8.5@sha256:1.2.3"))).version).toBe("0.8.5");
  const args = ["--feature-gates", "CELOmitFunction=true,InstanceConditionEvents=false"];
  expect(await kroAfter(deployment("0.9.3", args))).toEqual({ version: "0.9.3", gates: ["CELOmitFunction"] });
  await clusters.connection("b").load([]);
  expect([clusters.connection("b").status().state, clusters.connection("b").view().kro]).toEqual(["ready", undefined]);
});

test("a stale APIService is unknown, and a snapshot answers as its cluster does", async () => {
  const [group, version] = ["broken.example.com", "v1"];
  const spec = {
    group,
    version,
    groupPriorityMinimum: 100,
    versionPriority: 100,
    service: { namespace: "default", name: "absent" },
  };
  await install(withPolicy, crd("Widget"));
  await withPolicy.apply({
    apiVersion: "apiregistration.k8s.io/v1",
    kind: "APIService",
    metadata: { name: `v1.${group}` },
    spec,
  });
  onTestFinished(() => withPolicy.kubectl(["delete", "apiservice", `v1.${group}`]));
  const { connection } = open({ a: on(withPolicy) }, { clock: systemClock });
  await eventually(async () => {
    await connection.refresh();
    expect(connection.view().ask(group, "Thing", [version]).detail).toContain("APIService");
  });

  const { text, unanswered } = await takeSnapshot(connection);
  const [live, snapshot] = [connection.view(), readSnapshot(text)];
  expect(unanswered).toEqual([`${group}/v1`]);
  expect([snapshot.name, snapshot.kro, snapshot.kinds]).toEqual([live.name, live.kro, live.kinds]);
  expect(live.kinds.filter((kind) => !snapshot.schema(kind)).map(gvkName)).toEqual([]);
  for (const kind of live.kinds) expect(snapshot.schema(kind), gvkName(kind)).toEqual(live.schema(kind));
  for (const asked of [group, "example.com", "absent.example.com"]) {
    expect(snapshot.ask(asked, "Widget", ["v1"])).toEqual(live.ask(asked, "Widget", ["v1"]));
  }
  expect([withPolicy.admin.token, `127.0.0.1:${withPolicy.port}`].filter((secret) => text.includes(secret))).toEqual(
    [],
  );
  const again = await takeSnapshot(open({ a: on(withPolicy) }).connection);
  expect(again.text === text).toBe(true);
});
