import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/files";

/** A folder imports only from those after it. */
const FOLDERS = [
  ".",
  "emit",
  "interpreter",
  "lowering/output",
  "lowering/library",
  "lowering/placeholders",
  "lowering/control-flow",
  "lowering",
  "fixes",
  "values",
].map((folder) => join(folder));

const source = join(ROOT, "server/src/typekro");
const imports = readdirSync(source, { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .flatMap((name) =>
    [...readFileSync(join(source, name), "utf8").matchAll(/ from "(\.[^"]+)";$/gm)].map(([, target]) => ({
      name,
      target: relative(source, join(source, dirname(name), target)),
    })),
  )
  .filter(({ target }) => !target.startsWith(".."));

test("each folder of typekro imports only from those below it", () => {
  expect(new Set(imports.map(({ name }) => dirname(name)))).toEqual(new Set(FOLDERS));
  const rank = (file) => FOLDERS.indexOf(dirname(file));
  expect(imports.filter(({ name, target }) => rank(target) < rank(name))).toEqual([]);
});
