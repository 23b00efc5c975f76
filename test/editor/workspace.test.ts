import { test } from "vitest";
import { example } from "../support/files";
import { runSuite } from "./support";

test("an instance starts the server, and problems in closed files follow edits and the disk", async () => {
  const files = Object.fromEntries(
    ["orders-db.yaml", "database.yaml", "crds/postgres.yaml"].map((name) => [name, example(name)]),
  );
  files["teams/billing.yaml"] = files["orders-db.yaml"]
    .replace("name: orders", "name: billing")
    .replace("size: large", "sise: large");
  await runSuite("workspace", { files, newWindow: true });
});
