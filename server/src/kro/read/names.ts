import { isCelKeyword } from "../../cel/property-names";
import { capitalised } from "../../text/words";
import { RGD_GRAMMAR } from "./grammar";

/** Why kro refuses `name` as an id or an iterator, if it does. */
export function nameProblem(name: string, { names } = RGD_GRAMMAR): "reserved" | "malformed" | undefined {
  if (names.reserved.has(name) || isCelKeyword(name)) return "reserved";
  return names.pattern.test(name) ? undefined : "malformed";
}

export function lowerCamelCase(name: string): string {
  const words = name.split(/[^a-zA-Z0-9]+/).filter(Boolean);
  const joined = words.map(capitalised).join("");
  // A leading acronym is lowered whole: `DBCluster` gives `dbCluster`.
  return joined.replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (head) => head.toLowerCase());
}
