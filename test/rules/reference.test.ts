import { describe, expect, test } from "vitest";
import { expectClean, expectFindings } from "../support/findings";
import { configMap, graph, holding, PER_ZONE, resource } from "./support";

describe("an unknown name", () => {
  test.each([
    ["plain", "${«wbe».spec.clusterIP}"],
    ["single quotes", "'it''s ${«wbe».spec.clusterIP}'"],
    ["double quotes", '"\\t\\u00e9 ${\\"x\\" + «wbe».spec.clusterIP}"'],
    ["a literal block", "|\n  größe 😀\n    host = ${«wbe».spec.clusterIP}"],
    ["a folded block", '>-\n  ${"a" +\n\n    «wbe».spec.clusterIP}'],
  ])("is marked alone in %s", async (_, value) => {
    for (const lineBreak of ["\n", "\r\n"]) {
      await expectFindings(holding(value).replaceAll("\n", lineBreak), [
        { rule: "reference/unknown-resource", becomes: "web.spec" },
      ]);
    }
  });

  test.each([
    ["${«spec».name}", "${schema.spec.name}"],
    ["${«name»}", "${schema.spec.name}"],
    ['${schema.spec.zones.map(zone, «zoen»).join("")}', "map(zone, zone)"],
  ])("%s becomes %s", (value, becomes) =>
    expectFindings(holding(value), [{ rule: "reference/unknown-resource", becomes }]),
  );

  test("a macro's variable ends with the macro", () =>
    expectFindings(holding('${schema.spec.zones.map(z, z).join("") + «z»}'), ["reference/unknown-resource"]));

  test("every one is reported at once, and nothing follows from any", () =>
    expectFindings(holding("${«first».a.b + 1}-${«second»[0].c}"), [
      "reference/unknown-resource",
      "reference/unknown-resource",
    ]));

  test("a value that an alias repeats is reported once", () =>
    expectFindings(graph(configMap("a: &v ${«wbe».kind}\nb: *v")), ["reference/unknown-resource"]));

  test("a macro's variable may shadow an id", () =>
    expectClean(holding('${schema.spec.zones.map(web, web.trim()).join("")}')));
});

describe("a shell variable", () => {
  test.each([
    "${HOME}",
    "${PORT:-8080}",
    "${FILE%.txt}",
    "${#ARGS[@]}",
    "${A-b}",
    "${dir##*/}",
    "${A:-${B}}",
    '${A:-"b"}',
    "${item}",
  ])("%s is escaped", (variable) =>
    expectFindings(holding(`|\n  echo «${variable}»`), [
      { rule: "reference/shell-variable", becomes: `\${${JSON.stringify(variable)}}` },
    ]),
  );

  test("the whole script can be escaped, and its expressions are left alone", async () => {
    const [{ fixes }] = await expectFindings(holding("|\n  cp «${A}» ${schema.spec.name}\n  rm «${B}»"), [
      "reference/shell-variable",
      "reference/shell-variable",
    ]);
    expect(fixes.map(({ title, edits }) => [title, edits.length])).toEqual([
      ["Escape this variable", 1],
      ["Escape all 2 variables in this value", 2],
    ]);
  });

  test("in a script, a near miss of an id is still that", () =>
    expectFindings(holding("|\n  echo ${«wbe»}"), ["reference/unknown-resource"]));

  test("escapes and other forms are text", () => expectClean(holding('|\n  echo ${"${HOME}"} $USER $(date)')));
});

describe("scope", () => {
  test.each([
    [{ before: 'readyWhen: ["${«schema».spec.flag}"]' }, "its own resource, `it`"],
    [{ before: 'readyWhen: ["${has(«each».data)}"]' }, "its own resource"],
    [{ ...PER_ZONE, before: `${PER_ZONE.before}\nreadyWhen: ["\${has(«it».data)}"]` }, "`each`"],
    [{ ...PER_ZONE, before: `${PER_ZONE.before}\nincludeWhen: ['\${«zone» == "a"}']` }, "whole collection"],
    [{ name: "${zone}${b}", before: `${PER_ZONE.before}\n  - b: \${[«zone»]}` }, "independent"],
    [{ name: '${«runtime».condition(web, "A").type}' }, "status.conditions"],
  ])("%j", (options, message) =>
    expectFindings(graph(configMap("", options)), [{ rule: "reference/out-of-scope", message }]),
  );
});

describe("an unknown field", () => {
  test.each([
    ["${web.spec.«clusterIp»}", { becomes: "clusterIP" }],
    ['${schema.spec.?«nmae».orValue("")}', { becomes: ".?name" }],
    ["${string(has(schema.spec.«nothing»))}", { message: "Valid fields" }],
    ["${schema.«status».x}", { message: "has no `status`" }],
    ["${schema.spec.zones.«length»}", { message: "size" }],
    ["${schema.spec.«constructor»}", {}],
  ])("%s", (value, expected) => expectFindings(holding(value), [{ rule: "reference/unknown-field", ...expected }]));

  test("a free-form object and a map have any field", () =>
    expectClean(holding('${schema.spec.extra.a.b + schema.spec.tags.?c.orValue("")}')));

  test("nothing is said of a kind with no schema, even where dyn would be refused", () =>
    expectFindings(
      graph(
        resource("example.com/v1", "«Widget»", "spec: { any: 1 }", { id: "widget" }) +
          configMap("a: ${part.b}-${widget.status.c}", {
            before: 'includeWhen: ["${widget.status.ready}"]\nforEach: [{ part: "${widget.status.parts}" }]',
            name: "${part.name}",
          }),
      ),
      [{ rule: "capability/no-schema", severity: "info" }],
    ));
});

describe("a hoisted Namespace", () => {
  const inNamespace = (value, rendered) => graph(configMap("", { metadata: `namespace: ${value}` }), { rendered });

  test("is known by being read into a namespace", () =>
    expectFindings(inNamespace("${«tools».metadata.name}", true), [
      { rule: "hoisted/dangling-reference", message: "composition" },
    ]));

  test("or by its name", () =>
    expectFindings(holding("${«teamNamespace».metadata.uid}", { rendered: true }), ["hoisted/dangling-reference"]));

  test("exists only in what TypeKro rendered", () =>
    expectFindings(inNamespace("${«teamNs».metadata.name}", false), ["reference/unknown-resource"]));

  test.each(["database", "dns", "options"])("%s is an ordinary unknown name", (name) =>
    expectFindings(holding(`\${«${name}».metadata.name}`, { rendered: true }), [
      { rule: "reference/unknown-resource", message: "composition" },
    ]),
  );
});
