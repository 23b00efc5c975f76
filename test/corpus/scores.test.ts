import { execFile } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, SHARED } from "../support/files";

/** For the slow sets: the items whose names match, or with WHOLE_CORPUS all. */
const sample = (names) => (process.env.WHOLE_CORPUS ? [] : ["--only", names.source]);

/** Each line is a program in `../shared/tools` and its arguments. It tries the built CLI, and exits 1 below its bar. */
const RUNS = [
  ["faults"],
  ["released"],
  ["score", "rgd"],
  ["score", "reported"],
  ["score", "corpus", ...sample(/\/|^(apisix|caddy|cnpg)/)],
  ["score", "mutants", ...sample(/\.yaml:\d*[01] /)],
  ["score", "versions", ...sample(/^(accepted|cel|graph|schema|template|valid)-/)],
  ["score", "latest"],
  ["score", "graph-kind"],
  ["score", "catalog", "--min", "83"],
  ["score", "objects", "--min", "97", ...sample(/\.yaml:\d*[0-2] /)],
  ["score", "objects", "--false-alarms", ...sample(/\.yaml:\d*[3-5] /)],
  ["score", "crds", ...sample(/[e-h]\.yaml$/)],
  ["score", "typekro"],
  ["score", "typekro-more"],
  ["score", "graphs"],
  ["score", "accepted"],
  ["score", "plans"],
  ["score", "stuck"],
  ["score", "instances", ...sample(/row \d*[15]\)/)],
  ["score", "render", ...sample(/[e-n]\.yaml .*[02468]$/)],
  ["score", "expressions", ...sample(/^(check|value)\/[a-r]/)],
];

test.each(RUNS.map((run) => [run.slice(0, 2).join(" "), run]))("%s", async (_name, [tool, ...args]) => {
  const { error, stdout } = await new Promise((resolve) => {
    execFile(process.execPath, [join(SHARED, "tools", tool), ...args], { cwd: ROOT }, (error, stdout) =>
      resolve({ error, stdout }),
    );
  });
  console.log(stdout.trim().split("\n").at(-1));
  expect(error, stdout).toBeNull();
});
