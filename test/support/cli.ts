import { execFile } from "node:child_process";
import { join } from "node:path";
import { isolated, ROOT } from "./files";

export const CLI = join(ROOT, "dist/cli.js");

/** Runs the built CLI. */
export function cli(
  cwd,
  args,
  { input = "", env = {} } = {},
): Promise<{ status: number; stdout: string; stderr: string }> {
  return new Promise((resolve) => {
    const options = { cwd, env: isolated(env), maxBuffer: 2 ** 28 };
    const child = execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) =>
      resolve({ status: error ? Number(error.code) : 0, stdout, stderr }),
    );
    child.stdin.on("error", () => {}).end(input);
  });
}

export async function checkJson(cwd, args = [], options = {}) {
  const { stdout, ...rest } = await cli(cwd, ["check", "--format", "json", ...args], options);
  if (!stdout) throw new Error(rest.stderr);
  return { ...JSON.parse(stdout), ...rest };
}
