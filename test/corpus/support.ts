import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ROOT } from "../support/files";

/** Other people's RGDs and the verdicts recorded from kro lie beside the project, not in it. */
export const SHARED = join(ROOT, "../shared");

const filesIn = (extension, ...folders) =>
  folders.flatMap((name) =>
    readdirSync(join(SHARED, name), { recursive: true })
      .filter((file) => file.endsWith(extension))
      .map((file) => join(SHARED, name, file)),
  );
export const CASES = [
  ...filesIn(".yaml", "cases/rgd", "cases/reported", "cases/typekro"),
  ...filesIn(".ts", "cases/typekro"),
];
const REAL = filesIn(".yaml", "corpus/rgd", "corpus/typekro-rendered");
/** The cases, and a sample of the real RGDs. */
export const FILES = [...CASES, ...REAL.filter((_, index) => process.env.WHOLE_CORPUS || index % 4 === 0)];

/** For the slow sets: the items whose names match, or with WHOLE_CORPUS all. */
export const sample = (names) => (process.env.WHOLE_CORPUS ? [] : ["--only", names.source]);

export async function expectScore(...args) {
  const { error, stdout } = await new Promise((resolve) => {
    execFile(process.execPath, [join(SHARED, "tools/score"), ...args], { cwd: ROOT }, (error, stdout) =>
      resolve({ error, stdout }),
    );
  });
  console.log(stdout.trim().split("\n").at(-1));
  expect(error, stdout).toBeNull();
}
