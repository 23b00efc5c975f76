import { check } from "./check";
import { explainCommand } from "./explain";
import { generateCommand } from "./generate";
import { graph } from "./graph";
import { guard } from "./guard";
import { importCommand } from "./import";
import { initCommand } from "./init";
import { inspect } from "./inspect";
import { lsp } from "./lsp";
import { plan } from "./plan";
import { render } from "./render";
import { schemas } from "./schemas";
import { snapshot } from "./snapshot";
import { test } from "./test";

/** In the order of the help text. */
export const COMMANDS = [
  check,
  initCommand,
  render,
  test,
  generateCommand,
  plan,
  inspect,
  guard,
  importCommand,
  snapshot,
  schemas,
  graph,
  explainCommand,
  lsp,
];
