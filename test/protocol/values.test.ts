import { expect, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { SKIPPED } from "../../server/src/lsp/values-protocol";
import { BOOKS, SHOP, SHOP_FILES } from "../support/shop";
import { startServer } from "./support";

async function openShop(text = SHOP) {
  const server = await startServer({ ...SHOP_FILES, "shop.yaml": text });
  await server.open("shop.yaml");
  const [uri, document] = [server.uriOf("shop.yaml"), TextDocument.create("", "yaml", 0, text)];
  const ask = (method, rest = {}) => server.request(`textDocument/${method}`, { textDocument: { uri }, ...rest });
  const hints = () =>
    ask("inlayHint", { range: { start: document.positionAt(0), end: document.positionAt(text.length) } });
  const lens = async () => (await ask("codeLens"))[0].command;
  return {
    server,
    hints,
    lens,
    labels: async () => (await hints())?.map(({ label }) => label),
    hover: async (word) => (await ask("hover", { position: document.positionAt(text.indexOf(word)) }))?.contents.value,
    skipped: async () => (await server.request(SKIPPED, { uri })).map((range) => document.getText(range)),
    /** As an editor without our client does. */
    async choose(name) {
      server.answer("window/showMessageRequest", ({ actions }) => actions.find(({ title }) => title.includes(name)));
      await server.request("workspace/executeCommand", await lens());
    },
  };
}

test("values come once an instance is chosen, follow its edits, and go again", async () => {
  const { server, labels, lens, choose, hover, skipped } = await openShop();
  expect([(await lens()).title, await labels(), await skipped()]).toEqual([
    "Show values for an instance",
    undefined,
    [],
  ]);
  await choose("books");
  expect((await lens()).title).toBe("Values for books");
  expect(await labels()).toEqual([
    '= "books"',
    '= "books"',
    '= "nginx"',
    "= (known later)",
    "skipped",
    "= false",
    '= ["a", "b"]',
    '2× "a" | "b"',
    "= (known later)",
  ]);
  expect(await skipped()).toEqual([expect.stringMatching(/^id: redis.*-kv"\}\s*$/s)]);
  expect(await hover("image}")).toMatch(/^`\$\{schema.spec.image\}` gives:\n\n```json\n"nginx"\n```.*Declared in/s);
  expect(await hover("redis")).toContain("`includeWhen` is false");

  await server.open("books.yaml", `${BOOKS.replace("image: nginx", "zones: []")}  cached: true\n`);
  expect(await labels()).toEqual(expect.arrayContaining(["= (absent)", '= "books-kv"', "(no members)"]));
  expect(await skipped()).toEqual([]);
  await server.change("books.yaml", `${BOOKS}  cached: 1\n`);
  expect([(await lens()).title, await labels()]).toEqual([
    expect.stringMatching(/^No values.*must be a boolean/),
    undefined,
  ]);
  await choose("None");
  expect((await lens()).title).toBe("Show values for an instance");
});

test("nothing that is made of an observed Secret is shown", async () => {
  const text = SHOP.replace("${schema.spec.zones}", "${[string(login.data.password)]}")
    .replace("settings.metadata.name", "settings.data.password")
    .replace("${schema.spec.image}", "${string(int(string(login.data.password)))} ${json.marshal(login)}");
  const { choose, hints, labels, hover } = await openShop(text);
  await choose("in place");
  expect((await labels()).filter((label) => label === "= (secret)")).toHaveLength(6);
  expect(JSON.stringify([await hints(), await hover("password)}"), await hover("zone}")])).not.toMatch(
    /hunter2|aHVudGVy/,
  );
});

test("a value is bounded and stays text, and a mistake costs only its own", async () => {
  const { server, choose, labels, hover } = await openShop(SHOP.replace("metadata.uid", "metdata"));
  await choose("books");
  const zones = Array.from({ length: 30 }, (_, at) => `z${at}`);
  const image = JSON.stringify(`\n\`\`\`\n[a](command:b)${"🙂".repeat(3000)}`);
  await server.open("books.yaml", `${BOOKS.replace("nginx", image)}  zones: [${zones}]\n`);
  expect((await labels()).filter((label) => label.length > 40 || /[\n\p{Cs}]/u.test(label))).toEqual([]);
  expect((await labels()).at(-1)).toMatch(/^30× "z0" \| "z1".*…$/);
  expect((await hover("image}")).match(/^```.*/gm)).toEqual(["```json", "```"]);
  expect(await hover("zone}")).toContain('- `"z19"`\n\nAnd 10 more.');
});
