import { test } from "vitest";
import { expectScore } from "./support";

test("we render the objects that kro's controller applied", () => expectScore("render", "--min", "98"));

test("we give kro's verdict and value for generated expressions", () => expectScore("expressions", "--min", "99"));
