import { expect, test } from "vitest";
import { rgd } from "../support/findings";
import { hasCodeServer, openEditor, runCommand, runSuite, screenshot } from "./support";

const object = (id, kind, name, apiVersion = "v1") =>
  `{ apiVersion: ${apiVersion}, kind: ${kind}, metadata: { name: "${name}-${id.toLowerCase()}" } }`;

const resource = (id, kind, needs, { apiVersion, extra = "" } = {}) => {
  const name = (needs.length > 0 ? needs : ["schema"]).map((need) => `\${${need}.metadata.name}`).join("-");
  return `\n  - id: ${id}${extra}\n    template: ${object(id, kind, name, apiVersion)}`;
};

const tier = (name) => [
  resource(`${name}Config`, "ConfigMap", ["settings"]),
  resource(`${name}Secret`, "Secret", ["account"]),
  resource(name, "Deployment", [`${name}Config`, `${name}Secret`], { apiVersion: "apps/v1" }),
  resource(`${name}Service`, "Service", [name], {
    extra: name === "admin" ? "\n    includeWhen: ['${schema.spec.admin}']" : "",
  }),
];

/** Thirty resources, of every sort that the graph marks. */
const SHOP = rgd(`
schema:
  spec:
    image: string | required=true description="The image that every tier runs."
    admin: boolean | default=false
    zones: "[]string | required=true"
  status:
    address: none
resources:
  - id: settings
    externalRef: ${object("settings", "ConfigMap", "shared")}
  - id: volumes
    forEach: [zone: "\${schema.spec.zones}"]
    template: ${object("volumes", "PersistentVolumeClaim", "${schema.metadata.name}-${zone}")}${[
      resource("account", "ServiceAccount", []),
      ...["web", "api", "cart", "search", "worker", "admin"].flatMap(tier),
      resource("role", "Role", ["account"], { apiVersion: "rbac.authorization.k8s.io/v1" }),
      resource("quota", "ResourceQuota", []),
      resource("backup", "Pod", ["nobody"]),
    ].join("")}
`);

test("completion, hover, rename and the graph work in the editor", async () => {
  await runSuite("ide", { files: { "shop.yaml": SHOP, "plain.yaml": "a: ${b.}\n" } });
});

test.runIf(hasCodeServer)(
  "a person is offered names as they type, and moves through the graph by keyboard",
  async () => {
    const settings = {
      "[yaml]": { "editor.quickSuggestions": { strings: "off" } },
    };
    const { page } = await openEditor("shop.yaml", { files: { "shop.yaml": SHOP }, settings });
    const { keyboard } = page;
    const accept = async (label) => {
      await page.locator(".suggest-widget.visible .focused", { hasText: label }).waitFor();
      await screenshot(page, "completion");
      await keyboard.press("Tab");
    };
    await page.locator('[id$="kroAnalyzer.status"]').getByText("kro 0.9").waitFor();
    await page.locator(".view-line").getByText("none").dblclick();
    await keyboard.type("${");
    await accept("schema");
    await keyboard.type(".spec.image + webSer", { delay: 50 });
    await accept("webService");
    await keyboard.type(".spec.clu", { delay: 50 });
    await accept("clusterIP");
    await page.locator(".view-line", { hasText: "${schema.spec.image + webService.spec.clusterIP}" }).waitFor();
    await runCommand(page, "Show or Focus Hover");
    await page.locator(".monaco-hover").getByText("May be absent").waitFor();
    await screenshot(page, "hover");
    await keyboard.press("Escape");

    await keyboard.press("Control+B");
    await runCommand(page, "kro: Show Graph");
    const panel = page.frameLocator("iframe.webview").frameLocator("#active-frame");
    const nodes = panel.locator(".node");
    await expect.poll(() => nodes.count(), { timeout: 60_000 }).toBe(30);
    const idsOf = (selector) => panel.locator(selector).evaluateAll((all) => all.map(({ dataset }) => dataset.id));
    expect(await Promise.all([".external", ".collection", ".conditional", ".failed"].map(idsOf))).toEqual([
      ["settings"],
      ["volumes"],
      ["adminService"],
      ["backup"],
    ]);
    await screenshot(page, "graph-dark");
    await nodes.first().focus();
    for (const key of ["ArrowRight", "ArrowDown", "Enter"]) await keyboard.press(key);
    await page.locator(".monaco-breadcrumbs").getByText("webSecret").waitFor();

    // The id is selected, so typing replaces it, and the picture follows.
    await keyboard.insertText("<b>x</b>");
    await nodes.getByText("<b>x</b>").waitFor();
    await keyboard.press("Control+Z");
    await nodes.getByText("webSecret").waitFor();
    await runCommand(page, "Toggle between Light/Dark Themes");
    await panel.locator("body.vscode-light").waitFor();
    await panel.getByText("Fit").click();
    await screenshot(page, "graph-light");
  },
);
