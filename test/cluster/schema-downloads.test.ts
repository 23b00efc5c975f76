import { existsSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { printableUrl, pulledPath, pullSchemas } from "../../server/src/cluster/schema-downloads";
import { testHost } from "../support/host";
import { imitation, reply, temporaryDirectory } from "./support";

const CRD =
  "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: { name: widgets.example.com }\n";
const LIST = JSON.stringify({ kind: "List", items: [{ kind: "CustomResourceDefinition" }] });
const GZIP = { "content-encoding": "gzip" };

test.each([
  ["among other documents", reply(200, `kind: Namespace\n---\n${CRD}`), `kind: Namespace\n---\n${CRD}`],
  ["in a JSON list", reply(200, LIST), LIST],
  ["compressed", reply(200, gzipSync(CRD), GZIP), CRD],
  ["behind a redirect", reply(302, "", { location: "/moved" }), CRD],
])("a CRD %s is pulled", async (_name, route, text) => {
  const url = `${(await imitation({ "/crds": route, "/moved": reply(200, CRD) })).url}/crds`;
  const cache = temporaryDirectory();
  expect(await pullSchemas(testHost({ cacheDirectory: cache }), [url])).toEqual([{ url }]);
  expect(readFileSync(pulledPath(url, cache), "utf8")).toBe(text);
});

test.each([
  [reply(200, "<html>kind: CustomResourceDefinition</html>"), "holds no CustomResourceDefinition"],
  [reply(200, `${CRD}spec: [`), "holds no CustomResourceDefinition"],
  [reply(404), "HTTP 404"],
  [reply(302, "", { location: "/crds" }), "redirects more than 5 times"],
  [reply(302, "", { location: "data:,text" }), "Only http and https"],
  [reply(200, gzipSync(CRD + " ".repeat(2 ** 21)), GZIP), "larger than 1 MB"],
  [() => {}, "did not answer within 0.2 s", 200],
])("a failed pull keeps the earlier download, and shows no credentials: %#", async (route, cause, deadline) => {
  const server = await imitation({ "/crds": reply(200, CRD) });
  const url = `${server.url.replace("//", "//me:SECRET@")}/crds?token=SECRET`;
  const cache = temporaryDirectory();
  await pullSchemas(testHost({ cacheDirectory: cache }), [url]);
  server.routes["/crds"] = route;
  const results = await pullSchemas(testHost({ cacheDirectory: cache }), [url], { maxBytes: 2 ** 20, deadline });
  expect(results).toEqual([{ url: `${server.url}/crds`, error: expect.stringContaining(cause) }]);
  expect(JSON.stringify([results, pulledPath(url, cache)])).not.toContain("SECRET");
  expect(readFileSync(pulledPath(url, cache), "utf8")).toBe(CRD);
});

test("one bad address does not stop the others", async () => {
  const good = `${(await imitation({ "/crds": reply(200, CRD) })).url}/crds`;
  const cache = temporaryDirectory();
  const results = await pullSchemas(testHost({ cacheDirectory: cache }), ["crds.yaml", good]);
  expect(results).toEqual([{ url: "crds.yaml", error: "Only http and https URLs can be pulled." }, { url: good }]);
  expect(existsSync(pulledPath("crds.yaml", cache))).toBe(false);
});

test.each([
  ["https://me:SE/CRET@a.invalid/crds?token=SECRET", "https://a.invalid/crds"],
  ["me:SECRET@a.invalid/crds", "a.invalid/crds"],
  ["https://a.invalid/widgets@v1/crds", "https://a.invalid/widgets@v1/crds"],
])("%s is printed as %s", (url, printed) => {
  expect(printableUrl(url)).toBe(printed);
});
