import { expect, test } from "vitest";
import { LOCK_CRD, UPDATES } from "../kube/updates";
import { apiServer } from "./support";

test("the API server refuses just the updates that the table of immutable fields does", async () => {
  const server = await apiServer();
  const apply = (objects, ...flags) =>
    server.kubectl(
      ["apply", "--server-side", "--validate=false", "--namespace=updates", ...flags, "-f", "-"],
      objects.map((object) => `---\n${JSON.stringify(object)}\n`).join(""),
    );
  await server.apply(
    LOCK_CRD,
    { apiVersion: "v1", kind: "Namespace", metadata: { name: "updates" } },
    { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "default", namespace: "updates" } },
  );
  await server.kubectl(["wait", "--for=condition=Established", "crd/locks.example.com"]);
  await apply([...new Set(UPDATES.map(({ before }) => before))]);

  const updates = (refused) => UPDATES.filter(({ isRefused }) => isRefused === refused).map(({ after }) => after);
  await apply(updates(false), "--dry-run=server");
  // kubectl goes on after a refusal, and prints each object that was taken.
  const { stdout, stderr } = await apply(updates(true), "--dry-run=server").catch((error) => error);
  expect(stdout).toBe("");
  expect(stderr.match(/"update-\d+" is (invalid|forbidden)/g)).toHaveLength(updates(true).length);
});
