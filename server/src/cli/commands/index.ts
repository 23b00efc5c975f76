import { check } from "./check";
import { explain } from "./explain";
import { lsp } from "./lsp";
import { schemas } from "./schemas";
import { snapshot } from "./snapshot";

/** In the order of the help text. */
export const COMMANDS = [check, explain, snapshot, schemas, lsp];
