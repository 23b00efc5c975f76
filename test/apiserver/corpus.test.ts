import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkJson, cli } from "../support/cli";
import { folder, SHARED } from "../support/files";
import { apiServer } from "./support";

test.runIf(existsSync(SHARED))("a snapshot and its live cluster give the same findings on the corpus", async () => {
  const server = await apiServer();
  for (const group of ["s3.services.k8s.aws", "iam.services.k8s.aws", "source.toolkit.fluxcd.io", "cert-manager.io"]) {
    await server.kubectl(["apply", "--server-side", "-f", join(SHARED, "corpus/crds", group)]);
  }
  await server.kubectl(["wait", "--for=condition=Established", "crd", "--all"]);
  const options = { env: { KUBECONFIG: server.kubeconfig } };
  const corpus = join(SHARED, "corpus/rgd");
  const live = await checkJson(corpus, ["--cluster"], options);
  const snapshot = join(folder(), "snapshot.json");
  expect((await cli(corpus, ["snapshot", "--out", snapshot], options)).status).toBe(0);
  const recorded = await checkJson(corpus, ["--snapshot", snapshot]);
  expect(live.findings.filter(({ rule }) => rule === "capability/unserved-kind").length).toBeGreaterThan(50);
  expect([recorded.findings, recorded.summary]).toEqual([live.findings, live.summary]);
});
