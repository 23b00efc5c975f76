import { isCelKeyword } from "../../cel/property-names";

const RESERVED = new Set(
  `apiVersion context dependency dependencies each externalRef externalReference externalRefs externalReferences graph
  instance item items kind kro metadata namespace object resource resourcegraphdefinition resourceGraphDefinition
  resources root runtime schema self serviceAccountName spec status this variables vars version`.split(/\s+/),
);

/** Why kro refuses `name` as an id or an iterator, if it does. */
export function nameProblem(name: string): "reserved" | "malformed" | undefined {
  if (RESERVED.has(name) || isCelKeyword(name)) return "reserved";
  return /^[a-z][a-zA-Z0-9]*$/.test(name) ? undefined : "malformed";
}

export function lowerCamelCase(name: string): string {
  const words = name.split(/[^a-zA-Z0-9]+/).filter(Boolean);
  const joined = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
  // A leading acronym is lowered whole: `DBCluster` gives `dbCluster`.
  return joined.replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (head) => head.toLowerCase());
}
