import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, ROOT } from "../support/files";
import { shell } from "./support";

const GIT = 'git() { command git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false "$@"; }';

/** A line of three dots stands for any lines. */
const patternOf = (shown) =>
  new RegExp(`^${shown.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replace(/^(\\\.){3}\n/gm, "(.*\n)*")}$`);

const side = (diff, sign) =>
  diff
    .split("\n")
    .filter((line) => line.startsWith(sign))
    .map((line) => line.slice(1))
    .join("\n");

test.skipIf(process.platform === "win32")("the tutorial's commands print what it shows", { timeout: 60_000 }, () => {
  const root = folder({});
  const page = readFileSync(join(ROOT, "docs/tutorial.md"), "utf8");
  let commands = 0;
  for (const [, name, language, block] of page.matchAll(/(?:`([\w.-]+)`:\n\n)?^```(\w+)\n(.*?)^```$/gms)) {
    const path = name && join(root, name);
    if (language === "yaml") writeFileSync(path, block);
    else if (language === "diff") {
      const text = readFileSync(path, "utf8");
      expect(text).toContain(side(block, "-"));
      writeFileSync(path, text.split(side(block, "-")).join(side(block, "+")));
    } else {
      for (const [, command, shown] of block.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
        const { stdout, stderr } = shell(root, `${GIT}; ${command}`);
        expect(stdout + stderr, command).toMatch(patternOf(shown));
        commands++;
      }
    }
  }
  expect(commands).toBe(page.match(/^\$ /gm).length);
});
