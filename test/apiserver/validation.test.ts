import { readFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { bundledKubernetes } from "../../server/src/kube/schema/bundled";
import { GADGET_CRD, mutationsOf, refusalsFor, SAMPLES, withEmptyFields } from "../kube/samples";
import { seeded } from "../support/random";
import { apiServer } from "./support";

const NAMESPACE = "validation";

function urlOf({ apiVersion, kind, metadata }) {
  const namespaced = bundledKubernetes().kinds.find((each) => each.kind === kind)?.namespaced ?? true;
  const plural = `${kind.toLowerCase().replace(/y$/, "ie").replace(/ss$/, "sse")}s`;
  const scope = namespaced ? `/namespaces/${NAMESPACE}` : "";
  return `/${apiVersion === "v1" ? "api" : "apis"}/${apiVersion}${scope}/${plural}/${encodeURIComponent(metadata?.name || "none")}`;
}

test("we refuse no object that the API server takes, and nearly all that it refuses", async () => {
  const server = await apiServer();
  await server.apply(
    GADGET_CRD,
    { apiVersion: "v1", kind: "Namespace", metadata: { name: NAMESPACE } },
    { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "default", namespace: NAMESPACE } },
  );
  await server.kubectl(["wait", "--for=condition=Established", "crd/gadgets.example.com"]);
  const { cert, key } = server.clientCertificate;
  const ca = Buffer.from(server.cluster["certificate-authority-data"], "base64");
  const agent = new Agent({ keepAlive: true, maxSockets: 4, ca, cert: readFileSync(cert), key: readFileSync(key) });
  const objection = (object) =>
    new Promise((resolve, reject) => {
      const url = `${server.cluster.server}${urlOf(object)}?dryRun=All&fieldManager=test`;
      request(
        url,
        { agent, method: "PATCH", headers: { "content-type": "application/apply-patch+yaml" } },
        async (response) => {
          const body = await text(response);
          resolve(response.statusCode === 201 ? undefined : body);
        },
      )
        .on("error", reject)
        .end(JSON.stringify(object));
    });

  for (const sample of SAMPLES) expect([await objection(sample), refusalsFor(sample)]).toEqual([undefined, []]);
  const random = seeded(1);
  const mutants = SAMPLES.flatMap((sample) => [...mutationsOf(sample), ...withEmptyFields(sample)]).filter(
    () => process.env.WHOLE_CORPUS || random.below(4) === 0,
  );
  const verdicts = await Promise.all(
    mutants.map(async ({ edit, value }) => ({
      edit: `${value.kind}${edit}`,
      theirs: await objection(value),
      ours: refusalsFor(value)[0],
    })),
  );
  agent.destroy();
  const refused = verdicts.filter(({ theirs }) => theirs);
  const missed = refused.filter(({ ours }) => !ours);
  console.log(`${verdicts.length} objects, ${refused.length} refused, ${missed.length} missed`);
  expect(verdicts.filter(({ theirs, ours }) => ours && !theirs)).toEqual([]);
  expect(missed.length / refused.length, missed.map(({ edit }) => edit).join("\n")).toBeLessThan(0.03);
}, 120_000);
