import { execSync } from "node:child_process";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { beforeAll, test } from "vitest";
import { deploy, installKinds, SHOP } from "../apiserver/live-support";
import { apiServer } from "../apiserver/support";
import { kubeconfigOf, listen, temporaryDirectory, write } from "../cluster/support";
import { widgetCrd } from "../project/support";
import { rgd } from "../support/findings";
import { hasCodeServer, openEditor, runCommand, runSuite, screenshot } from "./support";

let server;
beforeAll(async () => {
  server = await apiServer();
});

const using = (apiVersion, kind) =>
  rgd(
    `resources:\n  - id: it\n    template:\n      apiVersion: ${apiVersion}\n      kind: ${kind}\n      metadata:\n        name: \${schema.metadata.name}`,
  );

test("an unserved kind is squiggled, its CRD is installed, and Refresh clears it", async () => {
  const given = { kubectl: execSync("command -v kubectl").toString().trim(), crd: JSON.stringify(widgetCrd()) };
  await runSuite("cluster", {
    files: { "rgd.yaml": using("example.com/v1", "Widget") },
    kubeconfig: server.kubeconfig,
    given,
  });
});

test.runIf(hasCodeServer)(
  "the status bar gives the context and the answer's age, and opens the list of contexts",
  async () => {
    const files = { "rgd.yaml": using("policy/v1beta1", "PodDisruptionBudget") };
    const { page } = await openEditor("rgd.yaml", { files, kubeconfig: server.kubeconfig });
    const status = page.locator('[id$="kroAnalyzer.status"]');
    await status.getByText("admin, just now").waitFor();
    await page.locator(".squiggly-error").waitFor();
    await status.click();
    await page.locator(".quick-input-list").getByText("restricted").click();
    await status.getByText("restricted, just now").waitFor();
    await page.locator(".view-lines").click();
    await page.keyboard.press("F8");
    await page.locator(".marker-widget").getByText("It serves that kind at `policy/v1`").waitFor();
    await screenshot(page, "cluster");
  },
);

test.runIf(hasCodeServer)("live findings go with their context, and the status bar follows an outage", async () => {
  await installKinds(server);
  await deploy(server, "window");
  let isUp = true;
  const relay = createServer((socket) =>
    isUp ? socket.pipe(connect(server.port, "127.0.0.1").on("error", () => {})).pipe(socket) : socket.destroy(),
  );
  const context = { cluster: { ...server.cluster, server: `https://${await listen(relay)}` }, user: server.admin };
  const kubeconfig = write(join(temporaryDirectory(), "config"), kubeconfigOf({ first: context, second: context }));
  const files = { "rgd.yaml": SHOP.replace("nginx:1.27", "nginx:2") };
  const { page } = await openEditor("rgd.yaml", { files, kubeconfig });
  const status = page.locator('[id$="kroAnalyzer.status"]');
  const instance = page.locator(".quick-input-list").getByText("App/web");
  await status.getByText("first, just now").waitFor();
  await page.locator(".codelens-decoration").getByText("0 of 1 instance ready").click();
  await instance.click();
  // A notification is shown whole only if it has a button.
  await page.locator(".notification-list-item.expanded", { hasText: "1 with drift" }).waitFor();
  await page.locator(".tab", { hasText: "rendered ↔ live" }).click();
  await status.waitFor({ state: "hidden" });
  await runCommand(page, "kro: Inspect an Instance");
  await instance.waitFor();
  await page.keyboard.press("Escape");

  await page.locator("#status\\.problems").click();
  const finding = page.locator(".markers-panel").getByText("live/out-of-date");
  await finding.waitFor();
  await screenshot(page, "inspect");
  await page.locator(".tab", { hasText: "rgd.yaml" }).click();
  await status.click();
  await page.locator(".quick-input-list").getByText("second").click();
  await status.getByText("second, ").waitFor();
  await finding.waitFor({ state: "hidden" });

  isUp = false;
  await status.getByText("second: unreachable").waitFor();
  isUp = true;
  await status.getByText("second, just now").waitFor();
});
