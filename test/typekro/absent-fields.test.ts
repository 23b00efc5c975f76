import { describe, test } from "vitest";
import { expectIn } from "./support";

// Each verdict was seen in what TypeKro 0.33.7 renders.
const top = "const or = (value, other) => value ?? other; const STABLE = 'stable';";

describe("an optional field inside text", () => {
  test.each([
    "data({ k: `${spec.image}:${«spec.tag»}`, again: `v${spec.tag}` });",
    "data({ k: `size=${«spec.cache?.size»}` });",
    "const { «tag» } = spec; data({ k: [spec.image, tag].join(':') });",
  ])("needs a fallback: %s", (body) => expectIn(body, { rule: "runtime/optional-field", severity: "warning" }));

  test.each([
    "data({ k: spec.tag });",
    "data({ k: `${spec.image}:${spec.tag ?? 'latest'}` });",
    "data({ k: `${spec.image}:${spec.tag!}` });",
    "data({ k: `a:${spec.tag}`, tag: or(spec.tag, 'latest') });",
    "data({ k: spec.tag ? `a:${spec.tag}` : 'a' });",
    "if (spec.cache) ConfigMap({ id: 'c', name: 'c', data: { k: `size=${spec.cache.size}` } });",
    "data({ k: `a:${spec.tag}` }).withIncludeWhen(Cel.has(spec.tag));",
    "Deployment({ id: 'd', name: 'd', image: 'x', replicas: spec.count }); data({ k: `n${spec.count}` });",
  ])("is right: %s", (body) => expectIn(body, [], { top }));
});

describe("a fallback that becomes the schema's default", () => {
  test.each([
    "data({ a: «spec.tag ?? 'x'», b: spec.tag ?? 'y' });",
    "data({ a: spec.tag ?? 'x', b: `v${«spec.tag || 'y'»}` });",
    "data({ a: spec.tag ?? 'x', b: «spec.tag ?? STABLE» });",
    "data({ a: «spec.cache?.size ?? '1Gi'», b: spec.cache?.size ?? '2Gi' });",
    "if («spec.tag») MAKE; data({ a: spec.tag ?? 'x' });",
    "data({ a: spec.tag ?? 'x', pinned: «spec.tag» ? 'yes' : 'no' });",
    "data({ a: spec.tag ?? 'x', ...(«spec.tag» && { pinned: spec.tag }) });",
  ])("defeats another fallback or a test: %s", (body) =>
    expectIn(body, { rule: "structure/frozen-choice", message: "always set" }, { top }),
  );

  test.each([
    "data({ a: spec.tag ?? 'x', b: `v${spec.tag ?? 'x'}` });",
    "data({ a: spec.tag || 'x', b: spec.tag || 'y' });",
    "data({ a: or(spec.tag, 'y'), b: spec.tag || 'x' });",
    "if (spec.tag) MAKE; data({ a: spec.tag || 'x' });",
    "if (spec.cache) MAKE; data({ a: spec.cache?.size ?? '1Gi' });",
    "data({ a: spec.tag ?? 'x', b: spec.tag ? spec.tag : 'x' });",
  ])("is harmless: %s", (body) => expectIn(body, [], { top }));
});
