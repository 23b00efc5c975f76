import { expect, test } from "vitest";
import { readCrds } from "../../server/src/project/crd-file";
import { applyEdits } from "../../server/src/text/edit";
import { parseYaml } from "../../server/src/yaml/parse";
import { refusedByKubectl } from "../../server/src/yaml/strictness";
import { nodeAt, toPlain } from "../../server/src/yaml/tree";
import { readValues } from "../../server/src/yaml/values";

// The verdicts are those of kubectl 1.34.
const BOM = "\uFEFF";
const three = [{ a: "}{" }, { a: ['"', { b: 1 }] }, { a: "x" }];
const two = [{ a: 1 }, { a: "x" }];

test.each([
  ...["", " ", "\n", "\r\n\t"].flatMap((gap) =>
    [0, 2, "\t"].map((indent) => [three.map((each) => JSON.stringify(each, null, indent)).join(gap), three]),
  ),
  ['{"a":1}\n---\na: "x"', two],
  ['{"a":1}\na: "x"', two],
  [`{"a":1}\n${BOM}{"a":"x"}`, two],
  [`a: 1\n---\n${BOM}a: "x"`, two],
  [`${BOM}a: 1\r\n--- # c\r\n${BOM}# c\r\na: "x"`, two],
  ['{"a":"\\/\\ud83d\\ude00"}{"a":"x"}', [{ a: "/😀" }, { a: "x" }]],
  [`b: ['\\/', \\/, "\\\\/", "${BOM}"]\na: "x"`, [{ b: ["\\/", "\\/", "\\/", BOM], a: "x" }]],
  [`b: ["\\'\\\\'\\'", '\\']\na: "x"`, [{ b: ["'\\''", "\\"], a: "x" }]],
])("%j is accepted", (text, values) => {
  const file = parseYaml(text);
  expect([...file.problems, ...refusedByKubectl(file)]).toEqual([]);
  expect([file.documents.map(toPlain), readValues(text).documents]).toEqual([values, values]);
  const { start, end } = nodeAt(file.documents.at(-1), "a");
  expect(text.slice(start, end)).toBe('"x"');
});

test.each([
  ['a: "b«\\/»c"', "/"],
  ['"«\\/»": 1', "/"],
  ['a: "\\\'\\\\«\\/»"', "/"],
  ['---\n{"a":"«\\/»"}', "/"],
  ['{"a":"\\/"}\n---\n{"a":"«\\/»"}', "/"],
  ['a: "«\\ud83d\\ude00»"', "\\U0001F600"],
  ['a: "«\\ud800»"'],
  ['a: "«\\U0000DC00»"'],
  [`a: 1\n«${BOM}»---\na: 2`, ""],
  [`---\n«${BOM}»a: 1`, ""],
  [`a: 1\n---\n# c\n«${BOM}»a: 2`, ""],
  ['{"a":1}{"a":2}\n«---»\na: 3'],
  ['{"a":1}«{"a":2,}»{"a":3}'],
])("%j is refused", (marked, right) => {
  const file = parseYaml(marked.replace(/[«»]/g, ""));
  const found = [...file.problems, ...refusedByKubectl(file)];
  expect(found.map(({ range }) => range)).toEqual([{ start: marked.indexOf("«"), end: marked.indexOf("»") - 1 }]);
  const fixed = (found[0].fixes ?? []).map(({ edits }) => applyEdits(file.text, edits));
  expect(fixed).toEqual(right === undefined ? [] : [marked.replace(/«.*»/, right)]);
});

test("a CRD is found in a stream of JSON, and after a byte-order mark", () => {
  const crd = (kind) =>
    JSON.stringify({
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      spec: {
        group: "a.io",
        names: { kind, plural: "x" },
        scope: "Namespaced",
        versions: [{ name: "v1", served: true }],
      },
    });
  for (const gap of ["", "\n", `\n---\n${BOM}`]) {
    expect(readCrds(crd("One") + gap + crd("Two"), "a", "Two").definitions).toMatchObject([{ gvk: { kind: "Two" } }]);
  }
});
