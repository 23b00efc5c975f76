import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/files";

const FOLDER = join(ROOT, "server/src/rules");

const camelCase = (text) => text.replace(/[-/](.)/g, (_, letter) => letter.toUpperCase());

// `npm run generate` rewrites the list. This file does not import it, so that a stale one can be replaced.
test("the list of rules has every file of every family", async () => {
  const ids = readdirSync(FOLDER, { recursive: true })
    .flatMap((path) => /^(?!engine\/|shared\/)([^/]+\/[^/]+)\.ts$/.exec(path.replaceAll("\\", "/"))?.[1] ?? [])
    .sort();
  const lines = [
    "// Written by `npm run generate`, from the files in each family's folder.",
    "",
    ...ids.map((id) => `import { ${camelCase(id.split("/")[1])} as ${camelCase(id)} } from "./${id}";`),
    'import type { Rule } from "./rule";',
    "",
    "export const RULES: readonly Rule[] = [",
    ...ids.map((id) => `  ${camelCase(id)},`),
    "];\n",
  ];
  await expect(lines.join("\n")).toMatchFileSnapshot(join(FOLDER, "all.ts"));
});
