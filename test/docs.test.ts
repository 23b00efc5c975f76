import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { toJsonSchema } from "@valibot/to-json-schema";
import { describe, expect, test } from "vitest";
import { CaseFileShape } from "../server/src/features/test/format";
import { ConfigurationFile, SeveritySetting } from "../server/src/project/configuration-schema";
import { RULES } from "../server/src/rules/all";
import { ROOT } from "./support/files";
import { analyse, rgd, strict } from "./support/findings";

const read = (name) => readFileSync(join(ROOT, name), "utf8");
const pages = readdirSync(join(ROOT, "docs"), { recursive: true })
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name.replaceAll("\\", "/")}`);

/** What these report lies outside any one file's text, so their pages have no example to run. */
const WITHOUT_EXAMPLE =
  /^(live|compat|internal)\/|\/(unreadable|unsupported|not-installed|cluster-unknown|fault-in-helper|not-followed|not-rendered)$/;

async function findingsOf(page, heading, rule) {
  const [, language, block] = new RegExp(`## ${heading}\\n[^#]*?\`\`\`(\\w+)\\n(.*?)\`\`\``, "s").exec(page);
  const files = rule.optIn ? { "kro-analyzer.yaml": `rules: { ${rule.id}: ${rule.severity} }` } : {};
  const text = language === "ts" || /^apiVersion:/m.test(block) ? block : rgd(block);
  return (
    await analyse(rule.id === "structure/unused-field" ? strict(text) : text, { name: `example.${language}`, files })
  ).analysis.findings;
}

describe.each(RULES)("$id", (rule) => {
  const page = () => read(`docs/rules/${rule.id}.md`);

  test("has a page", () => expect(page()).toMatch(new RegExp(`^# ${rule.id}\n\n\\S`)));

  test.skipIf(WITHOUT_EXAMPLE.test(rule.id))("its examples are true", async () => {
    expect((await findingsOf(page(), "Wrong", rule)).map((finding) => finding.rule)).toContain(rule.id);
    const right = await findingsOf(page(), "Right", rule);
    expect(right.filter((finding) => finding.severity !== "info" || finding.rule === rule.id)).toEqual([]);
  });
});

test("rule ids are unique, and each rule page has a rule", () => {
  const paged = pages
    .filter((name) => name.startsWith("docs/rules/"))
    .map((name) => name.slice("docs/rules/".length, -3));
  expect(RULES.map(({ id }) => id).sort()).toEqual(paged.sort());
});

test("links between pages lead somewhere", () => {
  const broken = ["README.md", "CONTRIBUTING.md", ...pages].flatMap((name) =>
    [
      ...read(name)
        .replace(/```.*?```|`[^`\n]*`/gs, "")
        .matchAll(/\]\((?!https?:|#)([^)#]+)/g),
    ]
      .filter(([, target]) => !existsSync(join(ROOT, dirname(name), target)))
      .map(([, target]) => `${name}: ${target}`),
  );
  expect(broken).toEqual([]);
});

// `npm run generate` rewrites these.
test("the list of rules is current", async () => {
  const rows = RULES.toSorted((a, b) => a.id.localeCompare(b.id, "en")).map(
    ({ id, severity, summary, optIn }) => `| [${id}](rules/${id}.md) | ${optIn ? "off" : severity} | ${summary} |\n`,
  );
  const table = `| Rule | Severity | Finds |\n| --- | --- | --- |\n${rows.join("")}`;
  const [introduction] = read("docs/rules.md").split(/^\|/m);
  await expect(introduction + table).toMatchFileSnapshot(join(ROOT, "docs/rules.md"));
});

test.each([
  ["kro-analyzer", "kro-analyzer.yaml", ConfigurationFile, { severity: SeveritySetting }],
  ["kro-test", "*.kro-test.yaml", CaseFileShape, undefined],
])("the JSON schema %s is current", async (name, title, shape, definitions) => {
  const schema = { title, ...toJsonSchema(shape, { definitions, ignoreActions: ["check"] }) };
  await expect(`${JSON.stringify(schema, undefined, 2)}\n`).toMatchFileSnapshot(
    join(ROOT, `schemas/${name}.schema.json`),
  );
});
