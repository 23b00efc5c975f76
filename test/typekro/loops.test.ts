import { test } from "vitest";
import { expectIn } from "./support";

// Each verdict was seen in what TypeKro 0.33.7 renders.
test.each([
  "for (const h of spec.hosts) ConfigMap({ id: 'c', name: h, data: { k: h } });",
  "for (const u of spec.users) ConfigMap({ id: 'c', name: u.name, data: { k: 'v' } });",
  "spec.users.forEach((u) => { const n = u.name; ConfigMap({ id: 'c', name: n, data: { k: 'v' } }); });",
  "spec.users.forEach(function (u) { ConfigMap({ id: 'c', name: u.name, data: { k: 'v' } }); });",
  "spec.users.filter((u) => u.admin).map((u) => ConfigMap({ id: 'c', name: u.name, data: { k: 'v' } }));",
  "spec.users.filter((u) => u.admin).forEach((u) => ConfigMap({ id: 'c', name: u.name, data: { k: 'v' } }));",
  "for (const u of spec.users.filter((x) => x.admin)) ConfigMap({ id: 'c', name: u.name, data: { k: 'v' } });",
  "spec.hosts.map((h, i) => ConfigMap({ id: 'c', name: h, data: { k: h } }));",
  "for (const h of spec.hosts) if (spec.debug) ConfigMap({ id: 'c', name: h, data: { k: 'v' } });",
  "for (const n of ['a', 'b']) ConfigMap({ id: n, name: `${spec.name}-${n}`, data: { k: n.toUpperCase() } });",
  "for (const n of new Set(['a', 'b'])) ConfigMap({ id: n, name: n, data: { k: spec.name } });",
])("right: %s", (body) => expectIn(body, []));

test.each([
  [
    "for (const h of spec.hosts) ConfigMap({ id: 'c', name: `${spec.name}-${h}`, data: { k: «h.toUpperCase()» } });",
    "structure/frozen-value",
  ],
  ["for (const { name } of «spec.users») ConfigMap({ id: 'c', name, data: { k: 'v' } });", "graph/invalid-iterator"],
  ["«spec.users».forEach(({ name }) => ConfigMap({ id: 'c', name, data: { k: 'v' } }));", "graph/invalid-iterator"],
  [
    "spec.users.map((u) => ConfigMap({ id: 'c', name: u.name, data: { k: «u.admin» ? 'a' : 'b' } }));",
    "structure/frozen-choice",
  ],
  [
    "for (const u of spec.users) { if («!u.admin») continue; ConfigMap({ id: 'c', name: u.name, data: { k: 'v' } }); }",
    "structure/unlowered-condition",
  ],
  ["«spec.hosts».map((h, i) => ConfigMap({ id: 'c', name: h, data: { k: `n${i}` } }));", "structure/frozen-value"],
  [
    "for (const [i, h] of «spec.hosts.entries()») ConfigMap({ id: 'c', name: h, data: { k: 'v' } });",
    "structure/unlowered-loop",
  ],
  ["for (const h of «[...spec.hosts]») ConfigMap({ id: 'c', name: h, data: { k: 'v' } });", "structure/unlowered-loop"],
  [
    "for (const h of «spec.hosts ?? []») ConfigMap({ id: 'c', name: h, data: { k: 'v' } });",
    "structure/unlowered-loop",
  ],
  [
    "for (const h of «spec.hosts.slice(0, 1)») ConfigMap({ id: 'c', name: h, data: { k: 'v' } });",
    "structure/unlowered-loop",
  ],
  [
    "for (const h of «new Set(spec.hosts)») ConfigMap({ id: 'c', name: h, data: { k: 'v' } });",
    "structure/unlowered-loop",
  ],
  [
    "const { hosts } = spec; for (const h of «hosts») ConfigMap({ id: 'c', name: h, data: { k: 'v' } });",
    "structure/unlowered-loop",
  ],
  [
    "const make = (h) => ConfigMap({ id: 'c', name: h, data: { k: 'v' } }); «spec.hosts».forEach(make);",
    "structure/unlowered-loop",
  ],
  [
    "for (const h of «spec.hosts») configMap({ id: 'c', metadata: { name: h }, data: { k: 'v' } });",
    "structure/unlowered-loop",
  ],
  [
    "for (let i = 0; «i < spec.hosts.length»; i++) ConfigMap({ id: 'c', name: spec.hosts[i], data: { k: 'v' } });",
    "structure/unlowered-loop",
  ],
  [
    "let i = 0; while («i < spec.replicas») ConfigMap({ id: `c${i}`, name: `c${i++}`, data: { k: 'v' } });",
    "structure/unlowered-loop",
  ],
  [
    "Array.from(«{ length: spec.replicas }», (_, i) => ConfigMap({ id: `c${i}`, name: `c${i}`, data: { k: 'v' } }));",
    "structure/unlowered-loop",
  ],
  [
    "[...«Array(spec.replicas)».keys()].forEach((i) => ConfigMap({ id: `c${i}`, name: `c${i}`, data: { k: 'v' } }));",
    "structure/frozen-value",
  ],
  [
    "«new Array(spec.replicas).fill(0)».map((_, i) => ConfigMap({ id: `c${i}`, name: `c${i}`, data: { k: 'v' } }));",
    "structure/unlowered-loop",
  ],
  [
    "for (const [k, v] of «Object.entries(spec.labels)») ConfigMap({ id: 'c', name: k, data: { k: v } });",
    "structure/spread-map",
  ],
  [
    "for (const v of «Object.values(spec.labels)») ConfigMap({ id: 'c', name: v, data: { k: v } });",
    "structure/spread-map",
  ],
  ["for (const item of «spec.hosts») ConfigMap({ id: 'c', name: item, data: { k: 'v' } });", "graph/invalid-iterator"],
])("wrong: %s", (body, rule) => expectIn(body, rule));

const EACH = "(u) => ConfigMap({ id: 'c', name: u.name, data: { k: 'v' } })";

test.each([
  [`«spec.users\n  .filter((u) => u.admin)»\n  .map(${EACH});`, "spec.users.filter((u) => u.admin)\n"],
  [`«spec.users.filter((u) => u.admin &&\r\n  u.name !== 'a')».map(${EACH});`, "u.admin && u.name"],
])("a line break in the list loses the item: %j", (body, becomes) =>
  expectIn(body, { rule: "structure/unlowered-loop", becomes }),
);

test.each([
  `spec.users\n  .map(${EACH});`,
  `spec.users.filter((u) => u.admin)\n  .map(${EACH});`,
  `spec.users.filter(\n  (u) =>\n    u.admin\n).map(${EACH});`,
])("other line breaks are harmless: %j", (body) => expectIn(body, []));
