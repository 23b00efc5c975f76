import { test } from "vitest";
import { expectScore, SAMPLE } from "./support";

test("we render the objects that kro's controller applied", () => expectScore("render", ...SAMPLE));

test("we give kro's verdict and value for generated expressions", () => expectScore("expressions", "--min", "99"));
