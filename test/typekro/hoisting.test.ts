import { test } from "vitest";
import { expectIn } from "./support";

// Each verdict was seen in what TypeKro 0.33.7 renders.
test.each([
  "if (spec.debug) namespace({ id: 'ns', metadata: { name: spec.name, labels: { t: spec.name.toUpperCase() } } });",
  "const ns = namespace({ id: 'ns', metadata: { name: spec.name } }); data({ a: ns.metadata.name });",
  "const ns = namespace({ id: 'ns', metadata: { name: `${spec.name}-a` } }); data({ a: `x.${ns.metadata.name}` });",
  "const ns = namespace({ id: 'ns', metadata: { name: spec.name, labels: { a: 'b' } } }); data({ a: ns.metadata.labels.a });",
])("right: %s", (body) => expectIn(body, []));

test.each([
  [
    "const ns = namespace({ id: 'ns', metadata: { name: spec.tag ?? 'a' } }); data({ a: «ns.metadata.name» });",
    "hoisted/namespace-use",
  ],
  [
    "const ns = namespace({ id: 'ns', metadata: { name: «spec.name.toLowerCase()» } }); data({ a: ns.metadata.name });",
    "structure/frozen-value",
  ],
  [
    "const ns = namespace({ id: 'ns', metadata: { name: spec.name } }); data({ a: «ns.metadata.uid» });",
    "hoisted/namespace-use",
  ],
  [
    "const ns = namespace({ id: 'ns', metadata: { name: spec.name } }); const { metadata } = ns; data({ a: «metadata.uid» });",
    "hoisted/namespace-use",
  ],
  ["const ns = namespace({ id: 'ns', metadata: { name: spec.name } }); web.dependsOn(«ns»);", "hoisted/namespace-use"],
  [
    "const ns = createResource({ id: 'ns', apiVersion: 'v1', kind: 'Namespace', metadata: { name: spec.name } }); data({ a: «ns.status.phase» });",
    "hoisted/namespace-use",
  ],
])("wrong: %s", (body, rule) => expectIn(body, rule));
