import { execFile, execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { imitation, kubeconfigOf, write } from "../cluster/support";
import { example, folder, isolated, ROOT } from "../support/files";

const QUICK_NPM = { npm_config_prefer_offline: "true", npm_config_audit: "false", npm_config_fund: "false" };

/** Most of what npm would unpack, and no part of a build. The fresh clone installs them, so the other tests need not. */
const TOOLS = ["@biomejs/biome", "@vscode/test-electron", "@vscode/vsce", "playwright-core", "vitest"];

const run = (command, args, cwd, env = {}) =>
  execFileSync(command, args, { cwd, env: isolated({ ...QUICK_NPM, ...env }), encoding: "utf8", stdio: "pipe" });

const failure = (stdout) => expect.objectContaining({ status: 1, stdout: expect.stringMatching(stdout) });

/** The files that git would commit, uncommitted changes included, as a repository of their own. */
function checkout({ without = [] } = {}) {
  const copy = folder();
  const names = run("git", ["ls-files", "--cached", "--others", "--exclude-standard", "-z"], ROOT).split("\0");
  for (const name of names.filter((each) => each && statSync(join(ROOT, each), { throwIfNoEntry: false })))
    cpSync(join(ROOT, name), join(copy, name));
  if (without.length > 0) run("npm", ["uninstall", "--package-lock-only", "--ignore-scripts", ...without], copy);
  run("git", ["init", "--quiet"], copy);
  run("git", ["add", "--all"], copy);
  run(
    "git",
    ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=test"],
    copy,
  );
  return copy;
}

async function expectWorking(bin, installed) {
  const project = folder();
  cpSync(join(ROOT, "examples"), join(project, "platform"), { recursive: true });
  expect(() => run(bin, ["check", "platform"], project)).toThrow(failure(/\.ts:\d+.*reference\/unknown-resource/s));
  expect(run(bin, ["explain", "graph/cycle"], project)).toMatch(/^# graph\/cycle/);
  expect(readFileSync(join(installed, "dist/THIRD-PARTY-NOTICES.txt"), "utf8")).toMatch(/^yaml 2/m);
  expect(readFileSync(join(installed, "action.yml"), "utf8")).toMatch(/^name: kro-analyzer/);
  // This needs the client library, which is a file of its own.
  const KUBECONFIG = write(join(project, "config"), kubeconfigOf({ a: await imitation() }));
  const { stdout } = await promisify(execFile)(bin, ["snapshot"], { cwd: project, env: isolated({ KUBECONFIG }) });
  expect(stdout).toContain('"Widget"');
}

test("a fresh clone starts with `npm start`, and its tarball works outside it", async () => {
  const clone = checkout();
  expect(run("npm", ["start"], clone)).toContain("hoisted/dangling-reference");
  const packed = folder();
  // `npm start` has just built it.
  run("npm", ["pack", "--ignore-scripts", "--pack-destination", packed], clone);
  const project = folder({ "package.json": "{}" });
  run("npm", ["install", join(packed, readdirSync(packed)[0])], project);
  await expectWorking(join(project, "node_modules/.bin/kro-analyzer"), join(project, "node_modules/kro-analyzer"));
});

test("the CLI works when installed globally from a git URL", async () => {
  const prefix = folder();
  run("npm", ["install", "--global", "--prefix", prefix, `git+${pathToFileURL(checkout({ without: TOOLS }))}`], prefix);
  await expectWorking(join(prefix, "bin/kro-analyzer"), join(prefix, "lib/node_modules/kro-analyzer"));
});

test("pre-commit installs the hook, which fails on mistakes and passes other files", () => {
  const repo = checkout({ without: TOOLS });
  const rev = run("git", ["rev-parse", "HEAD"], repo).trim();
  const others = { "tsconfig.json": "// A comment\n{}\n", "values.yaml": "replicas: 1\n", "main.ts": "export {};\n" };
  const project = folder({
    ".pre-commit-config.yaml": JSON.stringify({ repos: [{ repo, rev, hooks: [{ id: "kro-analyzer" }] }] }),
    "app.yml": example("web-app.yaml"),
    "team.mts": example("storefront.ts"),
    ...others,
  });
  run("git", ["init", "--quiet"], project);
  run("git", ["add", "--all"], project);
  const env = { PRE_COMMIT_HOME: folder() };
  const hook = (...args) => run("pre-commit", ["run", "--color=never", ...args], project, env);
  expect(hook).toThrow(failure(/^app\.yml:\d+:\d+ error .*^team\.mts:\d+:\d+ error /ms));
  expect(hook("--files", ...Object.keys(others))).toMatch(/^kro-analyzer\.+Passed$/m);
});

test("the VSIX is under 3.5 MB", () => expect(statSync(join(ROOT, "kro-analyzer.vsix")).size).toBeLessThan(3_500_000));
