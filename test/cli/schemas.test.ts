import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { graph, resource } from "../rules/support";
import { checkJson, cli } from "../support/cli";
import { example, folder } from "../support/files";

test("CRDs listed by URL are downloaded by `schemas pull`, and never by `check`", async () => {
  let requests = 0;
  const server = createServer((_, reply) => {
    requests++;
    reply.end(example("crds/postgres.yaml"));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const root = folder({
    "kro-analyzer.yaml": `crds: ["http://127.0.0.1:${server.address().port}/crds.yaml"]`,
    "a.yaml": graph(resource("db.example.com/v1", "Postgres", "spec: { instance: 1 }")),
  });
  const options = { env: { XDG_CACHE_HOME: folder() } };

  const before = await checkJson(root, [], options);
  expect([before.findings[0].rule, before.stderr, requests]).toEqual([
    "capability/no-schema",
    expect.stringContaining("schemas pull"),
    0,
  ]);
  expect((await cli(root, ["schemas", "pull"], options)).status).toBe(0);
  const after = await checkJson(root, [], options);
  expect([after.findings[0].rule, after.stderr, requests]).toEqual(["template/unknown-field", "", 1]);
});
