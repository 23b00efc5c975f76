import { test } from "vitest";
import { expectFindings } from "../support/findings";

// The status function of `toResourceGraph`. Each verdict was seen in what TypeKro 0.33.7 rendered.

const check = (fields, expected, parameters = "schema, resources") =>
  expectFindings(
    `import { type } from 'arktype';
import { Cel, simple, toResourceGraph } from 'typekro';
const shared = simple.Service({ id: 'front', name: 'front', selector: { app: 'a' }, ports: [{ port: 80 }] });
toResourceGraph(
  { name: 'app', kind: 'App', spec: type({ name: 'string', size: 'number.integer' }), status: type({ x: 'string' }) },
  (schema) => ({ shared, web: simple.Deployment({ id: 'web', name: schema.spec.name, image: 'nginx' }) }),
  (${parameters}) => ({ ${fields.replaceAll("READY", "resources.web.status.readyReplicas")} }),
);`,
    [expected].flat(),
    { name: "app.ts" },
  );

const CEL = "y: Cel.expr(READY, ' > 0')";

test.each([
  "x: READY > 0 && READY === schema.spec.size",
  "x: READY > 0 ? 'up' : schema.spec.name",
  "x: resources.web.metadata.name",
  "x: `http://${resources.shared.spec.clusterIP}`",
  `x: READY ?? 0, ${CEL}`,
  `x: \`\${READY} ready\`, ${CEL}`,
  `x: { count: READY }, ${CEL}`,
])("kept: %s", (fields) => check(fields, []));

test.each([
  [`x: «READY > 0», ${CEL}`, "status/dropped-field"],
  ["x: { count: «READY» }", "status/dropped-field"],
  [`x: «READY > 0» ? 'none' : resources.web.metadata.uid, ${CEL}`, "structure/frozen-choice"],
  ["x: READY «??» 0", "cel/operand-type"],
  ["x: READY > 0 «||» READY < 0", "cel/operand-type"],
  ["x: `${«READY»} ready`", "cel/non-string-part"],
  ["x: READY > 0 ? «`http://${resources.web.metadata.uid}`» : 'none'", "structure/javascript-in-cel"],
])("wrong: %s", (fields, rule) => check(fields, { rule }));

test.each([
  ["s, r", "x: «r».web.status.readyReplicas", "Rename it to `resources`"],
  ["s, { web }", "x: web.status.readyReplicas > «s».spec.size", "Rename it to `schema`"],
])("the parameters (%s) are copied", (parameters, fields, fix) =>
  check(fields, { rule: "structure/javascript-in-cel", fix }, parameters),
);

test("a parameter may have any name where the text is not read", () =>
  check("x: Cel.expr(r.web.status.readyReplicas, ' > 0')", [], "s, r"));
