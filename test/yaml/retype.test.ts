import { expect, test } from "vitest";
import { parseYaml } from "../../server/src/yaml/parse";
import { retyped } from "../../server/src/yaml/retype";
import { seeded } from "../support/random";

const TEXT = `# a comment
kind: Shop
a: 1
ab:
n1: x:y z#w -v
list:
  - id: web # why
    empty:
    when: \${schema.spec.a && !b}
  - [a, b: c, {d: e, f}, -1]
  -
  - - tru
text: |
  some words
folded: one
  two
quoted: "a\\nb"
---
? key
: 0x1
last: é9`;

const described = (node) =>
  JSON.stringify(node, (key, value) => {
    if (key === "parent") return value && [value.kind, value.start, value.end];
    return key === "source" ? value.length : value instanceof Map ? [...value] : value;
  });

test.each([
  ["LF", TEXT],
  ["CRLF", `${TEXT}\n`.replaceAll("\n", "\r\n")],
  ["a tag", `${TEXT}\ntagged: !!str a1`],
  ["an alias", `${TEXT}\nb: &x y\nc: *x`],
])("an edit of a file with %s gives the tree of a first parse", (_, text) => {
  const random = seeded(1);
  const earlier = parseYaml(text);
  for (let round = 0; round < 1500; round++) {
    const at = random.below(text.length + 1);
    const typed = random.pick(["", "", "a", "b", "e", "1", "on", "null", " ", ":"]);
    const edited = text.slice(0, at) + typed + text.slice(at + random.below(3));
    expect(described(parseYaml(edited, earlier)), edited).toBe(described(parseYaml(edited)));
  }
});

test("a changed word needs no parse, and a new sign does", () => {
  const { documents, regular } = parseYaml(TEXT);
  expect(regular).toBe(true);
  expect(retyped(documents, TEXT, TEXT.replace("web", "webs"))).toBeDefined();
  expect(retyped(documents, TEXT, TEXT.replace("web", "web: s"))).toBeUndefined();
});
