import { test } from "vitest";
import { expectScore, sample } from "./support";

test("we render the objects that kro's controller applied", () =>
  expectScore("render", ...sample(/[e-n]\.yaml .*[02468]$/)));

test("we give kro's verdict and value for generated expressions", () =>
  expectScore("expressions", ...sample(/^(check|value)\/[a-r]/)));
