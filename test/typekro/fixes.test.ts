import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { applyEdits } from "../../server/src/text/edit";
import { memo } from "../../server/src/text/memo";
import { folder } from "../support/files";
import { analyse, expectFindings, unmark } from "../support/findings";
import { ADVANCED, ARKTYPE, SIMPLE, TYPEKRO } from "./declarations";
import { composition, expectIn } from "./support";

const NAMESPACE = "const home = namespace({ id: 'home', metadata: { name: spec.name } });";
const inStatus = (value, definition = "'string'") => ({ status: `x: ${value}`, declared: `x: ${definition}` });
const each = (id = "id: 'all', ") => `ConfigMap({ ${id}name: host, data: {} })`;
const selecting = (selector) => `Service({ id: 's', name: 's', ports: [{ port: 80 }], selector: ${selector} });`;
const deploying = (field) => `Deployment({ id: 'd', name: 'd', image: 'x', ${field} });`;
const JOB = `import { Job } from 'typekro/simple';
export function job(owner: string, image: string) { return Job({ id: 'jobs', name: \`\${owner}-\${image}\`, image }); }`;

/** For each rule: a body, what its first fix writes, and the rest of the composition. */
const FIXES = {
  "structure/unlowered-condition": [
    ["if («spec.debug») extra();", "  extra().withIncludeWhen(spec.debug);"],
    ["const { debug } = spec; «debug» && MAKE;", "} }).withIncludeWhen(debug);"],
  ],
  "structure/empty-branch": [
    ["if («spec.hosts.length > 1») MAKE;", ".withIncludeWhen(Cel.expr<boolean>('size(', spec.hosts, ') > 1'))"],
    [
      "if («spec.cache?.enabled === true») ConfigMap({ id: 'c', name: 'c', data: { k: spec.cache.size } });",
      "spec.cache!.size",
    ],
  ],
  "structure/optional-flag": [["if («spec.tls») MAKE;", "if (spec.tls === true)"]],
  "structure/frozen-value": [
    ["data({ k: «spec.name + '-a'» });", "k: `${spec.name}-a`"],
    ["const upper = (text: string) => «text.toUpperCase()»; data({ k: upper(spec.name) });", "(text, '.upperAscii()')"],
    ["data({ k: «spec.hosts.join(',')» });", "Cel.expr<string>(spec.hosts, '.join(\",\")')"],
    ["data({ k: «Cel.join(spec.hosts, ',')» });", "Cel.expr<string>(spec.hosts, '.join(\",\")')"],
    ["MAKE.withIncludeWhen(«Cel.not(spec.debug)»);", "Cel.expr<boolean>('!', spec.debug)"],
    ["MAKE.withIncludeWhen(«spec.env === 'prod'»);", "Cel.expr<boolean>(spec.env, ' == \"prod\"')"],
    [deploying("replicas: «spec.replicas * 2»"), "Cel.expr<number>(spec.replicas, ' * 2')"],
    [deploying("replicas: «Math.max(spec.replicas, 2)»"), "' > 2 ? ', spec.replicas, ' : 2)'"],
    [
      deploying("replicas: «SIZES[spec.env]»"),
      "(JSON.stringify(SIZES), '[', spec.env, ']')",
      { top: "const SIZES = { dev: 1, prod: 3 };" },
    ],
    [
      deploying("args: spec.hosts.«map»((h) => `-h=${h}`)"),
      "Cel.expr<string[]>(spec.hosts, '.map(h, \"-h=\" + string(h))')",
    ],
    [
      deploying("ports: spec.users.«map»((u) => ({ name: u.name, containerPort: 80 }))"),
      "<{ name: string; containerPort: number }[]>",
    ],
  ],
  "structure/frozen-choice": [
    ["data({ k: «spec.debug» ? 'a' : 'b' });", '(spec.debug, \' ? "a" : "b"\')'],
    [selecting("{ app: 'a' }, type: «spec.debug» ? 'NodePort' : 'ClusterIP'"), "Cel.expr<'NodePort' | 'ClusterIP'>("],
  ],
  "structure/spread-map": [
    [
      "ConfigMap({ id: 'c', name: 'c', data: { a: 'b', «...spec.labels» } });",
      "Cel.expr<Record<string, string>>('{\"a\": \"b\"}.merge(', spec.labels, ')')",
    ],
  ],
  "structure/computed-key": [
    ["ConfigMap({ id: 'c', name: 'c', data: { «[spec.name]»: 'v' } });", "('{', spec.name, ': \"v\"}')"],
  ],
  "structure/unlowered-loop": [
    [`const { hosts } = spec; for (const host of «hosts») ${each()};`, "of spec.hosts)"],
    [`«spec.hosts».forEach((host) => ${each("id: `site-${host}`, ")});`, "id: 'site', "],
    [`«spec.hosts».flatMap((host) => [${each()}]);`, "spec.hosts.forEach("],
    [
      `for (const host of «spec.peers ?? []») ${each()};`,
      "if (spec.peers) for (const host of spec.peers) ConfigMap({ id: 'all', name: Cel.expr<string>('host')",
    ],
    [`«(spec.hosts || [])».forEach((host) => ${each()});`, "  spec.hosts.forEach("],
    [
      "for (const name of «spec.hosts») { configMap({ id: 'all', metadata: { name } }); }",
      "{ const ConfigMap = configMap; ConfigMap({",
    ],
    [
      "for (const host of «spec.hosts») job(spec.name, host);",
      "Job({ id: 'jobs', name: `${spec.name}-${host}`, image: host })",
      { top: "import { job } from './job';" },
    ],
    [
      "for (let i = 0; «i < spec.replicas»; i++) ConfigMap({ id: `shard${i}`, name: `s-${i}`, data: {} });",
      "for (const i of spec.replicas) ConfigMap({ id: 'shard',",
    ],
    [
      `${deploying("replicas: spec.replicas")} Array.from(«{ length: spec.replicas }», (_, i) => ConfigMap({ id: 'all', name: \`s-\${i}\`, data: {} }));`,
      "spec.replicasIndexes.map((i) =>",
    ],
  ],
  "structure/javascript-in-cel": [
    ["if («spec.env === PROD») MAKE;", "(spec.env, ' == ', JSON.stringify(PROD))", { top: "const PROD = 'prod';" }],
    [
      "if («isBig(spec)») { const c = MAKE; c.dependsOn(web); }",
      "('(', spec.replicas, ' > 2)')); c.dependsOn(web);",
      { top: "const LIMIT = 2; const isBig = (s: { replicas: number }) => s.replicas > LIMIT;" },
    ],
    ["if («spec.tag !== undefined») MAKE;", "('has(', spec.tag, ')')"],
    ["if («spec.peers?.length») MAKE;", "('has(', spec.peers, ') && size(', spec.peers, ') > 0')"],
    [
      "ConfigMap({ id: 'c', name: 'c', data: spec.debug ? { «a»: 'b' } : { a: 'c' } });",
      `' ? {"a": "b"} : {"a": "c"}'`,
    ],
    ["if («spec.hosts.includes('a')») MAKE;", "('(\"a\" in ', spec.hosts, ')')"],
    ["if («spec.users.some((u) => u.admin)») MAKE;", "(spec.users, '.exists(u, u.admin)')"],
    ["if («/^a/.test(spec.image)») MAKE;", "(spec.image, '.matches(\"^a\")')"],
    ["if («(spec.count ?? 0) > 1») MAKE;", "('(has(', spec.count, ') ? ', spec.count, ' : 0) > 1')"],
    ["if («spec['debug']») MAKE;", ".withIncludeWhen(spec['debug'])"],
    [deploying("replicas: spec.debug ? «MANY» : 1"), "(spec.debug, ' ? ', MANY, ' : 1')", { top: "const MANY = 5;" }],
    [
      "if (spec.peers) for (const host of spec.peers) ConfigMap({ id: 'all', name: «host», data: { host } });",
      "{ host: Cel.expr<string>('host') }",
    ],
  ],
  "cel/spec-type": [
    [deploying("replicas: «spec.ratio»"), "ratio: 'number.integer'"],
    [deploying("env: { N: «`${spec.replicas}`» }"), "Cel.expr<string>('string(', spec.replicas, ')')"],
  ],
  "reference/unknown-spec-field": [
    [deploying("replicas: Cel.expr<number>('schema.spec.«replicaCount» * 2')"), "schema.spec.replicas * 2"],
    [deploying("replicas: Cel.expr<number>('schema.spec.«workers»')"), "},\n  workers: 'number.integer',\n"],
    ["data({ k: Cel.expr<string>('schema.spec.db.«user»') });", "'backup?': 'boolean', user: 'string' }"],
    ["MAKE.withIncludeWhen(Cel.expr<boolean>('schema.spec.«audit».enabled'));", "audit: { enabled: 'boolean' }"],
  ],
  "ownership/selected-label": [
    [selecting("{ «'kro.run/node-id'»: 'web' }"), "selector: { app: spec.name }"],
    [selecting("{ app: 'a', «'kro.run/owned'»: 'true' }"), "selector: { app: 'a' }"],
  ],
  "ownership/copied-labels": [
    [selecting("«Cel.expr<Record<string, string>>('web.metadata.labels')»"), "selector: { app: spec.name }"],
    [
      "configMap({ id: 'c', metadata: { name: 'c', labels: «Cel.expr<Record<string, string>>('schema.metadata.labels')» } });",
      "labels: { app: 'c' }",
    ],
  ],
  "ownership/reserved-prefix": [
    [
      "configMap({ id: 'c', metadata: { name: 'c', labels: { app: 'a', «'kro.run/owned'»: 'true' } } });",
      "labels: { app: 'a' }",
    ],
    [
      "configMap({ id: 'c', metadata: { name: 'c', labels: { «'kro.run/owned'»: 'true', app: 'a' } } });",
      "labels: { app: 'a' }",
    ],
  ],
  "hoisted/namespace-in-status": [
    [NAMESPACE, "x: Cel.expr<string>('observedHome.metadata.name')", inStatus("«home.metadata.name»")],
    [NAMESPACE, "kind: 'Namespace', metadata: { name: spec.name } });\n  return", inStatus("«home.status.phase»")],
    [
      NAMESPACE,
      "Cel.expr<boolean>('observedHome.status.phase == \"Active\"')",
      inStatus("«home.status.phase» === 'Active'", "'boolean'"),
    ],
    [NAMESPACE, "('observedHome.metadata.uid')", inStatus("Cel.expr<string>('«home».metadata.uid')")],
  ],
  "status/dropped-field": [
    ["", "x: Cel.expr<string>('statusX.data.value')", inStatus("«`https://${spec.name}`»")],
    ["", "x: Cel.expr<'Up' | 'Down'>(", inStatus("«'Up'»", '\'"Up" | "Down"\'')],
  ],
};

const CASES = Object.entries(FIXES).flatMap(([rule, cases]) =>
  cases.map(([body, becomes, rest]) => ({ rule, body, becomes, rest })),
);
const OPTIONS = { files: { "job.ts": JOB }, kroVersion: "0.9.4", featureGates: ["CELOmitFunction"] };

/** Checks a case, once, and gives the file after each of its fixes. */
const afterFixes = memo(async ({ rule, body, becomes, rest }) => {
  const [{ fixes }] = await expectIn(body, { rule, becomes }, { ...rest, ...OPTIONS });
  return fixes.map(({ edits }) => applyEdits(unmark(composition(body, rest)).text, edits));
});

test.each(CASES)("$rule: $becomes", async (each) => expect(await afterFixes(each)).not.toEqual([]));

test("every fix above type-checks, and would not without its type arguments", async () => {
  const fixed = (await Promise.all(CASES.map(afterFixes))).flat();
  const bare = fixed
    .filter((text) => text.includes("replicas: Cel.expr<"))
    .map((text) => text.replace(/expr<\w+>/g, "expr"));
  const scripts = [...fixed, ...bare].map((text, index) => [`app${index}.ts`, text]);
  const root = folder({
    ...Object.fromEntries(scripts),
    "job.ts": JOB,
    "node_modules/arktype/index.d.ts": ARKTYPE,
    "node_modules/typekro/index.d.ts": TYPEKRO,
    "node_modules/typekro/simple.d.ts": SIMPLE,
    "node_modules/typekro/advanced.d.ts": ADVANCED,
  });
  const options = {
    strict: true,
    noImplicitAny: false,
    skipLibCheck: true,
    types: [],
    lib: ["lib.es2019.d.ts"],
    module: ts.ModuleKind.Preserve,
    target: ts.ScriptTarget.ES2022,
  };
  const program = ts.createProgram(
    scripts.map(([name]) => join(root, name)),
    options,
  );
  const errors = scripts.map(([name, text]) =>
    ts
      .getPreEmitDiagnostics(program, program.getSourceFile(join(root, name)))
      .map(({ messageText }) => `${ts.flattenDiagnosticMessageText(messageText, "\n")}\n${text}`),
  );
  expect(bare).not.toEqual([]);
  expect(errors.slice(0, fixed.length).flat()).toEqual([]);
  expect(errors.slice(fixed.length).map(({ length }) => length)).toEqual(bare.map(() => 1));
});

test("a fix in JavaScript has no type argument", () =>
  expectFindings(
    composition("data({ k: «spec.hosts.join(',')» });"),
    [{ rule: "structure/frozen-value", becomes: "Cel.expr(spec.hosts" }],
    { name: "app.mjs" },
  ));

test.each([
  deploying("args: ['a', spec.debug && '-v'].filter(Boolean)"),
  "data({ k: spec.debug ? /* why */ 'a' : 'b' });",
  "if (spec.debug) { extra(); web.dependsOn(extra()); }",
  "const two = () => { data({}); return extra(); }; if (spec.debug) two();",
  "for (const user of spec.users) if (user.admin) ConfigMap({ id: 'all', name: user.name, data: {} });",
  "const upper = (text) => text.toUpperCase(); data({ k: `a-${upper(spec.name)}` });",
  "data({ k: [{ env: 'dev' }].find((each) => each.env === spec.env)?.env });",
  "data({ k: process.env[spec.name] });",
  "if (spec.debug) { const web = extra(); }",
  `for (const host of spec.hosts.slice(1)) ${each()};`,
])("no fix is offered where it would mean something else, or lose a comment: %s", async (body) => {
  const { findings } = await analyse(composition(body), { name: "app.ts" });
  expect(findings.map(({ fixes }) => fixes)).toEqual([[]]);
});
