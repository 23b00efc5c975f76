import { expect, test } from "vitest";
import { Scope } from "../../server/src/kro/read/graph";
import type { GraphNode } from "../../server/src/kro/read/node";

test("a scope reads its parent's ids, and its own hide them", () => {
  const [outer, shared, inner] = [{ id: "web" }, { id: "db" }, { id: "web" }] as GraphNode[];
  const scope = new Scope([inner], new Scope([outer, outer, shared]));
  expect(scope.lookup("web")).toBe(inner);
  expect(scope.lookup("db")).toBe(shared);
  expect(scope.lookup("cache")).toBeUndefined();
  expect([scope.isRepeated("web"), scope.parent.isRepeated("web")]).toEqual([false, true]);
});
