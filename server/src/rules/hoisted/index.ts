import { danglingReference } from "./dangling-reference";

export const hoistedRules = [danglingReference];
