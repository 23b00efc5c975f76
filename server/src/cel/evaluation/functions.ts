import { conversions } from "./conversions";
import type { Implementation } from "./implementation";
import { lists } from "./lists";
import { network } from "./network";
import { operators } from "./operators";
import { optionals } from "./optionals";
import { quantity } from "./quantity";
import { semver } from "./semver";
import { strings } from "./strings";
import { times } from "./times";
import { urls } from "./urls";

/** Every library's functions in one table. Which of them an expression may call is the checker's business. */
export const FUNCTIONS = new Map<string, readonly Implementation[]>();

for (const library of [operators, conversions, strings, lists, optionals, times, quantity, semver, network, urls]) {
  for (const [name, added] of Object.entries(library)) FUNCTIONS.set(name, [...(FUNCTIONS.get(name) ?? []), ...added]);
}
