import { expect, test } from "vitest";
import { UNKNOWN_VALUE } from "../../server/src/kube/validation/unknown";
import { edited, refusalsBetween, UPDATES } from "./updates";

test.each(UPDATES)("$name", ({ before, after, isRefused }) => {
  expect(refusalsBetween(before, after).length > 0).toBe(isRefused);
  expect(refusalsBetween(after, after)).toEqual([]);
});

test("an unknown value passes", () => {
  for (const { name, before } of UPDATES) {
    expect(refusalsBetween(before, edited(before, name.split(" ")[1], UNKNOWN_VALUE)), name).toEqual([]);
  }
});

test("a claim may grow", () => {
  const { before } = UPDATES.find(({ name }) => name.startsWith("PersistentVolumeClaim"));
  expect(refusalsBetween(before, edited(before, "spec.resources.requests.storage=10Gi"))).toEqual([]);
});
