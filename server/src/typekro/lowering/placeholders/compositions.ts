import type ts from "typescript";
import type { CompositionValue, Entry, Resource, Value } from "../../values/types";
import { objectOf, UNKNOWN } from "../../values/values";

const OWN_MEMBERS =
  /^(_.*|name|length|resources|schema|status|closures|factory|toYaml|plan.*|inspect|call|apply|bind|then|toString)$/;

/** `composition.key` finds one of its resources, and gives an `externalRef` to it that joins no composition. */
export function memberOfComposition({ node }: CompositionValue, key: string, at: ts.Node): Value {
  if (OWN_MEMBERS.test(key)) return UNKNOWN;
  const entry = (value: Value): Entry => ({ value, node: at });
  const metadata = objectOf(
    [
      ["name", entry(UNKNOWN)],
      ["namespace", entry(UNKNOWN)],
    ],
    [],
  );
  const resource: Resource = {
    id: undefined,
    node,
    gvk: undefined,
    role: "external",
    manifest: objectOf([["metadata", entry(metadata)]], []),
    complete: true,
    additions: {},
    idNode: undefined,
    lacksId: false,
    unplaced: [],
    conditions: [],
    run: undefined,
    faults: [],
    includeWhen: [],
    readyWhen: [],
    dependsOn: [],
  };
  return { kind: "resource", resource };
}
