import { expect, test } from "vitest";
import { analyze, analyzeWhileTyping } from "../../server/src/api";
import { configMap, graph, SPEC } from "../rules/support";
import { analyse } from "../support/findings";
import { seeded } from "../support/random";

const TEXT = graph(configMap("first: ${web.kind}\nsecond: ${schema.spec.title}\nthird: ${web.metadata.name}"), {
  spec: `${SPEC}  title: string\n  other: string\n`,
});

async function typing(text = TEXT) {
  const { workspace, path, analysis } = await analyse(text);
  let latest = analysis;
  return {
    type(next) {
      workspace.setText(path, next);
      latest = analyzeWhileTyping(workspace, latest).result;
      return latest;
    },
    pause: () => analyze(workspace, path).result,
  };
}

const marked = ({ findings, text }) => findings.map(({ rule, range }) => [rule, text.slice(range.start, range.end)]);

test("an error shows at once, and a warning moves with its token", async () => {
  const { type } = await typing();
  const analysis = type(TEXT.replace("${web.kind}", "${website.kind}"));
  expect(marked(analysis)).toEqual([
    ["reference/unknown-resource", "website"],
    ["runtime/optional-field", "title"],
  ]);
  const [, { fixes, related }] = analysis.findings;
  expect(fixes).toEqual([]);
  expect(analysis.text.slice(related[0].range.start, related[0].range.end)).toBe("title");
});

test("a new warning follows at the pause, although its resource had no error meanwhile", async () => {
  const clean = TEXT.replace("${schema.spec.title}", "${schema.spec.name}");
  const { type, pause } = await typing(clean);
  expect(marked(type(clean.replace("${web.kind}", "${schema.spec.other}")))).toEqual([]);
  expect(marked(pause())).toEqual([["runtime/optional-field", "other"]]);
});

test("mending a warning's token clears it at once", async () => {
  const { type } = await typing();
  expect(marked(type(TEXT.replace("spec.title}", "spec.name}")))).toEqual([]);
});

test("after any keystroke, the errors are those of a complete check", async () => {
  const { below, pick } = seeded(7);
  const { type, pause } = await typing();
  const errors = ({ findings }) => findings.filter(({ severity }) => severity === "error");
  const body = TEXT.indexOf("  schema:");
  let found = 0;
  for (let n = 0; n < 150; n++) {
    const at = body + below(TEXT.length - body);
    const quick = errors(type(TEXT.slice(0, at) + pick(["x", "1", ".", " ", ""]) + TEXT.slice(at + below(2))));
    expect(quick).toEqual(errors(pause()));
    found += quick.length;
    type(TEXT);
  }
  expect(found).toBeGreaterThan(30);
});
