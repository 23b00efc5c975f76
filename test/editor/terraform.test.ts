import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fixture } from "../terraform/support";
import { hasCodeServer, openEditor, runCommand, screenshot } from "./support";

test.runIf(hasCodeServer)("a person imports some resources from Terraform", async () => {
  const names = ["main.tf", "modules/tenant/main.tf", "terraform.tfstate"];
  const files = Object.fromEntries(names.map((name) => [name, fixture(`recorded/${name}`)]));
  const { page, root } = await openEditor("main.tf", { files });
  const picker = page.locator(".quick-input-widget");
  const shows = (text) => picker.getByText(text).first().waitFor();
  const accept = (text) => shows(text).then(() => page.keyboard.press("Enter"));

  await page.locator(".view-lines").click();
  await runCommand(page, "kro: Import from Terraform");
  await accept("terraform.tfstate");
  await picker.getByText("kubernetes_manifest.secret").click();
  await screenshot(page, "terraform-choose");
  await picker.getByRole("button", { name: "OK" }).click();
  await accept("beside the state");
  await accept("The kind that the RGD defines");
  await accept("The folder to write to");

  await page.locator(".view-line", { hasText: "ResourceGraphDefinition" }).waitFor();
  await page.locator(".panel .view-line", { hasText: "handover.patch" }).waitFor();
  await screenshot(page, "terraform-import");
  const written = (name) => readFileSync(join(root, "kro", name), "utf8");
  expect(written("rgd.yaml")).toContain("kind: Deployment");
  expect(written("rgd.yaml")).not.toContain("kind: Secret");
  expect(written("handover.patch")).toContain("+  from = kubernetes_manifest.web");
});
