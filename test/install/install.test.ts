import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { folder, isolated, ROOT } from "../support/files";

const run = (command, args, cwd) =>
  execFileSync(command, args, { cwd, env: isolated(), encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });

/** The files that git would commit, uncommitted changes included, as a repository of their own. */
function checkout() {
  const copy = folder();
  const names = run("git", ["ls-files", "--cached", "--others", "--exclude-standard", "-z"], ROOT).split("\0");
  for (const name of names.filter((each) => each && statSync(join(ROOT, each), { throwIfNoEntry: false })))
    cpSync(join(ROOT, name), join(copy, name));
  run("git", ["init", "--quiet"], copy);
  run("git", ["add", "--all"], copy);
  run(
    "git",
    ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=test"],
    copy,
  );
  return copy;
}

function expectWorking(source) {
  const project = folder({ "package.json": "{}" });
  cpSync(join(ROOT, "examples"), join(project, "platform"), { recursive: true });
  run("npm", ["install", "--no-audit", "--no-fund", source], project);
  const bin = join(project, "node_modules/.bin/kro-analyzer");
  const check = () => run(bin, ["check", "platform"], project);
  expect(check).toThrow(
    expect.objectContaining({ status: 1, stdout: expect.stringMatching(/\.ts:\d+.*reference\/unknown-resource/s) }),
  );
  expect(run(bin, ["explain", "graph/cycle"], project)).toMatch(/^# graph\/cycle/);
  expect(readFileSync(join(project, "node_modules/kro-analyzer/dist/THIRD-PARTY-NOTICES.txt"), "utf8")).toMatch(
    /^yaml 2/m,
  );
}

test("a fresh clone starts with `npm start`, and its tarball works outside it", () => {
  const clone = checkout();
  expect(run("npm", ["start"], clone)).toContain("hoisted/dangling-reference");
  const packed = folder();
  run("npm", ["pack", "--pack-destination", packed], clone);
  expectWorking(join(packed, readdirSync(packed)[0]));
});

test("the CLI works when installed from a git URL", () => expectWorking(`git+${pathToFileURL(checkout())}`));

test("the VSIX is under 3 MB", () => expect(statSync(join(ROOT, "kro-analyzer.vsix")).size).toBeLessThan(3_000_000));
