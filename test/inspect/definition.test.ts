// The messages are those of the kro 0.9.4 controller, with the names changed.
import { expect, test } from "vitest";
import { rgd } from "../support/findings";
import { definition, inspectSaved, unmet } from "./support";

const SOUND = rgd(`
  schema:
    spec:
      name: string
      size: integer
  resources:
    - id: web
      template: { apiVersion: v1, kind: Service, metadata: { name: web }, spec: { ports: [{ port: 80 }] } }
`);
const KIND = ["kind: App", "kind: «App»"];
const breaking = (change) => `cannot update CRD apps.kro.run: breaking changes detected: ${change}`;

test.each([
  [
    KIND,
    "KindReady",
    "failed to update CRD apps.kro.run: CRD is owned by another ResourceGraphDefinition old",
    /belongs to the RGD `old`.* Choose another kind/,
  ],
  [
    KIND,
    "KindReady",
    "failed to update CRD apps.kro.run: CRD already exists and is not owned by KRO",
    /a CRD that kro did not create/,
  ],
  [
    KIND,
    "ControllerReady",
    "add parent handler kro.run/v1alpha1, Resource=apps: cache sync timeout for kro.run/v1alpha1, Resource=apps",
    /permission to list and watch/,
  ],
  [["integer", "«integer»"], "KindReady", breaking("Type changed from string to integer"), /allow-breaking-changes/],
  [
    ["size: integer", "«size»: integer | required=true"],
    "KindReady",
    breaking("Field size is newly required"),
    /newly required/,
  ],
  [
    ["integer", "«integr»"],
    "GraphAccepted",
    'failed to build resourcegraphdefinition "app": failed to build OpenAPI schema for instance: field size: unknown type: integr',
    /unknown type/,
  ],
  [
    ["kind: Service", "kind: «Nothing»"],
    "GraphAccepted",
    'failed to build resource "web": failed to get schema for resource web: cannot resolve group version kind "/v1, Kind=Nothing": schema not found',
    /schema not found/,
  ],
  [
    ["ports:", "«prots»:"],
    "GraphAccepted",
    'failed to build resource "web": failed to extract CEL expressions from schema for resource web: error getting field schema for path spec.prots: schema not found for field prots',
    /prots/,
  ],
  [
    ["port: 80", 'port: "${«schema.spec.name»}"'],
    "GraphAccepted",
    'failed to validate resource "web": type mismatch in resource "web" at path "spec.ports[0].port": expression "schema.spec.name" returns type "string" but expected "int"',
    /type mismatch/,
  ],
  [
    ["name: web", 'name: "${«wbe».kind}"'],
    "GraphAccepted",
    "failed to build dependency graph: failed to extract dependencies: references unknown identifiers: [wbe]",
    /unknown identifiers/,
  ],
])("%j is marked for %s: %s", async ([before, after], type, message, says) => {
  const text = SOUND.replace(before, () => after);
  const conditions = [
    unmet("Ready", message),
    unmet("GraphRevisionsResolved", "awaiting", "Unknown"),
    unmet(type, message),
  ];
  const { marked, warnings } = await inspectSaved(text, [definition(text, { state: "Inactive", conditions })]);
  expect(warnings).toMatchObject([{ rule: "live/inactive-rgd", message: expect.stringMatching(says) }]);
  expect(marked).toBe(text);
});

test("an active RGD has no finding", async () =>
  expect((await inspectSaved(SOUND, [definition(SOUND)])).analysis.findings).toEqual([]));
