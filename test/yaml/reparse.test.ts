import { expect, test } from "vitest";
import { parseYaml } from "../../server/src/yaml/parse";
import { reparse } from "../../server/src/yaml/reparse";
import { example } from "../support/files";
import { mutate } from "../support/mutations";
import { seeded } from "../support/random";

const AWKWARD = `first: 1
items:
  - id: a
    text: |+
      kept

    folded: >
      two
      lines
      # not a comment
  # between
  - id: b
    empty:
    list: [one, { two: 2 }]
    last: plain
      # deep

  -   id: c
      quoted: "over
        two lines"
      inner:
      - name: x
        value: \${a.b} # note
      - name: y
        value:
last: true
---
- name: other
  document: yes
`;

function dump(node, parent, text) {
  const { kind, start, end, value, style, flow, damaged } = node;
  const children =
    node.items?.map((item) => dump(item, node, text)) ??
    [...(node.entries ?? [])].map(([name, { key, value, written }]) => [
      name,
      [written.start, written.end],
      [key, value].map((each) => dump(each, node, text)),
    ]);
  return [kind, start, end, value, style, flow, damaged, node.parent === parent, node.source === text, children];
}

const described = ({ text, documents, problems, traps, repeatedKeys, booleanKeys, shared, damage }) =>
  JSON.stringify([
    documents.map((document) => dump(document, undefined, text)),
    [problems.map(({ range: { start, end }, message }) => [start, end, message]), damage],
    [traps, repeatedKeys, booleanKeys, shared].map(({ length }) => length),
  ]);

test("an edit within a map parses that map alone", () => {
  const parsed = [];
  const after = reparse(parseYaml(AWKWARD), AWKWARD.replace("one,", "three,"), (text) => {
    parsed.push(text);
    return parseYaml(text);
  });
  expect(parsed).toEqual([expect.stringMatching(/^ {2}- id: b\n.*# deep\n\n$/s)]);
  expect(after.documents).toHaveLength(2);
});

test("so does a key that has no colon yet", () => {
  const edited = AWKWARD.replace("    empty:\n", "    empty:\n    ha\n");
  expect(described(reparse(parseYaml(AWKWARD), edited, parseYaml))).toBe(described(parseYaml(edited)));
});

test.each([
  ["awkward YAML", AWKWARD],
  ["CRLF", AWKWARD.replaceAll("\n", "\r\n")],
  ["anchors", AWKWARD.replace("list: ", "list: &list ").replace("last: true", "last: *list")],
  ["an RGD", example("database.yaml")],
])("after any edit of %s, the tree is the one that a whole parse gives", (name, text) => {
  const random = seeded(name.length);
  const earlier = parseYaml(text);
  for (let round = 0; round < Number(process.env.FUZZ_ROUNDS ?? 1000); round++) {
    const edited = mutate(text, random);
    const quick = reparse(earlier, edited.replace(/\r(?!\n)/g, "\n"), parseYaml);
    if (quick || round < 20) expect(described(parseYaml(edited, earlier)), edited).toBe(described(parseYaml(edited)));
  }
});
