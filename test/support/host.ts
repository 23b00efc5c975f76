import { nodeHost } from "../../server/src/host/node";

/** The real machine, with any part replaced. What it would tell the user is kept in `warnings`. */
export function testHost(replaced = {}) {
  const warnings = [];
  return { ...nodeHost((message) => warnings.push(message)), warnings, ...replaced };
}
