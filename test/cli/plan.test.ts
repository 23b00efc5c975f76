import { expect, test } from "vitest";
import { openWorkspace, planAgainst, planAsJson, planAsText } from "../../server/src/api";
import { configMap, resource } from "../rules/support";
import { cli } from "../support/cli";
import { dedent, rgd } from "../support/findings";
import { repository } from "../support/git";
import { testHost } from "../support/host";

const indent = (text, by) => dedent(text).replace(/^(?=.)/gm, " ".repeat(by));
const app = (resources, spec = "size: string | default=small", kind = "App") =>
  rgd(`schema:\n  spec:\n${indent(spec, 4)}resources:\n${indent(resources, 2)}`)
    .replace("kind: App", `kind: ${kind}`)
    .replace("name: app", `name: ${kind.toLowerCase()}`);
const instance = (spec = "{}", name = "one") =>
  `apiVersion: kro.run/v1alpha1\nkind: App\nmetadata: { name: ${name}, namespace: shop }\nspec: ${spec}\n`;
const named = (id, suffix = id, more = {}) => ({ id, name: `\${schema.metadata.name}-${suffix}`, ...more });
const map = (id, value = "${schema.spec.size}", ...rest) => configMap(`key: ${value}`, named(id, ...rest));
const claim = (suffix, mode = "ReadWriteOnce") =>
  resource(
    "v1",
    "PersistentVolumeClaim",
    `spec: { accessModes: [${mode}], resources: { requests: { storage: 1Gi } } }`,
    named("data", suffix),
  );

async function planned(before, after) {
  const root = repository({ "one.yaml": instance(), ...before }, after);
  const plan = await planAgainst(await openWorkspace(testHost(), {}, [root]), [root], "HEAD");
  const json = JSON.parse(planAsJson(plan));
  const listed = (key) => json.instances.flatMap((each) => each[key].map(({ action, name }) => `${action} ${name}`));
  return { ...json, root, text: planAsText(plan, root), changes: listed("changes"), heldBack: listed("heldBack") };
}

const edited = (before, after, others = {}) => planned({ "app.yaml": before, ...others }, { "app.yaml": after });
const uid = (id) => `\${${id}.metadata.uid}`;

test.each([
  ["a renamed object", app(claim("data")), app(claim("disk")), ["create one-disk", "delete one-data"]],
  ["a renamed id", app(map("a") + map("b", uid("a"))), app(map("c", undefined, "a") + map("b", uid("c"))), []],
  ["a changed default", app(map("a")), app(map("a"), "size: string | default=large"), []],
  [
    "a new default",
    app(map("a")),
    app(map("a", "${schema.spec.zone}"), "size: string | default=small\nzone: string | default=a"),
    ["update one-a"],
  ],
  ["an immutable field", app(claim("data")), app(claim("data", "ReadWriteMany")), ["refused one-data"]],
  [
    "a value from an object that is replaced",
    app(map("a") + map("b", uid("a"))),
    app(map("a", undefined, "x") + map("b", uid("a"))),
    ["create one-x", "unknown one-b", "delete one-a"],
  ],
  [
    "a condition that the cluster decides",
    app(map("a") + map("b")),
    app(map("a") + map("b", undefined, "b", { before: `includeWhen: ['\${a.metadata.uid != ""}']` })),
    ["unknown one-b"],
  ],
])("%s", async (_, before, after, changes) => expect((await edited(before, after)).changes).toEqual(changes));

test("an edited instance keeps the defaults that it was stored with", async () => {
  const spec = (size) => `size: string | default=${size}\nzone: string | default=a`;
  const resources = map("a") + map("b", "${schema.spec.zone}");
  const after = { "app.yaml": app(resources, spec("large")), "one.yaml": instance("{ zone: b }") };
  expect((await planned({ "app.yaml": app(resources, spec("small")) }, after)).changes).toEqual(["update one-b"]);
});

test("instances that are added, removed, moved or refused", async () => {
  const before = { "app.yaml": app(map("a")), "two.yaml": instance("{}", "two"), "four.yaml": instance("{}", "four") };
  const after = {
    "one.yaml": "",
    "moved/one.yaml": instance(),
    "two.yaml": "",
    "three.yaml": instance("{}", "three"),
    "four.yaml": instance("{ size: [] }", "four"),
  };
  expect((await planned(before, after)).changes.sort()).toEqual(["create three-a", "delete two-a", "refused four"]);
  expect((await planned({ "app.yaml": app(map("a")) }, { "app.yaml": "" })).changes).toEqual(["unknown one-a"]);
});

test("nothing is pruned while an update is refused", async () =>
  expect(await edited(app(claim("data") + map("a")), app(claim("data", "ReadWriteMany")))).toMatchObject({
    changes: ["refused one-data"],
    heldBack: ["delete one-a"],
  }));

test("an RGD that kro refuses changes nothing", async () =>
  expect(await edited(app(map("a")), app(map("b", "x"), "other: string"))).toMatchObject({
    changes: [],
    refusedRgds: [{ errors: [expect.stringContaining("loses `size`")] }],
  }));

test("an edit of a nested RGD reaches the outer instances", async () => {
  const parent = { "parent.yaml": app(resource("kro.run/v1alpha1", "Store", "spec: {}", named("store"))) };
  const { instances, text } = await edited(
    app(claim("data"), undefined, "Store"),
    app(claim("disk"), undefined, "Store"),
    parent,
  );
  expect(instances[0].changes[1]).toMatchObject({
    id: "store/data",
    action: "delete",
    name: "one-store-data",
    losesData: true,
  });
  expect(text).toContain("ITS DATA IS LOST");
});

test("a Secret's values show nowhere", async () => {
  const text = app(
    resource("v1", "Secret", "stringData: { key: '${schema.spec.size}' }", named("login")) +
      map("a", "url-${schema.spec.size}"),
  );
  const plan = await planned(
    { "app.yaml": text, "one.yaml": instance("{ size: hunter2 }") },
    { "one.yaml": instance("{ size: hunter3 }") },
  );
  expect(plan.changes).toEqual(["update one-login", "update one-a"]);
  expect(JSON.stringify(plan)).not.toContain("hunter");
});

test("the command groups like changes, keeps text within its fence, and gates CI", async () => {
  const many = Array.from({ length: 30 }, (_, at) => instance("{}", `n${at}`)).join("---\n");
  const root = repository(
    { "app.yaml": app(claim("data") + map("a")), "all.yaml": many },
    { "app.yaml": app(map("a", "'```'")) },
  );
  const { status, stdout } = await cli(root, [
    "plan",
    "--against",
    "HEAD",
    "--format",
    "markdown",
    "--fail-on",
    "delete,refused",
  ]);
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /^\*\*kro plan:\*\* 30 to update and 30 to delete.*\n\n````diff\n# App shop\/n0 in all.yaml, and likewise .* 26 more\n/,
  );
  expect(stdout.split("\n")).toHaveLength(9);
  expect((await cli(root, ["plan", "--against", "HEAD", "--fail-on", "refused"])).status).toBe(0);
});
