import { execSync } from "node:child_process";
import { beforeAll, test } from "vitest";
import { apiServer } from "../apiserver/support";
import { widgetCrd } from "../project/support";
import { rgd } from "../support/findings";
import { hasCodeServer, openEditor, runSuite, screenshot } from "./support";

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
