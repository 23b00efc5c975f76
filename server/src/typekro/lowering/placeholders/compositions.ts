import type ts from "typescript";
import type { Frame } from "../../values/frame";
import { quote } from "../../values/places";
import type { CompositionValue, Entry, Resource, Value } from "../../values/types";
import { objectOf, UNKNOWN } from "../../values/values";
import { noteUnchecked } from "./unknown-call";

const OWN_MEMBERS =
  /^(_.*|name|length|resources|schema|status|closures|factory|toYaml|plan.*|inspect|call|apply|bind|then|toString)$/;

/** `composition.key` finds one of its resources, and gives an `externalRef` to it that joins no composition. */
export function memberOfComposition({ node }: CompositionValue, key: string, at: ts.Node, frame: Frame): Value {
  if (key === "status" || key === "resources")
    noteUnchecked(
      at,
      `${quote(at)} is not followed, so it was not checked that this RGD has what is read from it.`,
      frame,
    );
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
