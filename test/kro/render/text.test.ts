import { load } from "js-yaml";
import { expect, test } from "vitest";
import { starterInstance } from "../../../server/src/kro/generate/instance";
import { exactValue } from "../../../server/src/kro/render/data";
import { refusals } from "../../../server/src/kro/render/instance";
import { yamlText } from "../../../server/src/kro/render/yaml-text";
import { parseYaml } from "../../../server/src/yaml/parse";
import { seeded } from "../../support/random";
import { appRgd, typed } from "./support";

const readBack = (text) => exactValue(parseYaml(text).documents[0]);

const PIECES = [
  ...[
    "yes",
    "n",
    "null",
    "~",
    "0644",
    "0o7",
    "1e3",
    "1_0",
    "12:30",
    "2026-01-02",
    "<<",
    "=",
    "",
    "a",
    "é🙂",
    "__proto__",
  ],
  ...[" ", "\n", "\r", "\t", "#", ": ", "- ", "---", "...", "'", '"', "\\", "{", "[", "&", "*", "!", "|", "%", "${a}"],
  ...["\u0000", "\u001b", "\u0085", "\u009b", "\u00a0", "\u2028", "\ufeff"],
];

test("any value is written so that kubectl and another reader get it back", () => {
  const { pick } = seeded(8);
  const text = () => Array.from({ length: pick([1, 1, 2, 3, 5]) }, () => pick(PIECES)).join("");
  for (let round = 0; round < 2000; round++) {
    const value = {
      [text()]: text(),
      list: [text(), { inner: text() }, pick([1, -2.5, 1e21, 1e-7, true, null, [], {}])],
    };
    expect(readBack(yamlText(value)), yamlText(value)).toEqual(value);
    expect(load(yamlText(value)), yamlText(value)).toEqual(value);
  }
});

test.each([
  ["9007199254740993", 9007199254740993n],
  ["-9_223_372_036_854_775_808", -9223372036854775808n],
  ["0x7fffffffffffffff", 9223372036854775807n],
  ["0400000000000000001", 9007199254740993n],
  ["99999999999999999999", 1e20],
  ["1e18", 1e18],
])("%s is read exactly", (text, value) => expect(readBack(text)).toBe(value));

test("a starter instance is valid, and shows the defaults", async () => {
  const spec = {
    image: "string | required=true minLength=8",
    size: 'string | enum="small,large"',
    replicas: "integer | minimum=3",
    ports: "[]Port | minItems=2",
    tags: "map[string]string",
    free: "object",
    db: { port: "integer | default=5432", tls: "boolean" },
  };
  const rgd = await typed(appRgd({ spec, types: { Port: { name: "string | maxLength=2" } } }));
  const instance = readBack(starterInstance(rgd, rgd.source.gvk).yaml);
  expect(refusals(rgd, instance)).toEqual([]);
  expect(Object.keys(instance.spec)).toEqual(Object.keys(spec));
  expect(instance.spec.db).toEqual({ port: 5432, tls: false });
});
