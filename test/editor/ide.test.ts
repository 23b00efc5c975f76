import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rgd } from "../support/findings";
import { hasCodeServer, openEditor, runCommand, runSuite, screenshot } from "./support";

const SPECS = {
  Deployment:
    ", spec: { selector: { matchLabels: { a: b } }, template: { metadata: { labels: { a: b } }, spec: { containers: [{ name: a, image: b }] } } }",
  Service: ", spec: { ports: [{ port: 80 }] }",
};

const object = (id, kind, name, apiVersion = "v1") =>
  `{ apiVersion: ${apiVersion}, kind: ${kind}, metadata: { name: "${name}-${id.toLowerCase()}" }${SPECS[kind] ?? ""} }`;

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

const SWITCH = `${rgd(`
schema:
  apiVersion: v1alpha1
  kind: Switch
  spec:
    state: string | enum="on,off"
resources:
  - id: name
    template: { apiVersion: v1, kind: ConfigMap, metadata: { name: a } }
  - res
`)}
---
apiVersion: kro.run/v1alpha1
kind: Switch
metadata: { name: a }
spec:
  state: ""
`;

async function goToLine(page, line) {
  await page.keyboard.press("Control+G");
  await page.locator(".quick-input-box input").fill(`:${line}`);
  await page.locator(".quick-input-list .focused", { hasText: `go to line ${line}` }).waitFor();
  await page.keyboard.press("Enter");
}

test("completion, hover, rename and the graph work in the editor", async () => {
  await runSuite("ide", { files: { "shop.yaml": SHOP, "plain.yaml": "a: ${b.}\n", "switch.yaml": SWITCH } });
});

test.runIf(hasCodeServer)(
  "a person is offered names as they type, and moves through the graph by keyboard",
  async () => {
    const settings = {
      "[yaml]": { "editor.quickSuggestions": { strings: "off" } },
    };
    const { page, root, configure } = await openEditor("shop.yaml", {
      files: { "shop.yaml": SHOP },
      settings,
      pictured: true,
    });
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
    await expect.poll(() => nodes.count()).toBe(30);
    const idsOf = (selector) => panel.locator(selector).evaluateAll((all) => all.map(({ dataset }) => dataset.id));
    expect(await Promise.all([".external", ".collection", ".conditional", ".failed"].map(idsOf))).toEqual([
      ["settings"],
      ["volumes"],
      ["adminService"],
      ["backup"],
    ]);
    const cutOff = (texts) =>
      texts.filter(
        (text) => text.getBBox().x + text.getBBox().width > text.parentNode.querySelector("rect").getBBox().width,
      );
    expect(await panel.locator(".node text").evaluateAll(cutOff)).toEqual([]);

    await panel.locator("#search").fill("cartserv");
    await expect.poll(() => idsOf(".selected")).toEqual(["cartService"]);
    await panel.locator("#search").press("Escape");
    await runCommand(page, "View: Focus First Editor Group");
    await goToLine(page, SHOP.split("\n").findIndex((line) => line.endsWith("id: volumes")) + 1);
    await expect.poll(() => idsOf(".selected")).toEqual(["volumes"]);
    await goToLine(page, SHOP.split("\n").findIndex((line) => line.endsWith("id: api")) + 2);
    await expect.poll(() => idsOf(".selected")).toEqual(["api"]);
    expect(await idsOf(".node.needed")).toEqual(["settings", "account", "apiConfig", "apiSecret"]);
    expect(await idsOf(".node.dependent")).toEqual(["apiService"]);
    const main = panel.locator("main");
    await panel.locator("#fit").click();
    expect(await main.evaluate((element) => element.scrollHeight - element.clientHeight)).toBe(0);
    await screenshot(page, "graph");
    await nodes.first().focus();
    for (const key of ["ArrowRight", "ArrowDown", "Enter"]) await keyboard.press(key);
    await page.locator(".monaco-breadcrumbs").getByText("webSecret").waitFor();

    // The id is selected, so typing replaces it, and the picture follows.
    await keyboard.insertText("<b>x</b>");
    await nodes.locator(".name", { hasText: "<b>x</b>" }).waitFor();
    await keyboard.press("Control+Z");
    await nodes.locator(".name", { hasText: "webSecret" }).waitFor();
    await configure({ "workbench.colorTheme": "Light Modern" });
    await panel.locator("body.vscode-light").waitFor();
    await panel.locator("#actual").click();
    await panel.locator("#larger").click();
    await panel.locator("#actual", { hasText: "125%" }).waitFor();
    await main.evaluate((element) => element.scrollTo(0, 0));
    const corner = await main.boundingBox();
    await page.mouse.move(corner.x + 5, corner.y + 105);
    await page.mouse.down();
    await page.mouse.move(corner.x + 5, corner.y + 5);
    await page.mouse.up();
    await expect.poll(() => main.evaluate(({ scrollTop }) => scrollTop)).toBe(100);
    await screenshot(page, "graph-light");
    await panel.locator("#export").click();
    await page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
    await expect.poll(() => readFileSync(join(root, "shop.svg"), "utf8")).toContain(">adminService<");
  },
);

const SMALL = rgd(`
schema:
  spec:
    size: string | enum="on,large" default=large
    note: none
resources:
  - id: config
    template:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: \${schema.metadata.name}
        labels: { app: a, kro.run/owned: "true" }
`);

test.runIf(hasCodeServer)("Enter does what a person expects, and a preview outlives saving its starter", async () => {
  const { page } = await openEditor("small.yaml", { files: { "small.yaml": SMALL } });
  const { keyboard } = page;
  const line = (hasText) => page.locator(".view-line", { hasText });
  const list = page.locator(".suggest-widget.visible");
  await page.locator('[id$="kroAnalyzer.status"]').getByText("kro 0.9").waitFor();
  await line("note").getByText("none").dblclick();
  await keyboard.type("str", { delay: 100 });
  await list.getByText("string").first().waitFor();
  await keyboard.type("ing", { delay: 100 });
  await list.waitFor({ state: "hidden" });
  await keyboard.press("Enter");
  await page.locator(".statusbar").getByText("Ln 12,").waitFor();

  const focused = page.locator(".action-widget .focused");
  await line("owned").getByText("owned").click();
  // The menu selects whatever lies under the pointer.
  await page.mouse.move(0, 0);
  await expect.poll(() => keyboard.press("Control+.").then(() => focused.innerText({ timeout: 2000 }))).toBeTruthy();
  await screenshot(page, "remove-it");
  expect(await focused.innerText()).not.toContain("Ignore");
  await page.locator(".action-widget").getByText("Remove it").waitFor();
  await keyboard.press("Enter");
  await line(/labels:\s\{\sapp:\sa\s\}$/).waitFor();

  await page.locator('.editor-actions [aria-label*="Preview Instance"]').click();
  await page.locator(".quick-input-list").getByText("Create a starter App").click();
  await page.locator(".tab", { hasText: "Preview of starter App" }).waitFor();
  await keyboard.press("Control+S");
  await page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  await page.locator(".tab.dirty", { hasText: "Untitled" }).waitFor({ state: "hidden" });
  const [editor, preview] = [0, 1].map((index) => page.locator(".editor-group-container").nth(index));
  const name = editor.locator(".view-line", { hasText: /^\s+name:/ }).first();
  await name.click();
  await keyboard.press("End");
  await keyboard.insertText("-saved");
  await preview.locator(".view-line", { hasText: "-saved" }).first().waitFor();
  await keyboard.insertText(": [");
  await preview.locator(".view-line", { hasText: /Out.of.date/ }).waitFor();
  await page.locator(".statusbar").getByText("Preview out of date").waitFor();
  await screenshot(page, "out-of-date");

  await runCommand(page, "kro: New ResourceGraphDefinition");
  await page.locator('.editor-group-container.active .editor-actions [aria-label*="Preview Instance"]').waitFor();
  await line("greeting").first().waitFor();
  // No text editor is active then, as in the walkthrough.
  await runCommand(page, "Help: Welcome");
  await page.locator(".gettingStartedContainer").waitFor();
  await runCommand(page, "kro: Show Graph");
  await page.locator(".tab", { hasText: "Graph of" }).waitFor();
});
