import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readSnapshot, takeSnapshot } from "../../server/src/cluster/snapshot";
import { imitation, open, reply, serving, WIDGET } from "./support";

// Users keep such files, so this one must never be edited to suit a later format.
const stored = readFileSync(new URL("fixtures/snapshot-v1.json", import.meta.url), "utf8");
const changed = (fields) => JSON.stringify({ ...JSON.parse(stored), ...fields });

test.each([
  ["as written", stored],
  ["with a BOM and CRLF", `\uFEFF${stored.replaceAll("\n", "\r\n")}`],
])("a version 1 snapshot opens %s", (_name, text) => {
  const view = readSnapshot(text);
  expect(view).toMatchObject({ name: "staging", kro: { version: "0.9.3", gates: ["CELOmitFunction"] } });
  expect(view.ask("example.com", "Widget", ["v2", "v1"])).toEqual({ state: "served", version: "v1" });
  expect(view.ask("example.com", "Gadget", ["v1"])).toEqual({ state: "unserved" });
  expect(view.ask("metrics.k8s.io", "PodMetrics", ["v1beta1"]).state).toBe("unknown");
  expect(view.schema(WIDGET).properties.metadata.properties.name).toEqual({ type: "string" });
});

test.each([
  [stored.slice(0, 200), "not valid JSON"],
  ['{"version": 1, "findings": []}', "not a snapshot"],
  [changed({ version: 2, kinds: "different" }), "format version 2"],
  [changed({ kinds: [{}] }), "damaged at `kinds.0.group`"],
  [changed({ schemas: { v1: { A: { properties: { a: null } } } } }), "damaged at `schemas.v1`"],
])("a wrong file is refused with its cause: %#", (text, cause) => {
  expect(() => readSnapshot(text)).toThrow(cause);
});

test("no snapshot is taken of a cluster that cannot be asked, or that gives no schema", async () => {
  await expect(takeSnapshot(open(undefined).connection)).rejects.toThrow("no kubeconfig");
  const refusing = async (path) =>
    open({ a: await imitation({ ...serving("Widget"), [path]: reply(403) }) }).connection;
  await expect(takeSnapshot(await refusing("/apis"))).rejects.toThrow('Cannot ask the context "a". This user may not');
  await expect(takeSnapshot(await refusing("/openapi/v3"))).rejects.toThrow('Cannot read the schemas of "a"');
});

test("a group version that has no schema is reported", async () => {
  const { text, unanswered } = await takeSnapshot(open({ a: await imitation() }).connection);
  expect(unanswered).toEqual(["v1"]);
  expect(readSnapshot(text).ask("", "ConfigMap", ["v1"]).state).toBe("served");
});
